"""Checks every cell of a response table and gives it its type."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from inference.errors import UserError
from inference.response_table.columns import COLUMNS, REQUIRED, Column

LARGEST_NUMBER = 1e9
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."}
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
_YES, _NO = ("yes", "y", "true", "1", "1.0"), ("no", "n", "false", "0", "0.0")
_SYNONYMS = {
    "feedback": dict.fromkeys(_YES, "yes") | dict.fromkeys(_NO, "no"),
    "adaptation": {"self_supervised": "self"},
}


@dataclass(frozen=True)
class ResponseTable:
    """Checked cells by column. A missing number is None, and missing text is empty."""

    name: str
    columns: dict[str, list[Any]]

    def __len__(self) -> int:
        return len(self.columns["listener"])


def from_rows(rows: Iterable[Mapping[str, Any]], name: str = "responses") -> ResponseTable:
    rows = list(rows)
    names = dict.fromkeys([*REQUIRED, *(key for row in rows for key in row)])
    cells = {key: ["" if (cell := row.get(key)) is None else str(cell) for row in rows] for key in names}
    return clean(name, cells, range(1, len(rows) + 1))


def clean(name: str, cells: Mapping[str, Sequence[str]], row_numbers: Sequence[int]) -> ResponseTable:
    """Columns that the schema does not know are kept as text."""
    columns, problems = {}, []
    for key, texts in cells.items():
        if key not in COLUMNS:
            columns[key] = list(texts)
            continue
        values, causes = {}, {}
        for text in set(texts):
            try:
                values[text] = _value(COLUMNS[key], text)
            except ValueError as error:
                causes[text] = str(error)
        if causes:
            bad = [row for row, text in enumerate(texts) if text in causes]
            more = f" (and {len(bad) - 1} more in this column)" if len(bad) > 1 else ""
            problems.append(f"{name}, row {row_numbers[bad[0]]}: {key} {causes[texts[bad[0]]]}{more}")
        else:
            columns[key] = [values[text] for text in texts]
    if problems:
        raise UserError("; ".join(problems), problems)
    return ResponseTable(name, columns)


def _value(column: Column, text: str) -> Any:
    if column.type == "text":
        return text
    text = unicodedata.normalize("NFC", text).strip()
    if column.type == "label":
        if not text and column.name in REQUIRED:
            raise ValueError("is empty")
        # R writes an empty cell back as NA, and other tools keep a yes-or-no flag here.
        is_kept = column.name == "set_aside" and text.lower() in {*_NO_VALUE, *_NO}
        return "" if is_kept else text
    if column.type == "choice":
        return _choice(column, text)
    return None if text.lower() in _NO_VALUE else _number(column, text)


def _choice(column: Column, text: str) -> str:
    word = re.sub(r"[ -]", "_", text.lower())
    word = _SYNONYMS.get(column.name, {}).get(word, word)
    if word in column.choices:
        return word
    if text.lower() in _NO_VALUE:
        return ""
    raise ValueError(f"is {text[:40]!r}, but must be one of {', '.join(column.choices)}")


def _number(column: Column, text: str) -> float:
    spelling = unicodedata.normalize("NFKC", text).lower().replace("−", "-")
    spelling = spelling.rstrip({"accuracy": "% ", "speed": "x× "}.get(column.name, ""))
    # Only a count can reach the thousands, so elsewhere a comma is a decimal comma.
    if column.type == "ordinal" and re.fullmatch(r"[0-9]{1,3}[.,][0-9]{3}", spelling):
        raise ValueError(f"is {text!r}, which may or may not be thousands; write it with digits only")
    spelling = spelling.replace(",", ".")
    number = float(spelling) if _NUMBER.fullmatch(spelling) else math.inf
    if abs(number) > LARGEST_NUMBER:
        raise ValueError(f"is {text[:40]!r}, which is not a usable number")
    if column.type == "ordinal":
        if number < 1 or not number.is_integer():
            raise ValueError(f"is {text!r}, but must be a whole number that counts from 1")
        return int(number)
    if column.name == "accuracy" and not 0 <= number <= 100:
        raise ValueError(f"is {text!r}, but must lie between 0 and 100")
    if column.name == "speed" and number <= 0:
        raise ValueError(f"is {text!r}, but must be above 0")
    return number
