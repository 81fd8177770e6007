"""Stored files: written whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from multiprocessing.pool import ThreadPool
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from inference.outputs import draft_of
from inference.progress import Progress


class AtomicFileStorage(FileSystemStorage):
    """Saves by rename, so a killed process never leaves half a file under its final name.

    Saving to an existing name replaces the file, as object stores do. Names are hashes or random.
    """

    def __init__(self) -> None:
        super().__init__(allow_overwrite=True)

    def _save(self, name: str, content: File) -> str:
        with draft_of(Path(self.path(name))) as draft, draft.open("wb") as file:
            file.writelines(content.chunks())
            file.flush()
            os.fsync(file.fileno())
        return name


def local_path(name: str, folder: Path) -> Path:
    """A path from which a stored file can be read: its own, or else that of a copy kept in `folder`."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    if not (path := folder / name).exists():
        with default_storage.open(name) as source, draft_of(path) as draft, draft.open("wb") as copy:
            shutil.copyfileobj(source, copy)
    return path


@contextmanager
def local_copy(name: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield local_path(name, Path(folder))


def store_each(store: Callable[[str], None], names: Collection[str], progress: Progress, label: str) -> None:
    # Nearly all of the time goes in waiting for the disk or the network.
    with ThreadPool(8) as pool:
        for done, _ in enumerate(pool.imap_unordered(store, names), 1):
            progress(done, len(names), label)
