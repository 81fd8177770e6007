"""A table of text, and how its header is found among a file's first rows."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from inference.errors import UserError

MAX_BYTES = 500 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
HEADER_SEARCH_ROWS = 50


@dataclass(frozen=True)
class Table:
    """Every row is as wide as the header. `row_numbers` are those that a spreadsheet shows."""

    name: str
    header: list[str]
    rows: list[list[str]]
    row_numbers: list[int]

    def column(self, *names: str) -> int | None:
        """The index of the column under the first of these names that the table has, in any case."""
        keys = [header_key(cell) for cell in self.header]
        for key in map(header_key, names):
            if keys.count(key) > 1:
                raise UserError(f"{self.name}: several columns are called {self.header[keys.index(key)]!r}.")
            if key in keys:
                return keys.index(key)
        return None


def header_key(name: str) -> str:
    """`File Name`, `file_name` and `FILENAME` are one header."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def find_header(rows: Sequence[Sequence[str]], known: frozenset[str]) -> tuple[tuple[int, int], int]:
    """How well the likeliest header fits, as (known names, cells), and its index."""
    filled = [[cell for cell in row[: MAX_COLUMNS + 1] if cell.strip()] for row in rows]
    fits = [(len(known.intersection(map(header_key, cells))), len(cells)) for cells in filled]
    best = max(fits, default=(0, 0))
    index = fits.index(best) if fits else 0
    # One known name under a row that is as wide is data, such as a condition called “reference”.
    if best[0] > 1 or (best[0] and not any(width >= max(best[1], 2) for _, width in fits[:index])):
        return best, index
    # No known name: titles are narrower than the table under them.
    widths = Counter(width for _, width in fits if width)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    index = next((i for i, (_, width) in enumerate(fits) if 2 * width > usual), 0)
    return (0, min(usual, fits[index][1]) if fits else 0), index


def build_table(name: str, records: Iterable[tuple[int, list[str]]]) -> Table:
    """A table from numbered rows, of which the first is the header. Joined files repeat it."""
    filled: Iterator[tuple[int, list[str]]] = (pair for pair in records if "".join(pair[1]).strip())
    _, first = next(filled, (0, []))
    if not first:
        raise UserError(f"{name}: the file is empty.")
    header = [cell.strip() for cell in first]
    while not header[-1]:
        header.pop()
    width = len(header)
    if width > MAX_COLUMNS:
        raise UserError(f"{name}: more than {MAX_COLUMNS:,} columns.")
    most_rows = min(MAX_ROWS, MAX_CELLS // width)
    table, overflowing = Table(name, header, [], []), []
    shared: dict[str, str] = {}  # most cells repeat, so keep one copy of each
    for number, row in filled:
        if row[1:] == first[1:] and row[0].strip('\ufeff"') == first[0]:
            continue
        if len(row) != width:
            if "".join(row[width:]).strip():
                overflowing.append(number)
            row = row[:width] + [""] * (width - len(row))
        if len(table.rows) == most_rows:
            raise UserError(f"{name}: more than {most_rows:,} rows of {width} columns.")
        table.rows.append(list(map(shared.setdefault, row, row)))
        table.row_numbers.append(number)
    if overflowing:
        advice = "Name every column, and put quotes around text that holds the separator."
        raise UserError.of(
            [
                f"{name}, row {n}: more cells than the {width} in the header. {advice}"
                for n in overflowing[:100]
            ]
        )
    return table
