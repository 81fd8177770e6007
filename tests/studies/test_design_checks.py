"""What a build refuses or warns of, and what a changed draft may no longer give out."""

import pytest

from inference.errors import UserError
from inference.models import Recording
from studies.building.build import build_stimuli
from studies.building.checks import design_errors
from studies.building.design import Design
from studies.building.warnings import design_warnings
from studies.models import Block, Condition
from studies.recruiting.links import sign_pass
from studies.response_table import response_rows
from tests.factories import Visitor, make_corpus, make_study, sentence

pytestmark = pytest.mark.django_db


def test_a_design_too_large_to_plan_is_refused_at_once():
    study = make_study(state="draft", listeners=10_000, groups=2)
    Block.objects.update(trials=51)
    assert design_errors(Design(study)) == [
        "Its listeners have 1,020,000 trials in all, and a study holds 1,000,000."
    ]


def test_too_many_stimuli_are_refused(monkeypatch):
    monkeypatch.setattr("studies.building.checks.MAX_STIMULI", 7)
    with pytest.raises(UserError, match="make 8 stimuli"):
        make_study(steps=("", "reverse"))


def test_a_text_that_a_listener_would_transcribe_twice_is_named():
    study = make_study(state="draft")
    assert design_warnings(Design(study)) == []
    Recording.objects.filter(name="s02").update(text=f"{sentence(0).upper()}!")
    (warning,) = design_warnings(Design(study))
    assert "share their text" in warning and warning.endswith("s00, s02.")
    Block.objects.update(task="acr", params={})
    assert design_warnings(Design(study)) == []


def test_ready_made_audio_that_says_something_else_is_named():
    study, system = make_study(state="draft"), make_corpus(4, "system")
    study.conditions.update(ready_made=system)
    system.recordings.filter(name="s00").update(text="")
    system.recordings.filter(name="s01").update(text="Another sentence")
    (warning,) = design_warnings(Design(study))
    assert "“system” has another text for s01." in warning


def test_a_speed_matched_to_another_systems_durations_is_no_single_number():
    study = make_study(state="draft", steps=("speed:rate=2", ""))
    study.conditions.filter(name="c2").update(same_duration_as=study.conditions.get(name="c1"))
    assert Condition.objects.get(name="c2").speed == 2
    study.conditions.filter(name="c1").update(ready_made=make_corpus(4, "system", seconds=0.2))
    assert Condition.objects.get(name="c2").speed is None


def test_a_drafts_answers_are_not_given_out_under_a_changed_design():
    study = make_study(state="built")
    Visitor(study, sign_pass(study, "simulated")).finish()
    assert len(list(response_rows(study, "simulated"))) == 4
    study.conditions.update(steps="speed:rate=2")
    with pytest.raises(UserError, match="has changed since it was built"):
        list(response_rows(study, "simulated"))
    build_stimuli(study)
    assert list(response_rows(study, "simulated")) == []
