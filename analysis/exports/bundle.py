"""One anonymised zip from which `listenlab analyze` gives the same numbers."""

import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from analysis.exports.codebook import codebook
from analysis.inputs.files import BUNDLE_DESCRIPTION, BUNDLE_TABLE
from analysis.results import Results
from analysis.summaries.people import reason_kind
from inference.response_table import COLUMNS, SetAside
from inference.tabular import write_csv

_README = f"""\
Anonymised responses, made by Listenlab. To reproduce the report:

    listenlab analyze bundle.zip --out report

{BUNDLE_TABLE} has one row per trial, and codebook.csv explains its columns.
{BUNDLE_DESCRIPTION} has the analysis plan, the scoring rules and the provenance.

Listeners have new ids. Columns outside the codebook, and the details of why a listener was set aside,
are left out. Answers are exactly as typed: read them before you publish, in case one names a person.
"""


def write_bundle(path: Path, results: Results) -> None:
    columns = {name: cells for name, cells in results.table.columns.items() if name in COLUMNS}
    people = (results.trials["kind"] == "human").tolist()
    names = dict.fromkeys(name for name, person in zip(columns["listener"], people, strict=True) if person)
    new = {name: f"L{number:0{len(str(len(names)))}}" for number, name in enumerate(names, 1)}
    columns["listener"] = [
        new[name] if person else name for name, person in zip(columns["listener"], people, strict=True)
    ]
    if "run" in columns:  # other platforms keep a session id here
        columns["run"] = ["" if person else run for run, person in zip(columns["run"], people, strict=True)]
    if "set_aside" in columns:
        # Free text may name a person.
        kinds = map(reason_kind, columns["set_aside"])
        columns["set_aside"] = [kind if kind in ("", *SetAside) else "other" for kind in kinds]
    book = codebook({"responses": pd.DataFrame(columns=list(columns))})
    description = results.description.to_dict() | {"title": results.description.title or results.table.name}
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr("README.txt", _README)
        archive.writestr(BUNDLE_DESCRIPTION, json.dumps(description, ensure_ascii=False, indent=1))
        for name, header, rows in (
            (BUNDLE_TABLE, list(columns), zip(*columns.values(), strict=True)),
            ("codebook.csv", list(book.columns), book.itertuples(index=False)),
        ):
            with io.TextIOWrapper(archive.open(name, "w"), "utf-8", "replace", newline="") as file:
                write_csv(file, header, rows)
