"""Thin data give a plain statement of what cannot be said."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.report.publish import write_report
from tests.analysis.simulated import adaptation_study

ROWS = adaptation_study(per_group=3, conditions={"hard": (55, 60, 4)})
NOT_A_NUMBER = re.compile(r"\b(nan|inf|None)\b|– (points|%)|= –|to –")
CASES = {
    "no data": ([], "no answers to analyse yet"),
    "all set aside": ([row | {"set_aside": "unfinished"} for row in ROWS], "were set aside"),
    "one answer": (ROWS[:1], "one listener gives no interval"),
    "one listener": (ROWS[:30], "cannot be judged, because one listener gives no interval"),
    "perfect": ([row | {"response": row["reference"]} for row in ROWS], "because the scores do not vary"),
    "nothing caught": ([row | {"response": ""} for row in ROWS], "because the scores do not vary"),
    "empty group": (ROWS[:90], "No one is analysed in hard, feedback yes"),
    "unfinished square": (ROWS, "not fully balanced"),
    "models only": ([row for row in ROWS if "model" in row], "no answers from people"),
}


@pytest.mark.parametrize("case", CASES)
def test_thin_data(case, analyse, prose, tmp_path):
    rows, sentence = CASES[case]
    groups = {"hard, feedback yes": {"slots": 30}} if case == "empty group" else {}
    results = analyse(rows, groups=groups, plan={"margin": 5})
    text = prose(results)
    assert sentence in text
    assert not NOT_A_NUMBER.search(text)
    assert "no difference" not in text
    if case in ("no data", "one listener", "perfect"):
        assert "95 % CI" not in text
        write_report(results, tmp_path)
        for table in (tmp_path / "tables").glob("*.csv"):
            assert not NOT_A_NUMBER.search(table.read_text("utf-8-sig"))


def test_conditions_that_differ_only_in_case_are_pointed_out(analyse, prose):
    rows = [{"listener": "a", "condition": name, "item": "s", "rating": 3} for name in ("Clear", "clear")]
    assert "“Clear” and “clear” were analysed apart" in prose(analyse(rows))


TRIAL = st.fixed_dictionaries(
    {
        "listener": st.sampled_from("abc"),
        "condition": st.sampled_from(["1x", "2x", "3x", "4x"]),
        "item": st.sampled_from("stu"),
        "accuracy": st.sampled_from([0, 50, 100, 100, None]),
        "position": st.integers(1, 5),
    },
    optional={
        "feedback": st.just("yes"),
        "kind": st.just("model"),
        "adaptation": st.sampled_from(["self", "supervised"]),
        "group": st.just("g"),
        "set_aside": st.sampled_from(["excluded", "practice"]),
    },
)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(TRIAL, min_size=4, max_size=60))
def test_any_ragged_table_gives_a_report(rows, analyse, prose):
    results = analyse(rows)
    assert len(results.tables["trials"]) + len(results.tables["set-aside"]) == len(rows)
    assert not NOT_A_NUMBER.search(prose(results))
