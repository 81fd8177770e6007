"""Files from a browser, on their way to a job that may run on another machine.

The browser joins its files into one stream and sends that in numbered pieces, so that ten thousand small
files and one huge zip both take a few small requests, each of which can be tried again. Piece 0 lists the
files, as JSON pairs of path and size.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from inference.audio.files import is_clutter
from inference.corpora.archives import MAX_UNPACKED_BYTES
from inference.corpora.files import MAX_DEPTH, MAX_FILES, reaches_outside
from inference.errors import UserError

PIECE_BYTES = 8 * 2**20
MAX_LISTING_BYTES = 64 * 2**20
MAX_BYTES = MAX_UNPACKED_BYTES
KEPT_FOR = timedelta(days=2)
TOO_LARGE = f"An upload holds at most {MAX_BYTES // 2**30} GB and {MAX_FILES:,} files."
INCOMPLETE = "The upload is incomplete or has expired. Choose the files again."


@dataclass(frozen=True)
class Upload:
    name: str

    @classmethod
    def of(cls, user: Any, key: UUID) -> "Upload":
        return cls(f"{user.pk}-{key.hex}")

    def add_piece(self, number: int, piece: File) -> None:
        if piece.size > (PIECE_BYTES if number else MAX_LISTING_BYTES) or number > MAX_BYTES // PIECE_BYTES:
            raise UserError(TOO_LARGE)
        default_storage.save(self._piece(number), piece)

    def listing(self) -> list[tuple[str, int]]:
        try:
            with default_storage.open(self._piece(0)) as file:
                files = [(str(path).replace("\\", "/"), int(size)) for path, size in json.load(file)]
        except (FileNotFoundError, ValueError, TypeError, OverflowError, RecursionError):
            raise UserError(INCOMPLETE) from None
        if not files or min(size for _, size in files) < 0:
            raise UserError(INCOMPLETE)
        if len(files) > MAX_FILES or sum(size for _, size in files) > MAX_BYTES:
            raise UserError(TOO_LARGE)
        if bad := [path for path, _ in files if reaches_outside(path) or path.count("/") > MAX_DEPTH]:
            raise UserError.of(
                [f"{path}: the path leads outside the upload, or is too deep." for path in bad]
            )
        return files

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """A temporary folder that holds the files. The upload is kept for a retry if the block fails."""
        self.sweep()
        files = self.listing()
        with TemporaryDirectory(prefix="listenlab-") as scratch:
            self._write(files, Path(scratch))
            yield Path(scratch)
        self.delete()

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            for piece in default_storage.listdir(f"uploads/{self.name}")[1]:
                default_storage.delete(f"uploads/{self.name}/{piece}")
        with suppress(OSError):
            default_storage.delete(f"uploads/{self.name}")

    @classmethod
    def sweep(cls) -> None:
        """Delete uploads that were abandoned or could not be imported."""
        with suppress(FileNotFoundError):
            for upload in map(cls, default_storage.listdir("uploads")[0]):
                with suppress(FileNotFoundError):
                    if default_storage.get_modified_time(upload._piece(0)) < timezone.now() - KEPT_FOR:
                        upload.delete()

    def _piece(self, number: int) -> str:
        return f"uploads/{self.name}/{number}"

    def _write(self, files: list[tuple[str, int]], folder: Path) -> None:
        if sum(size for _, size in files) > shutil.disk_usage(folder).free:
            raise UserError("The server's temporary folder has too little room for this upload.")
        number, waiting = 0, memoryview(b"")
        for name, size in files:
            # Clutter is in the stream too, so it is read like the rest, and then dropped.
            wanted = not any(map(is_clutter, name.split("/")))
            path = folder / (name if wanted else ".clutter")
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                target = path.open("xb")
            except (FileExistsError, NotADirectoryError):
                raise UserError(f"{name}: two of the files have this name. Put them in folders.") from None
            except (OSError, ValueError):
                raise UserError(f"{name!r}: a file cannot have this name.") from None
            with target:
                while size:
                    if not waiting:
                        number += 1
                        waiting = self._read(number)
                    written = target.write(waiting[:size])
                    size, waiting = size - written, waiting[written:]
            if not wanted:
                path.unlink()

    def _read(self, number: int) -> memoryview:
        if not default_storage.exists(self._piece(number)):
            raise UserError(INCOMPLETE)
        with default_storage.open(self._piece(number)) as piece:
            return memoryview(piece.read())
