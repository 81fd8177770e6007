"""The comparing and adaptive tasks, from simulated listeners of known truth to the report."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest

from analysis.exports.codebook import codebook
from analysis.jobs import study_results
from analysis.report.publish import write_report
from analysis.results import Results
from analysis.study.question import design_question
from analysis.tasks.bradley_terry import strengths
from analysis.tasks.mushra import MISSED_ANCHOR, MISSED_REFERENCE, hinges
from inference.response_table import from_rows
from studies.api.trial_state import trial_state
from studies.recruiting.links import sign_pass
from studies.simulation import truth
from studies.simulation.listener import Listener
from studies.tasks import TASKS
from studies.visits.visit import Visit
from tests.factories import Visitor
from tests.task_studies import SPEEDS, make_task_study

SYSTEMS = {"clean": "", "muffled": "lowpass:hz=2500", "hissy": "noise:snr=0"}
CONDITIONS = {
    name: {"name": name, "steps": steps, "speed": 1, "role": "" if steps else "reference"}
    for name, steps in SYSTEMS.items()
}
CLEAN, MUFFLED, HISSY = CONDITIONS.values()


def simulate(study, listeners):
    for number in range(listeners):
        visitor, listener = Visitor(study, sign_pass(study, "simulated")).start(), Listener(0, number)
        while visitor.visit["trials"]:
            trial = visitor.visit["trials"][0]
            plays = [{"type": "play", "clip": clip, "event": "ended"} for clip in range(len(trial["clips"]))]
            answer = {
                "type": "answer",
                "answer": TASKS[trial["task"]].simulate(listener, trial | trial["truth"]),
            }
            visitor.send(*(event | {"trial": trial["number"]} for event in [*plays, answer]))
    return study_results(study, "simulated")


def read_report(results, folder):
    write_report(results, folder)
    assert all(codebook(results.tables)["meaning"])
    return (folder / "report.html").read_text()


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("task", "gold", "condition", "true_mean", "sentence"),
    [
        ("ccr", "0", "hissy", truth.mean_comparison_score(HISSY, CLEAN, 0), "Worse than clean"),
        ("dcr", "5", "hissy", truth.mean_degradation_score(HISSY, CLEAN, 0), "mean degradation score"),
        (
            "ab",
            "clean",
            "hissy over clean",
            truth.percent_preferred(HISSY, CLEAN, 0),
            "preferred clean to hissy",
        ),
        ("mushra", None, "hissy", truth.mean_grade(HISSY, 0), "hidden reference below 90"),
    ],
)
def test_the_report_recovers_the_truth_without_the_catch_trials(
    tmp_path, task, gold, condition, true_mean, sentence
):
    pair = ["clean", "hissy"]
    catch = [("trap", pair, ""), ("gold", pair if task == "ab" else pair[:1], gold)] if gold else []
    results = simulate(make_task_study(task, SYSTEMS, trials=9, listeners=9, catch=catch), 9)
    row = results.tables["conditions"].set_index("condition").loc[condition]
    assert row["ci_low"] < true_mean < row["ci_high"]
    assert row["listeners"] == 9
    assert set(results.analysed["block"]) == {"test"}
    assert len(results.tables["set-aside"]) == 9 * len(catch)
    assert sentence in read_report(results, tmp_path)


@pytest.mark.django_db
def test_the_report_gives_the_thresholds_that_the_listeners_were_shown(tmp_path):
    study = make_task_study("staircase", SPEEDS, trials=12)
    results = simulate(study, 4)
    thresholds = results.tables["thresholds"]
    assert list(thresholds["n"]) == [8] * 4
    assert list(thresholds["threshold"]) == pytest.approx([2.6] * 4, abs=0.5)
    shown = [
        trial_state(Visit.with_token(participant.token))["results"][0]["speed"]
        for participant in study.participants.all()
    ]
    assert shown == pytest.approx(list(thresholds["threshold"]), abs=0.006)
    assert "the 4 thresholds ran from" in read_report(results, tmp_path)


def mushra(low_references=(), high_anchors=()):
    """Eight listeners and 20 items. The arguments hold the (listener, item) that go wrong."""
    rows = []
    for cell in np.ndindex(8, 20):
        grades = {
            "reference": 89 if cell in low_references else 90,
            "Mid anchor": 91 if cell in high_anchors else 90,
            "": 40 + cell[1],
        }
        rows += [
            {
                "listener": cell[0],
                "item": cell[1],
                "condition": role or "x",
                "role": role,
                "rating": grade,
                "task": "mushra",
            }
            for role, grade in grades.items()
        ]
    aside = Results(from_rows(rows)).tables["set-aside"]
    assert len(aside) == 60 * aside["listener"].nunique()
    return dict(zip(aside["listener"], aside["reason"], strict=True))


def cells(listeners, items):
    return {(listener, item) for listener in listeners for item in range(items)}


def test_post_screening_excludes_just_past_each_limit():
    assert mushra(cells([0], 3), cells([1], 3)) == {}
    assert mushra(cells([0], 4), cells([1, 2], 4)) == {
        "0": f"excluded: {MISSED_REFERENCE}",
        "1": f"excluded: {MISSED_ANCHOR}",
        "2": f"excluded: {MISSED_ANCHOR}",
    }


def test_an_item_whose_anchor_over_a_quarter_of_listeners_miss_excludes_no_one():
    assert mushra(high_anchors=cells([1, 2, 3], 4)) == {}
    assert list(mushra(high_anchors=cells([1, 2, 3], 4) | cells([1], 8))) == ["1"]


def test_quartiles_are_the_medians_of_each_half():
    assert hinges(np.array([9, 1, 5, 3, 7])) == (3, 5, 7)
    assert hinges(np.array([1, 2, 4, 8, 16, 32])) == (2, 6, 16)


def test_bradley_terry_recovers_exact_strengths():
    true = np.array([3.0, 0.5, -1, -2.5])
    assert strengths(100 * expit(true[:, None] - true) * (1 - np.eye(4))) == pytest.approx(true)


def test_the_order_of_rows_does_not_change_the_preference_scale():
    rng = np.random.default_rng(0)
    rows = [
        {"listener": who, "item": what, "condition": f"{a} over {b}", "versus": b, "task": "ab"}
        | {"rating": rng.choice([0, 100])}
        for who, what in np.ndindex(6, 5)
        for a, b in ("ab", "bc", "ac")
    ]
    first, second = (Results(from_rows(order)).tables["preference-scale"] for order in (rows, rows[::-1]))
    assert first["ci_low"].tolist() == pytest.approx(second["ci_low"].tolist())


@pytest.mark.django_db
@pytest.mark.parametrize(("task", "trials"), [("mushra", 6), ("ccr", 3)])
def test_the_planner_counts_the_trials_that_hold_each_condition(task, trials):
    assert design_question(make_task_study(task, SYSTEMS, trials=6))["trials"] == trials


def test_a_unanimous_preference_has_an_exact_interval_and_test():
    rows = [
        {
            "listener": listener,
            "item": item,
            "condition": "a over b",
            "versus": "b",
            "rating": 100,
            "task": "ab",
        }
        for listener, item in np.ndindex(12, 8)
    ]
    row, exact = Results(from_rows(rows)).tables["versus"].iloc[0], binomtest(8, 8)
    assert row["p"] == pytest.approx(exact.pvalue)
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((100 * exact.proportion_ci().low, 100))


@pytest.mark.parametrize("task", ["ab", "mushra", "staircase"])
def test_a_single_answer_from_another_platform_still_gives_a_report(tmp_path, task):
    rating = {"ab": 100}.get(task, 2)
    results = Results(
        from_rows([{"listener": 1, "item": 1, "condition": "a", "rating": rating, "task": task}])
    )
    assert "one listener gives no interval" in read_report(results, tmp_path)
    assert results.tables["conditions"][["ci_low", "ci_high"]].isna().all(axis=None)
