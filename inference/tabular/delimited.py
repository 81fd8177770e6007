"""CSV and its kin."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from inference.errors import UserError
from inference.tabular.table import HEADER_SEARCH_ROWS, Table, build_table, find_header
from inference.tabular.writing import unguard

_SEPARATORS = ",\t;|"


def read_delimited(text: str, name: str, known: frozenset[str]) -> Table:
    start = text[: 2**20]
    heads = {separator: _first_rows(start, separator) for separator in _SEPARATORS}
    found = {separator: find_header(rows, known) for separator, rows in heads.items()}
    separator = max(found, key=lambda separator: found[separator][0])
    skip = found[separator][1]
    header = heads[separator][skip] if heads[separator] else []
    # Only a header typed as `a, b` shows that the spaces after separators are not data.
    padded = any(cell.startswith(" ") and cell.strip() for cell in header[1:])
    quoting: int = csv.QUOTE_MINIMAL
    if separator in "\t|" and '"' in text and not _quotes_are_syntax(text, separator):
        quoting = csv.QUOTE_NONE
    records = _records(text, name, skip, delimiter=separator, skipinitialspace=padded, quoting=quoting)
    return build_table(name, records)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the full reading reports it, with its row
        rows.extend(
            islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), HEADER_SEARCH_ROWS)
        )
    return rows


def _quotes_are_syntax(text: str, separator: str) -> bool:
    """Excel quotes the cells of a TSV file, while scripts leave a sentence's own quotes as they are."""
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    try:
        # A quote that opens in one sentence and closes in a later one would swallow the rows between.
        return not any(
            "\n" in cell and cell.count(separator) >= len(row) - 1 > 0 for row in rows for cell in row
        )
    except csv.Error:
        return False


def _records(text: str, name: str, skip: int, **dialect: Any) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline="")
    for _ in islice(csv.reader(lines, **dialect), skip):  # titles need not be well-formed
        pass
    number = skip
    try:
        for number, row in enumerate(csv.reader(lines, strict=True, **dialect), skip + 1):
            yield number, [unguard(cell) if cell[:1] == "'" else cell for cell in row]
    except csv.Error as error:
        raise UserError(
            f"{name}, row {number + 1}: a quote is not closed, or stands inside a quoted cell "
            f"without being doubled ({error})."
        ) from None
