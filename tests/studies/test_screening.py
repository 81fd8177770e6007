import io

import numpy as np
import pytest
from django.urls import reverse

from inference.audio import read_audio
from inference.errors import UserError
from studies.building.lifecycle import open_study
from studies.models import Question, Study
from studies.screening.overrides import override
from tests.factories import Visitor, make_study

pytestmark = pytest.mark.django_db


def screened(questions=(), design=None, **rules):
    study = make_study(state="built", **{"listeners": 1, "trials": 2, "steps": [""]} | (design or {}))
    Study.objects.filter(pk=study.pk).update(**rules)
    for fields in questions:
        Question.objects.create(study=study, **fields)
    open_study(study)
    return study


LANGUAGE = {"name": "language", "text": "First language?", "options": "English\nOther", "eligible": "English"}
AGE = {"name": "age", "text": "Age?", "kind": "number", "lowest": 18}


@pytest.mark.parametrize(
    ("answers", "stage"),
    [
        ({"language": "0", "age": "18"}, "sound_check"),
        ({"language": "1", "age": "40"}, "screened_out"),
        ({"language": "0", "age": "17.5"}, "screened_out"),
        ({"language": "2", "age": "40"}, "questionnaire"),
        ({"language": "0", "age": "nan"}, "questionnaire"),
        ({"language": "0"}, "questionnaire"),
    ],
)
def test_the_questionnaire_screens_and_cannot_be_skipped(answers, stage):
    study = screened([LANGUAGE, AGE])
    visitor = Visitor(study)
    visitor.send({"type": "stage", "stage": "questionnaire", "answers": answers, "skip": True})
    assert visitor.visit["stage"] == stage
    if stage == "screened_out":
        assert visitor.visit["completion_code"] is None
        assert Visitor(study).participant.slot == visitor.participant.slot


def intervals(visitor, url):
    audio = read_audio(io.BytesIO(visitor.get(url).content))
    return audio.samples.reshape(3, -1, 2)[:, audio.rate // 2 :].astype(float)


def hears_huggins(sounds):
    return int(np.argmax(np.abs(sounds[..., 0] - sounds[..., 1]).sum(axis=1)))


def quietest_on_headphones(sounds):
    return int(np.argmin((sounds**2).sum(axis=(1, 2))))


def quietest_on_a_loudspeaker(sounds):
    return int(np.argmin((sounds.sum(axis=2) ** 2).sum(axis=1)))


def attempt(visitor, ear):
    check = visitor.visit["headphones"]
    picks = [ear(intervals(visitor, url)) for url in check["urls"]]
    event = {"type": "stage", "stage": "headphones", "attempt": check["attempt"], "picks": picks}
    visitor.send(event, event)
    return visitor.visit["stage"]


def test_huggins_inverts_only_the_band_around_600_hz():
    visitor = Visitor(screened(headphone_check="huggins")).start()
    sounds = intervals(visitor, visitor.visit["headphones"]["urls"][0])
    target = sounds[hears_huggins(sounds)]
    difference = np.abs(np.fft.rfft(target[:, 0] - target[:, 1])) ** 2
    assert difference[560:641].sum() / difference.sum() > 0.99
    assert sum((sound[:, 0] == sound[:, 1]).all() for sound in sounds) == 2
    assert np.ptp(20 * np.log10(sounds.std(axis=1))) < 0.2


def test_huggins_allows_a_second_attempt_and_no_third():
    study = screened(headphone_check="huggins", design={"listeners": 2})
    recovers, fails = Visitor(study).start(), Visitor(study).start()
    assert [attempt(recovers, ear) for ear in (lambda _: 0, hears_huggins)] == ["headphones", "instructions"]
    assert [attempt(fails, lambda _: 0) for _ in range(2)] == ["headphones", "screened_out"]
    assert recovers.participant.headphone_scores == [2, 6]


@pytest.mark.parametrize(
    ("ear", "stage"), [(quietest_on_headphones, "instructions"), (quietest_on_a_loudspeaker, "screened_out")]
)
def test_the_antiphase_check_tells_headphones_from_a_loudspeaker(ear, stage):
    visitor = Visitor(screened(headphone_check="antiphase")).start()
    levels = 20 * np.log10(intervals(visitor, visitor.visit["headphones"]["urls"][0]).std(axis=(1, 2)))
    assert sorted(levels - levels.max()) == pytest.approx([-6, 0, 0], abs=0.01)
    assert attempt(visitor, ear) == stage


@pytest.mark.parametrize(
    ("rules", "fields", "reason"),
    [
        ({}, {"focus_lost": 3, "response_ms": 1}, ""),
        ({"max_focus_lost": 2}, {"focus_lost": 3}, ""),
        ({"max_focus_lost": 1}, {"focus_lost": 3}, "trials with the page left: more than 1"),
        ({"min_response_ms": 500}, {"response_ms": 500}, ""),
        ({"min_response_ms": 500}, {"response_ms": 499}, "median response time below 500 ms"),
        ({"min_clear_words": 50}, {}, ""),
        ({"min_clear_words": 51}, {}, "words correct in clear speech below 51 %"),
    ],
)
def test_rules_exclude_with_a_reason_refill_the_slot_and_still_pay(rules, fields, reason):
    study = screened(**rules)
    visitor = Visitor(study).start()
    for _ in range(2):
        visitor.answer({"text": "ran past the old"}, **fields)
    assert (visitor.participant.exclusion, visitor.participant.is_approved) == (reason, True)
    assert visitor.visit["completion_code"] == study.completion_code
    assert bool(Visitor(study).token) == bool(reason)


def test_one_rating_throughout_is_excluded():
    study = screened(min_rating_variance=0.1, design={"task": "acr", "trials": 10})
    assert Visitor(study).finish({"rating": 3}).participant.exclusion == "rating variance below 0.1"
    varied = Visitor(study).start()
    for rating in [3] * 8 + [4] * 2:
        varied.answer({"rating": rating})
    assert varied.participant.set_aside == ""


def test_payment_can_depend_on_hearing_every_clip_and_can_be_overridden(researcher):
    visitor = Visitor(screened(pay_only_attentive=True, max_unheard=0)).start()
    visitor.send({"type": "answer", "trial": 1, "answer": None})
    visitor.answer()
    participant = visitor.participant
    assert (participant.is_approved, participant.exclusion) == (False, "trials unheard: more than 0")
    override(participant, "pay", "their connection dropped", researcher)
    override(participant, "include", "one trial only", researcher)
    assert (visitor.participant.is_approved, visitor.participant.set_aside) == (True, "")
    assert participant.overrides.last().replaced == "trials unheard: more than 0"


def test_rules_and_questions_are_edited_in_the_admin_until_the_study_opens(client, researcher):
    study = make_study(state="built")
    study.owners.add(researcher)
    client.force_login(researcher)
    url = reverse("admin:studies_study_screening", args=[study.pk])
    form = {"max_unheard": 3, "questions-TOTAL_FORMS": 1, "questions-INITIAL_FORMS": 0}
    form |= {f"questions-0-{name}": value for name, value in (AGE | {"required": "on"}).items()}
    client.post(url, form)
    open_study(study)
    client.post(url, form | {"max_unheard": 9, "questions-TOTAL_FORMS": 0})
    study.refresh_from_db()
    assert (study.max_unheard, study.questions.get().lowest) == (3, 18)
    study.max_unheard = 9
    with pytest.raises(UserError, match="frozen"):
        study.save()


def test_a_clip_that_failed_to_load_costs_no_payment():
    visitor = Visitor(screened(pay_only_attentive=True)).start()
    visitor.send({"type": "answer", "trial": 1, "answer": None, "playback_failed": True})
    visitor.answer()
    assert visitor.participant.is_approved


@pytest.mark.parametrize(
    ("actions", "reason"),
    [(["exclude"], "by the researcher: why"), (["exclude", "include"], "median response time below 500 ms")],
)
def test_the_rules_still_apply_to_someone_put_back_during_the_visit(researcher, actions, reason):
    visitor = Visitor(screened(min_response_ms=500)).start()
    visitor.answer(response_ms=1)
    for action in actions:
        override(visitor.participant, action, "why", researcher)
    visitor.answer(response_ms=1)
    assert visitor.participant.exclusion == reason
