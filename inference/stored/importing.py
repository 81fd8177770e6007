"""Bring a corpus into the install, whole or not at all."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction

from inference.corpora import RecordingInfo, SourceRecording, open_inspected, split_systems
from inference.corpora.source import some
from inference.errors import UserError
from inference.languages import unspaced_language, writes_spaces
from inference.models import Corpus, Recording
from inference.progress import Progress, no_progress
from inference.stored.storage import store_each

FLAGS = ("silent", "clipped", "duplicate")
LONGEST_NAME = 255


def import_corpus(path: Path, progress: Progress = no_progress, **fields: Any) -> tuple[Corpus, list[str]]:
    """The new corpus, and notes on what deserves a look. `fields` are the corpus's."""
    corpora, notes = import_corpora(path, progress, split=False, **fields)
    return corpora[0], notes


def import_corpora(
    path: Path, progress: Progress = no_progress, *, split: bool = True, owner: Any = None, **fields: Any
) -> tuple[list[Corpus], list[str]]:
    """As `import_corpus`, but one folder per system gives a corpus for each, named NAME/FOLDER."""
    whole = _checked(Corpus(**fields))
    with open_inspected(path, whole.language, progress) as (source, infos):
        notes = list(source.notes)
        written = unspaced_language(found.text for found in source.recordings)
        if written and writes_spaces(whole.language):
            # Scored as English, each sentence would be one long word.
            notes.append(f"The texts are not in {whole.language}, so the corpus's language is {written}.")
            whole.language = fields["language"] = written
        systems = split_systems(source) if split else {}
        parts = [(_system(system, fields), part) for system, part in systems.items()] or [(whole, source)]
        info_of = {found.path: info for found, info in zip(source.recordings, infos, strict=True)}
        recordings = [
            recording_row(corpus, found, info_of[found.path])
            for corpus, part in parts
            for found in part.recordings
        ]
        _refuse_long_names(recordings)
        files = {_stored_name(path, info): path for path, info in info_of.items()}
        store_files(files, progress)
        corpora = [corpus for corpus, _ in parts]
        _save(corpora, recordings, owner)
        # Deleting another corpus meanwhile may have taken a file that the two share.
        store_files(files)
    lacks = [note for part in systems.values() for note in part.notes]
    return corpora, [*notes, *lacks, *_flag_notes(recordings)]


def store_files(files: dict[str, Path], progress: Progress = no_progress) -> None:
    """Copy files, unaltered, to names that follow from their content."""

    def store(name: str) -> None:
        if not default_storage.exists(name):
            with files[name].open("rb") as file:
                default_storage.save(name, File(file))

    store_each(store, files, progress, "Storing files")


def discard_files(names: Iterable[str]) -> None:
    """Delete the files of deleted recordings, but for those that another corpus holds too."""
    for name in set(names):
        if not Recording.objects.filter(sha256=Path(name).stem, file=name).exists():
            default_storage.delete(name)


def recording_file(sha256: str, suffix: str) -> str:
    return f"recordings/{sha256[:2]}/{sha256}{suffix.lower()}"


def _stored_name(path: Path, info: RecordingInfo) -> str:
    return recording_file(info.sha256, path.suffix)


def _checked(corpus: Corpus) -> Corpus:
    try:
        corpus.full_clean()
    except ValidationError as error:
        raise UserError(f"corpus “{corpus.name}”: {' '.join(error.messages)}") from error
    if Corpus.objects.filter(collection=corpus.name).exists():
        raise UserError(f"corpus “{corpus.name}”: a set of systems has this name already.")
    return corpus


def _system(system: str, fields: dict[str, Any]) -> Corpus:
    names = {"name": f"{fields['name']}/{system}", "collection": fields["name"], "system": system}
    return _checked(Corpus(**fields | names))


def recording_row(corpus: Corpus, found: SourceRecording, info: RecordingInfo) -> Recording:
    return Recording(
        corpus=corpus,
        name=found.name,
        text=found.text,
        speaker=found.speaker,
        file=_stored_name(found.path, info),
        sha256=info.sha256,
        duration=info.duration,
        sample_rate=info.rate,
        channels=info.channels,
        flags=", ".join(info.flags),
    )


def _refuse_long_names(recordings: Sequence[Recording]) -> None:
    too_long = [r.name for r in recordings if max(len(r.name), len(r.speaker)) > LONGEST_NAME]
    if too_long:
        raise UserError.of(
            [f"{name}: its name or speaker is over {LONGEST_NAME} letters." for name in too_long]
        )


def _save(corpora: Sequence[Corpus], recordings: Sequence[Recording], owner: Any) -> None:
    try:
        with transaction.atomic():
            for corpus in corpora:
                corpus.save()
                corpus.owners.set([owner] if owner else [])
            Recording.objects.bulk_create(recordings, batch_size=500)
    except IntegrityError as error:
        raise UserError(f"corpus “{corpora[0]}”: another import has just taken this name.") from error


def _flag_notes(recordings: Sequence[Recording]) -> list[str]:
    flagged = {
        flag: [f"{r.corpus.system}/{r.name}".removeprefix("/") for r in recordings if flag in r.flags]
        for flag in FLAGS
    }
    return [f"{flag.capitalize()}: {some(names)}." for flag, names in flagged.items() if names]
