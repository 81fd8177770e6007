"""Files that are written: never over an input, and whole or not at all."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inference.errors import UserError


def check_targets(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse a target that is a folder, is named twice, or is an input under any name or link."""
    protected = {identity(path) for path in inputs if path.exists()}
    seen = set()
    for target in targets:
        if target.is_dir():
            raise UserError(f"{target}: is a folder; give a file name.")
        # Resolved first, since a path such as new/../in.wav exists only once its folders are made.
        place = target.resolve()
        if place.exists() and identity(place) in protected:
            raise UserError(f"{target}: is an input, and inputs are never overwritten. Choose another name.")
        if place in seen:
            raise UserError(f"{target}: two results would be written here. Give each its own name.")
        seen.add(place)


def identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path to write to, which takes the target's place if the block succeeds."""
    target = target.resolve()
    if target.exists() and not target.is_file():
        raise UserError(f"{target}: not an ordinary file, so it cannot be replaced.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
        draft = Path(folder, target.name)
        yield draft
        draft.replace(target)
