import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from inference.audio.files import is_audio
from inference.corpora.archives import unpack_zip
from inference.corpora.files import Folder
from inference.corpora.gathering import Gathering
from inference.corpora.inspection import RecordingInfo, inspect_recordings
from inference.corpora.listings import may_be_listing
from inference.corpora.source import SourceCorpus, SourceRecording
from inference.errors import UserError
from inference.progress import Progress, no_progress


@contextmanager
def open_corpus(path: str | Path, language: str = "en") -> Iterator[SourceCorpus]:
    """Open a folder, a zip, a manifest or one audio file. A zip's files last until the block ends.

    No audio is decoded. Every problem with the files' names and texts is raised at once.
    """
    with _opened(Path(path), language) as (corpus, problems):
        _raise_any(problems)
        yield corpus


@contextmanager
def open_inspected(
    path: str | Path, language: str = "en", progress: Progress = no_progress
) -> Iterator[tuple[SourceCorpus, list[RecordingInfo]]]:
    """As `open_corpus`, and decode each recording too, so that bad audio joins the same list of problems."""
    with _opened(Path(path), language) as (corpus, problems):
        infos, unreadable = inspect_recordings(corpus.recordings, progress)
        _raise_any(problems + unreadable)
        yield corpus, infos


def _raise_any(problems: list[str]) -> None:
    if problems:
        raise UserError.of(list(dict.fromkeys(problems)))


@contextmanager
def _opened(path: Path, language: str) -> Iterator[tuple[SourceCorpus, list[str]]]:
    if path.is_dir():
        yield _gather(path.resolve().name, path, Folder(path), language)
    elif not path.is_file():
        raise UserError(f"{path}: there is no such file or folder.")
    elif path.suffix.lower() == ".zip":
        with tempfile.TemporaryDirectory(prefix="listenlab-") as scratch:
            yield _gather(path.stem, path, Folder(unpack_zip(path, Path(scratch), language)), language)
    elif is_audio(path.name):
        yield SourceCorpus(path.stem, language, [SourceRecording(path.stem, path, location=path.name)]), []
    elif may_be_listing(path.name):
        folder, manifest = Folder(path.parent), unicodedata.normalize("NFC", path.name)
        folder.others[manifest] = path  # the user chose it, even if it is hidden or a link
        generic = path.stem.lower() in ("manifest", "metadata", "text")
        yield _gather(folder.root.name if generic else path.stem, path, folder, language, manifest)
    else:
        raise UserError(f"{path.name}: give a folder, a zip, or a manifest (CSV, TSV, XLSX or JSON).")


def _gather(
    name: str, path: Path, folder: Folder, language: str, manifest: str | None = None
) -> tuple[SourceCorpus, list[str]]:
    found = Gathering(folder, language, manifest)
    if not found.recordings and not found.problems:
        raise UserError(f"{path.name or name}: holds no audio files (such as WAV, FLAC, MP3, M4A or Ogg).")
    return SourceCorpus(name, language, found.recordings, found.notes), found.problems
