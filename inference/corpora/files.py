"""The files of a folder, and which of them a name in a manifest means.

Names are only ever looked up among the files found here, so none can reach outside the folder.
"""

import os
import posixpath
import re
import unicodedata
from pathlib import Path

from inference.audio.files import is_audio, is_clutter
from inference.errors import UserError

MAX_FILES = 500_000
MAX_DEPTH = 32
_ABSOLUTE = re.compile("/|[A-Za-z]:")


def reaches_outside(path: str) -> bool:
    return bool(_ABSOLUTE.match(path)) or ".." in path.split("/")


def without_suffix(location: str) -> str:
    return location.rpartition(".")[0] if is_audio(location) else location


class Folder:
    """Files by location: the path from the root, with forward slashes and composed accents."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.audio: dict[str, Path] = {}
        self.others: dict[str, Path] = {}
        self.refused: dict[str, str] = {}  # location: why
        self._scan(self.root, "")
        self._by_path: dict[tuple[str, ...], list[str]] = {}
        self._by_tail: dict[tuple[str, ...], list[str]] = {}
        for location in self.audio:
            key = _key(location)
            self._by_path.setdefault(key, []).append(location)
            for start in range(1, len(key)):
                self._by_tail.setdefault(key[start:], []).append(location)

    def _scan(self, folder: Path, prefix: str) -> None:
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            self.refused[prefix or folder.name] = f"cannot be read ({error.strerror})"
            return
        for entry in entries:
            if is_clutter(entry.name):
                continue
            path = folder / entry.name
            location = prefix + unicodedata.normalize("NFC", os.fsencode(entry.name).decode(errors="replace"))
            if entry.is_symlink() and not self._holds(path):
                self.refused[location] = "a link that is broken or leads outside the folder. Copy the file in"
            elif entry.is_dir(follow_symlinks=False):
                if prefix.count("/") < MAX_DEPTH:
                    self._scan(path, location + "/")
                else:
                    self.refused[location] = f"more than {MAX_DEPTH} folders deep"
            elif location in self.audio:
                self.refused[location] = "two files have this name, with their accents stored differently"
            elif entry.is_file():
                (self.audio if is_audio(location) else self.others)[location] = path
            if len(self.audio) + len(self.others) > MAX_FILES:
                raise UserError(f"{self.root.name}: more than {MAX_FILES:,} files. Import it in parts.")

    def _holds(self, link: Path) -> bool:
        target = Path(os.path.realpath(link))
        return target.is_relative_to(self.root) and os.path.exists(target)  # noqa: PTH110 (never raises)

    def find(self, name: str, base: str = "") -> list[str]:
        """The audio that `name` means in a list kept in the folder `base`.

        A bare name can mean several files: one sentence in each system's folder, say.
        """
        name = unicodedata.normalize("NFC", name.strip()).replace("\\", "/")
        name = name.removeprefix(f"{self.root}/")
        location = posixpath.normpath(posixpath.join(base, name))
        if location in self.audio:
            return [location]
        if location.startswith("../"):
            return []
        # The very spelling wins over another case, extension or number of leading zeros.
        file, here = posixpath.basename(name), self._by_path.get(_key(location), [])
        if exact := _spelled(file, here):
            return exact
        elsewhere = self._elsewhere(name, base)
        return _spelled(file, elsewhere) or here or elsewhere

    def _elsewhere(self, name: str, base: str) -> list[str]:
        """Files whose path ends with the name, or that end a longer path from another computer."""
        key = _key(posixpath.normpath(name))
        ends = (self._by_path.get(key[start:]) for start in range(max(0, len(key) - MAX_DEPTH - 1), len(key)))
        matches = self._by_tail.get(key) or next(filter(None, ends), [])
        return [match for match in matches if base and match.startswith(base + "/")] or matches


def _key(location: str) -> tuple[str, ...]:
    """A path's parts, without case, extension or the leading zeros that Excel drops from 007."""
    *folders, stem = without_suffix(location).casefold().split("/")
    return (*folders, (stem.lstrip("0") or "0") if stem.isdigit() else stem)


def _spelled(file: str, locations: list[str]) -> list[str]:
    return [one for one in locations if file in map(posixpath.basename, (one, without_suffix(one)))]
