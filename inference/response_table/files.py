"""Reads response tables under any column names, and writes them under ours."""

import pickle
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from inference.errors import UserError
from inference.response_table.cleaning import ResponseTable, clean
from inference.response_table.columns import COLUMNS, REQUIRED
from inference.tabular import header_key, read_table, write_csv
from inference.tabular.writing import TextFile

_OURS = {header_key(name): name for name in COLUMNS}
_USUAL_NAMES = [name for column in COLUMNS.values() for name in column.usual_names]


def write_responses(target: Path | TextFile, rows: Iterable[Mapping[str, Any]]) -> None:
    """Known columns come first. Rows wait on disk until the header is known, so any number fits in memory."""
    present, count = dict.fromkeys(REQUIRED), 0
    with TemporaryFile() as spool:
        for row in rows:
            present |= row
            count += 1
            pickle.dump(dict(row), spool)
        spool.seek(0)
        header = [name for name in COLUMNS if name in present] + [n for n in present if n not in COLUMNS]
        write_csv(target, header, (map(pickle.load(spool).get, header) for _ in range(count)))


def read_header(path: Path, language: str = "en", sample_rows: int = 5) -> tuple[list[str], list[list[str]]]:
    """The header and the first rows, for choosing a column mapping."""
    table = read_table(path, [*COLUMNS, *_USUAL_NAMES], language=language)
    return list(table.header), [list(row) for row in table.rows[:sample_rows]]


def guess_columns(header: Sequence[str]) -> dict[str, str]:
    """A mapping from our names to theirs, for the user to confirm."""
    theirs = {_key(name).removesuffix("id"): name for name in header} | {_key(n): n for n in header}
    return {
        column.name: theirs[matches[0]]
        for column in COLUMNS.values()
        if (matches := [key for key in map(_key, (column.name, *column.usual_names)) if key in theirs])
    }


def read_responses(
    path: Path,
    columns: Mapping[str, str] | None = None,
    accuracy_out_of: int | None = None,
    language: str = "en",
) -> ResponseTable:
    """`columns` maps our names to the file's; an empty name ignores the file's column of our name."""
    columns = {_key(ours): theirs for ours, theirs in (columns or {}).items()}
    if unknown := [name for name in columns if name not in COLUMNS]:
        raise UserError(f"{unknown[0]!r} is not a column of the response table; use {', '.join(COLUMNS)}")
    table = read_table(path, [*COLUMNS, *_USUAL_NAMES, *columns.values()], language=language)
    places = _places(table.name, table.header, columns)
    cells = {name: [row[place] for row in table.rows] for name, place in places.items()}
    responses = clean(table.name, cells, table.row_numbers)
    if "accuracy" in cells and not _all_scored_afresh(responses):
        _accuracy_to_percent(responses, cells["accuracy"], accuracy_out_of)
    return responses


def _key(name: str) -> str:
    key = header_key(name) or name
    return _OURS.get(key, key)


def _places(file: str, header: Sequence[str], columns: Mapping[str, str]) -> dict[str, int]:
    keys = [_key(name) for name in header]
    has = f"its columns are {', '.join(header)[:300]}"
    wanted = {ours: _key(theirs) for ours, theirs in columns.items() if theirs}
    wanted |= {k: k for k in keys if k in COLUMNS and k not in columns and k not in wanted.values()}
    for ours, key in wanted.items():
        if key not in keys:
            raise UserError(f"{file}: no column {columns[ours]!r} to use as {ours}; {has}")
        if keys.count(key) > 1:
            raise UserError(f"{file}: {keys.count(key)} columns are named {key!r}; rename all but one")
    if missing := [name for name in REQUIRED if name not in wanted]:
        guess = guess_columns(header).get(missing[0], "THEIRS")
        raise UserError(
            f"{file}: no column {' or '.join(missing)}; {has}. Map yours, as in --column {missing[0]}={guess}"
        )
    if not ({"reference", "response"} <= wanted.keys() or {"accuracy", "rating"} & wanted.keys()):
        raise UserError(
            f"{file}: no outcome: it needs reference and response, or accuracy, or rating; {has}. "
            "Map yours, as in --column rating=THEIRS"
        )
    places = {ours: keys.index(key) for ours, key in wanted.items()}
    for place, (name, key) in enumerate(zip(header, keys, strict=True)):
        if key and key not in COLUMNS and key not in wanted.values():
            places.setdefault(name, place)
    return dict(sorted(places.items(), key=lambda entry: entry[1]))


def _all_scored_afresh(table: ResponseTable) -> bool:
    if not {"reference", "response"} <= table.columns.keys():
        return False
    pairs = zip(table.columns["reference"], table.columns["accuracy"], strict=True)
    return all(reference.strip() or accuracy is None for reference, accuracy in pairs)


def _accuracy_to_percent(table: ResponseTable, texts: Sequence[str], out_of: int | None) -> None:
    values = table.columns["accuracy"]
    highest = max((value for value in values if value is not None), default=0)
    if out_of == 1:
        if highest > 1:
            raise UserError(f"{table.name}: accuracy reaches {highest:g}, so it is not out of 1")
        values[:] = [None if value is None else 100 * value for value in values]
    elif out_of is None and 0 < highest <= 1 and not any("%" in text for text in texts):
        raise UserError(
            f"{table.name}: every accuracy lies between 0 and 1, which may be proportions or percentages; "
            "say which with --accuracy-out-of 1 or --accuracy-out-of 100"
        )
