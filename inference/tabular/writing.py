"""CSV that Excel opens with its accents intact and runs nothing from."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, starmap
from operator import call
from pathlib import Path
from typing import Any, Protocol

# Text that already starts with apostrophes gets one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


class TextFile(Protocol):
    def write(self, text: str, /) -> Any: ...


def write_csv(target: str | Path | TextFile, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """UTF-8 with a byte-order mark. A row is as wide as the header, and None and NaN are empty.

    An open file needs `encoding="utf-8", newline=""`.
    """
    if isinstance(target, str | Path):
        with Path(target).open("w", encoding="utf-8", errors="replace", newline="") as file:
            write_csv(file, header, rows)
        return
    target.write("\ufeff")
    columns = [lru_cache(4096, typed=True)(_cell) for _ in header]  # most of a column's cells repeat
    cells = (starmap(call, zip(columns, row, strict=True)) for row in chain([header], rows))
    csv.writer(target).writerows(cells)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return "'" + value if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
    text = str(value)
    return "" if value is None or text in ("nan", "<NA>", "NaT") else _cell(text)


def unguard(cell: str) -> str:
    """Take off the apostrophe that keeps a formula inert."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
