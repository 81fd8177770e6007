import json
import re

import pytest

from studies.building.checks import design_errors
from studies.building.design import Design
from studies.models import Condition, Response
from studies.response_table import response_rows
from tests.factories import Visitor
from tests.task_studies import SPEEDS, coming_up, make_task_study

pytestmark = pytest.mark.django_db


def names(visitor):
    return [condition.name for condition in coming_up(visitor).conditions]


def take(study, answer_to, listeners=1):
    for _ in range(listeners):
        visitor = Visitor(study).start()
        while visitor.visit["trials"]:
            assert visitor.answer(answer_to(names(visitor))) == "saved"
    return list(response_rows(study))


def test_ccr_corrects_the_sign_and_plays_each_order_equally_often():
    study = make_task_study("ccr")
    rows = take(study, lambda played: {"rating": -2 if played[0] == "clean" else 2}, listeners=4)
    assert {(row["rating"], row["versus"]) for row in rows} == {(-2, "clean")}
    assert len({(row["condition"], row["item"], row["played"]) for row in rows}) == len(rows) == 8


def test_dcr_always_plays_the_reference_first():
    rows = take(make_task_study("dcr"), lambda played: {"rating": 4 if played[0] == "clean" else 1}, 2)
    assert {(row["condition"], row["rating"]) for row in rows} == {("muffled", 4), ("hissy", 4)}


def test_a_preference_is_credited_to_the_condition_whichever_played_first():
    def prefer_muffled(played):
        return {"choice": ("first", "second")[played.index("muffled")] if "muffled" in played else "neither"}

    rows = take(make_task_study("ab", trials=3, listeners=6, params={"ties": True}), prefer_muffled, 4)
    assert {(row["condition"], row["rating"]) for row in rows} == {
        ("muffled over clean", 100),
        ("hissy over muffled", 0),
        ("hissy over clean", 50),
    }
    assert {row["played"] for row in rows} == {1, 2}


def test_mushra_gives_each_hidden_sound_its_own_row():
    grades = {"clean": 100, "muffled": 0, "hissy": 37}
    rows = take(make_task_study("mushra"), lambda played: {"ratings": [grades[n] for n in played[1:]]}, 3)
    assert {(row["condition"], row["role"], row["rating"]) for row in rows} == {
        ("clean", "reference", 100),
        ("muffled", "", 0),
        ("hissy", "", 37),
    }
    assert {row["played"] for row in rows if row["role"]} == {1, 2, 3}


@pytest.mark.parametrize(
    ("task", "answers"),
    [
        ("ccr", [{"rating": 4}, {"rating": 1.5}, {"rating": True}, {"choice": "first"}]),
        ("ab", [{"choice": "neither"}, {"choice": ["first"]}]),
        (
            "mushra",
            [{"ratings": [1, 2]}, {"ratings": [1, 2, 101]}, {"ratings": [1, 2, None]}, {"ratings": "123"}],
        ),
    ],
)
def test_an_answer_off_the_scale_is_refused(task, answers):
    visitor = Visitor(make_task_study(task)).start()
    assert {visitor.answer(answer) for answer in answers} == {"rejected"}
    assert not Response.objects.exists()


@pytest.mark.parametrize("task", ["ccr", "ab", "mushra"])
def test_a_trial_with_a_clip_unheard_is_missing(task):
    study = make_task_study(task)
    visitor = Visitor(study).start()
    answer = {"rating": 1, "choice": "first", "ratings": [1, 2, 3]}
    visitor.send(
        {"type": "play", "trial": 1, "event": "ended"}, {"type": "answer", "trial": 1, "answer": answer}
    )
    visitor.send({"type": "answer", "trial": 2, "answer": None})
    assert {row["status"] for row in response_rows(study)} == {"interrupted"}


def test_the_hidden_reference_has_a_name_of_its_own_and_nothing_names_a_condition():
    visitor = Visitor(make_task_study("mushra")).start()
    urls = [clip["url"] for trial in visitor.visit["trials"] for clip in trial["clips"]]
    assert len(set(urls)) == 8
    assert not re.search("clean|muffled|hissy|reference|s0[0-9]", json.dumps(visitor.visit))


def test_a_staircase_follows_the_answers_and_fetches_nothing_ahead():
    study = make_task_study("staircase", SPEEDS, trials=9)
    visitor = Visitor(study).start()
    assert visitor.visit["trials"][0]["params"] == {"plays": 1, "countdown": 3}
    while visitor.visit["trials"]:
        assert len(visitor.visit["trials"]) == 1
        assert visitor.visit["results"] == []
        trial = coming_up(visitor)
        speed = trial.conditions[0].speed
        sound = visitor.get(visitor.visit["trials"][0]["clips"][0]["url"]).content
        assert len(sound) == pytest.approx(44 + 2 * 2400 / speed, abs=8)
        if trial.number == 2:
            visitor.send({"type": "answer", "trial": 2, "answer": None})
        else:
            visitor.answer({"text": trial.item.text if speed < 2.75 else "no idea"})
    rows = list(response_rows(study))
    speeds = [row["rating"] for row in rows]
    assert speeds[:4] == [1, 1.5, 1.5, 2]
    assert set(speeds[4:]) == {2.5, 3}
    assert [row["set_aside"] for row in rows] == ["staircase approach"] * 3 + [""] * 6
    result = {"task": "staircase", "speed": round(sum(speeds[3:]) / 6, 2), "target": 50, "beyond": None}
    assert visitor.visit["results"] == [result]


def test_a_listener_beyond_the_ladder_is_told_so():
    visitor = Visitor(make_task_study("staircase", SPEEDS, trials=3)).finish({"text": "no idea"})
    assert [(result["speed"], result["beyond"]) for result in visitor.visit["results"]] == [(1, "slower")]


def test_a_staircase_in_noise_starts_at_the_best_snr_and_shows_no_result():
    study = make_task_study("staircase", {f"n{snr}": f"noise:snr={snr}" for snr in (0, -4, 8, 4, -8)})
    visitor = Visitor(study).start()
    while visitor.visit["trials"]:
        visitor.answer({"text": coming_up(visitor).item.text})
    assert [(row["scale"], row["rating"]) for row in response_rows(study)] == [
        ("snr at 50 %", 8),
        ("snr at 50 %", 4),
    ]
    assert visitor.visit["results"] == []


@pytest.mark.parametrize(
    ("task", "conditions", "message"),
    [
        ("ccr", {"a": "", "b": "reverse"}, "needs one condition whose role is “reference”, and has 0"),
        ("mushra", {f"c{n}": "" for n in range(13)}, "MUSHRA takes 12"),
        ("ab", {"a": ""}, "too few conditions"),
        ("staircase", SPEEDS | {"twin": "pvoc:rate=2"}, "each at another speed"),
        ("staircase", SPEEDS | {"typo": "sped:rate=2"}, "Condition “typo”"),
    ],
)
def test_conditions_that_do_not_suit_the_task_are_named(task, conditions, message):
    study = make_task_study(task, conditions, state="draft")
    Condition.objects.update(role="")
    assert message in " ".join(design_errors(Design(study)))
