"""Options of the commands that read a response table."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analysis.inputs.description import Description
from analysis.inputs.files import read_input
from inference.errors import UserError
from inference.response_table import ResponseTable


def add_table_options(parser: CommandParser) -> None:
    parser.add_argument(
        "--language", default="", help="of the references (default: en; zh or ja by their script)"
    )
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="OURS=THEIRS",
        help="read our column from theirs, as in listener=worker_id; OURS= ignores a column",
    )
    parser.add_argument("--accuracy-out-of", type=int, choices=(1, 100), help="1 if accuracy is a proportion")
    parser.add_argument(
        "--description", type=Path, metavar="FILE", help="YAML or JSON with a plan and scoring rules"
    )


def read_with_options(path: Path, options: dict[str, Any]) -> tuple[ResponseTable, Description]:
    columns = _column_mapping(options["column"])
    return read_input(path, columns, options["language"], options["description"], options["accuracy_out_of"])


def _column_mapping(pairs: Iterable[str]) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        ours, equals, theirs = pair.partition("=")
        if not equals:
            raise UserError(f"--column {pair}: write it as OURS=THEIRS, as in listener=worker_id")
        if ours.strip() in mapping:
            raise UserError(f"--column {ours}: given twice")
        mapping[ours.strip()] = theirs.strip()
    return mapping
