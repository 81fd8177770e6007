"""Where one size's inputs and results are kept, and the tables made from them."""

import json
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from resource import struct_rusage
from tempfile import TemporaryDirectory

SCALES = (1, 10)


@dataclass(frozen=True)
class Result:
    table: str
    size: str
    wall: float
    cpu: float
    megabytes: float


def peak_megabytes(usage: struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


class Workspace:
    def __init__(self, root: Path, scale: int) -> None:
        self.root, self.scale, self.folder = root, scale, root / f"times-{scale}"
        self.home, self.inputs = self.folder / "home", self.folder / "inputs"
        self._results = self.folder / "results.json"

    @property
    def is_filled(self) -> bool:
        return self._results.exists()

    def results(self) -> dict[str, Result]:
        saved = json.loads(self._results.read_text()) if self.is_filled else {}
        return {name: Result(**fields) for name, fields in saved.items()}

    def save(self, results: dict[str, Result]) -> None:
        draft = self._results.with_suffix(".part")
        draft.write_text(json.dumps({name: asdict(result) for name, result in results.items()}))
        draft.replace(self._results)

    def record(self, name: str, result: Result) -> None:
        self.save(self.results() | {name: result})
        print(f"×{self.scale:<3}{result.wall:8.3f} s {result.megabytes:5.0f} MB  {name}", file=sys.stderr)

    def forget(self, pattern: str) -> None:
        if self.is_filled:
            self.save({name: old for name, old in self.results().items() if not re.search(pattern, name)})

    def output_of(self, name: str) -> Path:
        return self.folder / "outputs" / re.sub(r"\W+", "-", name)

    @contextmanager
    def spare_home(self, empty: bool = False) -> Iterator[Path]:
        """A copy to change, so that no case depends on which ran before it."""
        with TemporaryDirectory(dir=self.folder) as home:
            if not empty:
                shutil.copytree(self.home, home, dirs_exist_ok=True)
            yield Path(home)


def markdown(usual: Workspace, large: Workspace, pattern: str) -> str:
    tables, larger = defaultdict(list), large.results()
    for name, first in sorted(usual.results().items()):
        if re.search(pattern, name) and (second := larger.get(name)):
            tables[first.table].append((name, first, second))
    lines = ["Each cell gives the usual input, then ten times that."]
    for title, rows in tables.items():
        sized = any(first.size for _, first, _ in rows)
        unit, factor, digits = ("s", 1, 2) if sized else ("ms", 1000, 0)
        header = ["Case", *["Input"] * sized, f"Wall, {unit}", f"CPU, {unit}", "Peak memory, MB"]
        lines += ["", f"## {title}", "", _row(header), "|---" * len(header) + "|"]
        for name, *pair in rows:
            cells = [
                [f"{factor * result.wall:,.{digits}f}" for result in pair],
                [f"{factor * result.cpu:,.{digits}f}" for result in pair],
                [f"{result.megabytes:,.0f}" for result in pair],
            ]
            lines.append(_row([f"`{name}`", *[pair[0].size] * sized, *map(" → ".join, cells)]))
    return "\n".join(lines)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
