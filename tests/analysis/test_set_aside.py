"""Who counts as what, and what may leave with an export."""

from zipfile import ZipFile

import pytest

from analysis.exports.bundle import write_bundle
from analysis.inputs.description import Description
from analysis.jobs import study_results
from analysis.models import Scoring
from analysis.results import Results
from inference.response_table import from_rows
from tests.factories import Visitor, make_study


def results_of(reasons):
    rows = [
        {
            "listener": f"p{n}",
            "condition": "c",
            "item": item,
            "rating": 1 + (n + len(item)) % 5,
            "set_aside": reason,
        }
        for n, reason in enumerate(reasons)
        for item in ("a", "bb")
    ]
    return Results(from_rows(rows, "table"), Description())


def test_reasons_count_as_people_write_them_and_free_text_stays_out_of_the_bundle(tmp_path):
    results = results_of(
        ["NA", "FALSE", "", "Excluded (failed check)", "unfinished - timed out", "twin of A3KX9"]
    )
    counts = results.tables["participation"].iloc[0]
    assert counts[["analysed", "excluded", "unfinished", "other"]].tolist() == [3, 1, 1, 1]
    write_bundle(tmp_path / "bundle.zip", results)
    with ZipFile(tmp_path / "bundle.zip") as bundle:
        assert not any(b"a3kx9" in bundle.read(name).lower() for name in bundle.namelist())


@pytest.mark.django_db
def test_someone_under_way_has_not_dropped_out():
    study = make_study()
    Visitor(study).finish()
    Visitor(study).start().answer()
    Visitor(study).send({"type": "leave"})
    counts = study_results(study, "real").tables["participation"].iloc[0]
    assert counts[["started", "under_way", "unfinished", "drop_out_pct"]].tolist() == [3, 1, 1, 50]


@pytest.mark.django_db
def test_withdrawal_clears_the_proposed_typos():
    study = make_study()
    visitor = Visitor(study).finish()
    Scoring.objects.create(study=study, proposals=[{"response": "the cat"}])
    visitor.send({"type": "withdraw"})
    assert Scoring.of(study).proposals == []
