"""Join a folder's audio with its texts and speakers, noting every problem on the way."""

import posixpath
import re
import unicodedata
from collections import Counter

from inference.audio.files import is_audio
from inference.corpora.files import Folder, reaches_outside, without_suffix
from inference.corpora.listings import may_be_listing, read_listing
from inference.corpora.plain_lists import Entry
from inference.corpora.source import SourceRecording, recording_names, some
from inference.errors import UserError
from inference.tabular import read_text

MAX_TEXT_CHARS = 20_000
_SIDE_CAR = re.compile(r"(.+?)(?:\.normalized)?\.(?:txt|lab)", re.IGNORECASE)
# HTK, Festival and Audacity write two numbers before each label, and TIMIT before its one sentence.
_TIMED_LABEL = re.compile(r"^[ \t]*[\d.]+[ \t]+[\d.]+[ \t]+[^\d\s]", re.MULTILINE)
_TIMIT_SPAN = re.compile(r"^0 \d{4,} (?=\D)")


class Gathering:
    """With a `manifest`, the recordings are those that it lists. Without, all of the folder's audio."""

    def __init__(self, folder: Folder, language: str, manifest: str | None = None) -> None:
        self.folder, self.language = folder, language
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._listed: dict[str, None] = {}
        self._values: dict[tuple[str, str], tuple[str, str]] = {}  # (location, field): (value, where)
        side_cars = self._side_cars()
        others = [other for other in folder.others if other not in side_cars and may_be_listing(other)]
        textless = [name for name in ([manifest] if manifest else others) if not self._read(name, manifest)]
        locations = list(self._listed) if manifest else self._everything()
        self._read_side_cars(side_cars, set(locations))
        self.recordings = self._recordings(locations)
        if textless and not any(recording.text for recording in self.recordings):
            self.notes.append(
                f"No texts were found in {some(textless)}. They need columns 'file' and 'text'."
            )

    def _read(self, location: str, manifest: str | None) -> bool:
        """False if the file is sound but holds no texts."""
        try:
            entries = read_listing(self.folder, location, self.language, chosen=bool(manifest))
        except UserError as error:
            self.problems += error.problems
            return True
        base = posixpath.dirname(location)
        for entry in entries:
            matches = self.folder.find(entry.file, base) if entry.file else []
            if not matches:
                self.problems.append(f"{entry.where}: {self._why_missing(entry.file, base)}.")
            for match in matches:
                self._listed[match] = None
                self._give(match, entry)
        return any(entry.text for entry in entries)

    def _why_missing(self, name: str, base: str) -> str:
        location = posixpath.normpath(posixpath.join(base, name.replace("\\", "/")))
        if not name:
            return "the file name is empty"
        if reaches_outside(location):
            return f"{name!r} is outside the corpus's folder"
        if location in self.folder.refused:
            return f"{name!r} is {self.folder.refused[location]}"
        if location in self.folder.others:
            return f"{name!r} is not an audio file"
        return f"there is no audio file {name!r}"

    def _give(self, location: str, entry: Entry) -> None:
        for field, raw in (("text", entry.text), ("speaker", entry.speaker)):
            value = unicodedata.normalize("NFC", " ".join(raw.split()))
            if len(value) > MAX_TEXT_CHARS:
                self.problems.append(f"{entry.where}: the {field} is over {MAX_TEXT_CHARS:,} characters.")
            elif "\0" in value:
                self.problems.append(f"{entry.where}: the {field} is not readable. Save the file as UTF-8.")
            elif value:
                first, where = self._values.setdefault((location, field), (value, entry.where))
                if first != value:
                    self.problems.append(
                        f"{entry.where}: {location} already has another {field}, from {where}."
                    )

    def _everything(self) -> list[str]:
        for location, why in self.folder.refused.items():
            if is_audio(location) or may_be_listing(location) or "." not in posixpath.basename(location):
                self.problems.append(f"{location}: {why}.")
        # A manifest that names a.flac has chosen it over the a.wav beside it.
        taken = set(map(without_suffix, self._listed))
        unlisted = [location for location in self.folder.audio if without_suffix(location) not in taken]
        # One system's list serves its namesakes in the other systems' folders.
        names = set(map(posixpath.basename, taken))
        strangers = [one for one in unlisted if posixpath.basename(without_suffix(one)) not in names]
        if self._listed and strangers:
            self.notes.append(f"In the folder but in no list of texts, and included: {some(strangers)}.")
        return [*self._listed, *unlisted]

    def _side_cars(self) -> dict[str, list[str]]:
        """Text files named after audio, beside it or in a folder of texts, with the audio of each."""
        found = {}
        for location in self.folder.others:
            base, name = posixpath.split(location)
            if (match := _SIDE_CAR.fullmatch(name)) and (audio := self.folder.find(match[1], base)):
                found[location] = audio
        return found

    def _read_side_cars(self, side_cars: dict[str, list[str]], wanted: set[str]) -> None:
        def beside(location: str) -> bool:
            return posixpath.dirname(location) == posixpath.dirname(side_cars[location][0])

        timed = []
        # A list's text wins. A text beside one recording says nothing of its namesakes in other folders.
        for near in (True, False):
            waiting = {audio for audio in wanted if (audio, "text") not in self._values}
            for location, matches in side_cars.items():
                if beside(location) == near and not waiting.isdisjoint(matches):
                    try:
                        text = read_text(self.folder.others[location], self.language, location)
                    except UserError as error:
                        self.problems += error.problems
                        continue
                    if len(_TIMED_LABEL.findall(text)) > 1:
                        timed.append(location)
                        continue
                    for audio in filter(waiting.__contains__, matches):
                        self._give(audio, Entry(location, audio, _TIMIT_SPAN.sub("", text)))
        if timed:
            self.notes.append(f"Timed labels were not taken for texts: {some(timed)}.")

    def _recordings(self, locations: list[str]) -> list[SourceRecording]:
        names = recording_names(locations)
        uses = Counter(names)
        recordings = []
        for name, location in zip(names, locations, strict=True):
            if uses[name] > 1:
                self.problems.append(f"{location}: another file differs only in its extension. Keep one.")
            text, speaker = (self._values.get((location, field), ("",))[0] for field in ("text", "speaker"))
            recordings.append(SourceRecording(name, self.folder.audio[location], text, speaker, location))
        return recordings
