"""A backup is a zip of the database and every stored file."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError
from django.utils import timezone

from analysis.models import Report
from inference.errors import UserError
from inference.models import Asset, Corpus
from inference.outputs import draft_of
from inference.progress import Progress
from inference.stored.storage import store_each
from listenlab.snapshot import load_snapshot, write_snapshot
from studies.models import Study

DATABASE = "listenlab.sqlite3"
FILES = "files/"


def back_up(target: Path, progress: Progress) -> int:
    """Returns the number of files."""
    if target.exists():
        raise UserError(f"{target}: it exists, and a backup never replaces a file")
    with TemporaryDirectory(dir=settings.HOME) as scratch, draft_of(target) as draft:
        # It holds answers and password hashes.
        draft.touch()
        draft.chmod(0o600)
        # Files are stored before the rows that name them, so listing them afterwards finds them all.
        write_snapshot(Path(scratch, DATABASE))
        names = list(_stored_names(""))
        with zipfile.ZipFile(draft, "w") as archive:
            archive.write(Path(scratch, DATABASE), DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
            for done, name in enumerate(names, 1):
                # Such as a report that a newer one has replaced meanwhile.
                with (
                    suppress(FileNotFoundError),
                    default_storage.open(name) as file,
                    archive.open(FILES + name, "w", force_zip64=True) as copy,
                ):
                    shutil.copyfileobj(file, copy)
                progress(done, len(names), "Copying files")
    return len(names)


def restore(source: Path, overwrite: bool, progress: Progress) -> Path | None:
    """Returns where the data that it replaced was put, if there was any."""
    has_data = any(model.objects.exists() for model in (User, Corpus, Study, Report, Asset))
    if has_data and not overwrite:
        raise UserError(f"{settings.HOME} already has data. Add --overwrite to replace it; a copy is kept.")
    kept = settings.HOME / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.zip" if has_data else None
    try:
        with zipfile.ZipFile(source) as archive, TemporaryDirectory(dir=settings.HOME) as scratch:
            snapshot = Path(archive.extract(DATABASE, scratch))
            if kept:
                back_up(kept, progress)
            _restore_files(archive, progress)
            load_snapshot(snapshot)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        # An encrypted zip, or one with a feature that Python lacks.
        RuntimeError,
        SuspiciousFileOperation,
        DatabaseError,
    ) as error:
        raise UserError(
            f"{source}: not a whole Listenlab backup ({error}). The database is unchanged."
        ) from error
    except OSError as error:
        raise UserError(
            f"{source}: cannot be restored ({error.strerror or error}). The database is unchanged."
        ) from error
    return kept


def _restore_files(archive: zipfile.ZipFile, progress: Progress) -> None:
    def store(name: str) -> None:
        with archive.open(name) as file:
            default_storage.save(name.removeprefix(FILES), File(file))

    names = [name for name in archive.namelist() if name.startswith(FILES) and not name.endswith("/")]
    store_each(store, names, progress, "Restoring files")


def _stored_names(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files)
        for name in folders:
            if not name.startswith(".saving-"):
                yield from _stored_names(f"{folder}{name}/")
