import pytest

from studies.building.build import build_stimuli
from studies.building.checks import design_errors
from studies.building.design import Design
from studies.building.lifecycle import open_study
from studies.models import Block, Item
from studies.response_table import response_rows
from studies.screening.catch_trials import CatchResults, catch_results
from tests.factories import Visitor
from tests.task_studies import SPEEDS, coming_up, make_task_study

pytestmark = pytest.mark.django_db


def visit_with(study, trap, gold, ordinary):
    """`trap` and `gold` get the browser's trial and the names of the conditions played."""
    visitor = Visitor(study).start()
    while visitor.visit["trials"]:
        trial = coming_up(visitor)
        answer = {"trap": trap, "gold": gold, "": lambda *_: ordinary}[trial.block.catch]
        assert (
            visitor.answer(answer(visitor.visit["trials"][0], [c.name for c in trial.conditions])) == "saved"
        )
    return catch_results(visitor.participant)


def obey(trial, played):
    return trial["told"]


def test_a_trap_needs_the_exact_answer_and_gold_allows_one_step():
    study = make_task_study("acr", catch=[("trap", ["clean"], "2"), ("gold", ["hissy"], "1")])
    assert visit_with(study, obey, lambda *_: {"rating": 2}, {"rating": 4}) == CatchResults(1, 0, 1, 0)
    assert visit_with(study, *[lambda *_: {"rating": 3}] * 2, {"rating": 4}) == CatchResults(1, 1, 1, 1)
    rows = list(response_rows(study))
    assert [row["position"] for row in rows if row["block"] == "test"] == [1, 2, 1, 2]
    assert {row["set_aside"] for row in rows if row["block"] != "test"} == {
        f"catch trial: {kind}, {mark}" for kind in ("trap", "gold") for mark in ("passed", "failed")
    }


@pytest.mark.parametrize(
    ("task", "expected", "answers"),
    [
        ("ccr", "−3", [{"rating": -2}, {"rating": 3}]),
        ("ab", "clean", [{"choice": "first"}, {"choice": "second"}]),
    ],
)
def test_gold_follows_the_order_played_and_a_trap_does_not(task, expected, answers):
    pair = ["clean", "hissy"]
    study = make_task_study(task, listeners=12, catch=[("trap", pair, ""), ("gold", pair, expected)])
    orders = set()

    def gold(trial, played):
        orders.add(played[0])
        return answers[played.index("clean")]

    assert {visit_with(study, obey, gold, answers[0]) for _ in range(5)} == {CatchResults(1, 0, 1, 0)}
    assert orders == set(pair)
    wrong = visit_with(study, obey, lambda trial, played: answers[played.index("hissy")], answers[0])
    assert wrong.golds_failed == 1


def test_transcription_has_traps_and_gold_too():
    study = make_task_study("transcription", catch=[("trap", ["clean"], "27"), ("gold", ["clean"], "")])
    attentive = visit_with(
        study, lambda *_: {"text": "Twenty-seven"}, lambda *_: {"text": "the fox ran past"}, None
    )
    assert attentive == CatchResults(1, 0, 1, 0)
    assert visit_with(study, *[lambda *_: {"text": "the fox"}] * 2, None) == CatchResults(1, 1, 1, 1)


def test_gold_and_spoken_traps_look_like_any_other_trial():
    catch = [("trap", ["clean"], ""), ("gold", ["hissy"], "1")]
    study = make_task_study("acr", catch=catch, state="draft", params={"question": "Nice?", "plays": 2})
    Block.objects.exclude(catch="").update(instructions="Gold!", params={"plays": 9})
    Item.objects.filter(role="practice").update(role="trap", expected="5")
    Item.objects.filter(pk=Item.objects.first().pk).update(role="gold")
    Block.objects.filter(catch="").update(trials=1)
    build_stimuli(study)
    open_study(study)
    visitor = Visitor(study).start()
    assert visitor.visit["trials"][0]["section"]
    looks = [trial | {"number": 0, "clips": len(trial["clips"])} for trial in visitor.visit["trials"]]
    assert looks[0] | {"section": None} == looks[1] == looks[2]
    assert catch_results(visitor.finish({"rating": 5}).participant) == CatchResults(1, 0, 1, 1)


def test_a_catch_trial_that_did_not_play_counts_for_nothing():
    visitor = Visitor(make_task_study("acr", trials=1, catch=[("gold", ["hissy"], "1")])).start()
    visitor.answer({"rating": 3})
    visitor.send({"type": "answer", "trial": 2, "answer": {"rating": 5}, "playback_failed": True})
    assert catch_results(visitor.participant) == CatchResults(0, 0, 0, 0)


@pytest.mark.parametrize(
    ("task", "catch", "change", "message"),
    [
        ("acr", ("gold", ["hissy"], ""), {}, "the rating is required"),
        ("acr", ("trap", ["hissy"], "7"), {}, "at most 5"),
        ("ab", ("gold", ["clean", "hissy"], "muffled"), {}, "must be clean or hissy"),
        ("acr", ("gold", ["hissy"], "1"), {"number": 0}, "must follow an ordinary block"),
        ("dcr", ("gold", ["hissy"], "1"), {"task": "acr"}, "must follow an ordinary block"),
        ("staircase", ("gold", SPEEDS, ""), {}, "has none"),
    ],
)
def test_a_catch_block_that_cannot_be_marked_stops_the_build(task, catch, change, message):
    study = make_task_study(task, *[SPEEDS] * (task == "staircase"), catch=[catch], state="draft")
    Block.objects.exclude(catch="").update(**change | {"name": "check"})
    assert message in " ".join(design_errors(Design(study)))
