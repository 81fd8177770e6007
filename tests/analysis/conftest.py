import csv
import re
from html import unescape

import pytest
from django.core.management import call_command

from analysis.inputs.description import Description
from analysis.report.document import compose
from analysis.report.page import render_page
from analysis.report.parts import Picture
from analysis.results import Results
from inference.response_table import from_rows


@pytest.fixture
def analyse():
    return lambda rows, **description: Results(from_rows(rows), Description.from_dict(description))


@pytest.fixture
def prose():
    """All that a report says, without drawing its figures."""

    def read(results):
        document = compose(results)
        pictures = {part.name: b"" for part in document.parts if isinstance(part, Picture)}
        page = render_page(document, pictures, "en").partition("</style>")[2]
        return " ".join(unescape(re.sub(r"<[^>]+>", " ", page)).split())

    return read


@pytest.fixture
def run_analyze(tmp_path):
    """Runs the command, and gives its folder and a reader of its tables."""

    def run(table, *options, out="out"):
        call_command("analyze", str(table), "--out", str(tmp_path / out), *options)

        def rows(name):
            with (tmp_path / out / "tables" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
                return list(csv.DictReader(file))

        return tmp_path / out, rows

    return run
