"""`listenlab analyze`, from a file to the report's folder."""

import json
import re
import shutil
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from django.core.management import CommandError, call_command

from analysis.exports.latex import latex_table
from analysis.report.parts import Table
from inference.errors import UserError
from inference.response_table import read_responses, write_responses
from tests.analysis.simulated import adaptation_study

AWKWARD = ["=1+1", "<b>bold</b>", "NA", "null", '+a, "b"\nc', "Grüße 你好", "'=x", "007", "$x^2$ 100% \\ & _"]
CONDITION = "<i>难</i> $a_b$ =1"


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    rows = adaptation_study(per_group=5, conditions={CONDITION: (55, 60, 4)})
    for row, text in zip(rows, AWKWARD, strict=False):
        row |= {"response": text, "email": "someone@example.org"}
    for row in rows[30:60]:
        row["set_aside"] = "excluded: phoned us"
    write_responses(folder / "table.csv", rows)
    (folder / "plan.yaml").write_text("plan: {margin: 5, seed: 7}\nrules: {spellings: [[the, a]]}")
    call_command(
        "analyze", folder / "table.csv", "--out", folder / "out", "--description", folder / "plan.yaml"
    )
    return folder / "out"


def test_every_figure_comes_in_three_formats(published):
    for name in ("conditions", "feedback", "correlation"):
        for suffix, start in (("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")):
            assert (published / "figures" / f"{name}.{suffix}").read_bytes().startswith(start)
    assert "Simulated listeners" in (published / "figures/feedback.svg").read_text()


def test_text_stays_text_in_every_export(published):
    assert read_responses(published / "tables/trials.csv").columns["response"][: len(AWKWARD)] == AWKWARD
    assert ",=1+1" not in (published / "tables/trials.csv").read_text("utf-8-sig")
    header, *rows = openpyxl.load_workbook(published / "tables.xlsx")["trials"].iter_rows(
        max_row=len(AWKWARD) + 1
    )
    names = [cell.value for cell in header]
    assert [(row[names.index("response")].value, row[names.index("response")].data_type) for row in rows] == [
        (text, "s") for text in AWKWARD
    ]
    assert [row[names.index("position")].value for row in rows[:3]] == [1, 2, 3]
    assert r"$<$i$>$难$<$/i$>$ \$a\_b\$ =1" in (published / "latex/conditions.tex").read_text()


def test_the_page_needs_nothing_else_shows_markup_as_text_and_fits_a_phone(published, page):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((published / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert complaints == []
    assert CONDITION in page.inner_text("#findings")
    assert "<b>bold</b>" in page.text_content("main")
    assert page.locator("i, q b").count() == 0
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_bundle_is_anonymous_and_gives_the_same_numbers(published, run_analyze):
    with ZipFile(published / "bundle.zip") as bundle:
        text = "".join(bundle.read(name).decode() for name in bundle.namelist())
    assert not any(secret in text for secret in ("p0001", "example.org", "phoned"))
    again, _ = run_analyze(published / "bundle.zip")
    for name in (
        "conditions",
        "curves",
        "tests",
        "correlations",
        "sensitivity",
        "positions",
        "agreement",
        "items",
    ):
        assert (again / "tables" / f"{name}.csv").read_bytes() == (
            published / "tables" / f"{name}.csv"
        ).read_bytes()


def test_a_second_report_replaces_the_first_and_nothing_else(published, run_analyze, tmp_path):
    shutil.copytree(published, tmp_path / "out")
    (tmp_path / "out/tables/mine.csv").write_text("mine")
    rows = [
        {"Worker": who, "System": "x", "item": "s", "Score": score} for who, score in (("007", 2), ("7", 5))
    ]
    (tmp_path / "theirs.json").write_text(json.dumps(rows))
    mapping = ["--column", "listener=worker", "--column", "condition=System", "--column", "rating=Score"]
    out, table = run_analyze(tmp_path / "theirs.json", *mapping)
    assert [(row["mean"], row["listeners"]) for row in table("conditions")] == [("3.5", "2")]
    assert not (out / "tables/curves.csv").exists()
    assert (out / "tables/mine.csv").read_text() == "mine"
    with pytest.raises(CommandError, match="could overwrite"):
        run_analyze(out / "tables/trials.csv")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("rater,condition,item,rating\na,c,s,3", [], "t.csv: no column listener.*--column listener=rater"),
        ("listener,condition,item\na,c,s", [], "t.csv: no outcome"),
        ("listener,condition,item,rating\na,c,s,3\na,c,t,good", [], "t.csv, row 3: rating is 'good'"),
        ("listener,condition,item,accuracy\na,c,s,130", [], "row 2: accuracy .* between 0 and 100"),
        ("listener,condition,item,accuracy\na,c,s,0.8", [], "proportions or percentages"),
        ("listener,condition,item,rating,position\na,c,s,3,0", [], "row 2: position .* counts from 1"),
        ("listener,condition,item,rating,kind\na,c,s,3,robot", [], "row 2: kind .* human, model"),
        ("listener,condition,item,rating\n,c,s,3", [], "row 2: listener is empty"),
        ("listener,condition,item,rating\na,c,s,3", ["--column", "rating=mos"], "no column 'mos'"),
        ("listener,condition,item,rating\na,c,s,3", ["--contrast", "c", "d"], "no condition is called 'd'"),
        ("listener,condition,item,rating\na,c,s,3", ["--margin", "-1"], "margin must be a number above 0"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(text, options, message, run_analyze, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(CommandError, match=message) as error:
        run_analyze(tmp_path / "t.csv", *options)
    assert "\n" not in str(error.value)
    assert not (tmp_path / "out").exists()


def test_a_table_as_a_european_spreadsheet_saves_it(tmp_path):
    text = "Pilot\n\nListener;Condition;Item;Accuracy;Feedback\n 007 ;Gerät;s;85,5 %;TRUE\n7;Gerät;s;NA;No\n"
    (tmp_path / "t.csv").write_text(text, "cp1252")
    columns = read_responses(tmp_path / "t.csv").columns
    assert list(columns.values()) == [["007", "7"], ["Gerät"] * 2, ["s"] * 2, [85.5, None], ["yes", "no"]]


def test_proportions_are_percentages_also_beside_typed_answers(tmp_path):
    (tmp_path / "t.csv").write_text(
        "listener,condition,item,reference,response,accuracy\na,c,s,hi,hi,\nb,c,s,,,0.8"
    )
    assert read_responses(tmp_path / "t.csv", accuracy_out_of=1).columns["accuracy"] == [None, 80]
    with pytest.raises(UserError, match="proportions or percentages"):
        read_responses(tmp_path / "t.csv")


def test_a_wide_latex_table_shares_out_the_line_and_keeps_its_intervals_whole():
    rows = [{"Who": "facebook/wav2vec2-base-960h " * 4, "Gain": "1.0 [−2.5, 4.5]"}]
    latex = latex_table(Table.of("Gains.", rows, "gains"))
    assert sum(map(float, re.findall(r"dimexpr([0-9.]+)", latex))) == pytest.approx(0.999, abs=0.001)
    assert r"facebook/\allowbreak{}wav2vec2" in latex
    assert "1.0 {[}$-$2.5,~4.5{]}" in latex


def test_real_ratings_get_intervals_about_twice_as_wide_as_the_naive_ones(shared_data, run_analyze):
    _, table = run_analyze(shared_data / "ratings/vcc2020-quality.csv", "--contrast", "ref", "team10_intra")
    rows = table("conditions")
    assert len(rows) == 62
    widths = [
        (float(row["ci_high"]) - float(row["mean"])) / (1.96 * float(row["sd"]) / 430**0.5) for row in rows
    ]
    assert 1.8 < np.median(widths) < 2.2
