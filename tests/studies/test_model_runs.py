from collections import Counter
from dataclasses import replace

import pytest
from django.urls import reverse

from inference.adaptation import Plan
from inference.jobs import run_queued
from inference.models import Job
from studies.building.build import build_stimuli, build_transcripts
from studies.model_listeners.runs import start_adaptation
from studies.models import Item
from studies.response_table import adapted_rows, transcript_rows
from tests.factories import make_corpus, make_study
from tests.tiny_models import save_tiny_model

pytestmark = pytest.mark.django_db
PLAN = Plan(("c1",), ("self",), clear=0, degraded=3)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def study(tiny, researcher, client):
    study = make_study(corpus=make_corpus(8, seconds=0.9), trials=3, state="draft")
    study.items.filter(recording__name__gte="s03").update(role=Item.Role.ADAPTATION)
    study.recognisers = tiny
    study.save()
    study.owners.add(researcher)
    build_stimuli(study)
    client.force_login(researcher)
    return study


def post(client, study, **fields):
    form = {
        "model": study.recognisers,
        "conditions": "c1",
        "modes": ["self", "supervised"],
        "method": "replay",
    }
    form |= {"runs": 2, "clear": 1, "degraded": 3}
    return client.post(reverse("admin:studies_study_adapt", args=[study.pk]), form | fields)


def test_runs_start_after_an_estimate_and_reach_the_response_table(client, study):
    page = client.get(reverse("admin:studies_study_adapt", args=[study.pk]))
    assert (page.context["form"]["runs"].value(), page.context["form"]["degraded"].value()) == (5, 3)
    assert "takes about" in post(client, study).text
    assert not Job.objects.exists()
    post(client, study, start="")
    post(client, study, start="")
    run_queued()
    assert [(job.state, job.error, job.percent) for job in Job.objects.all()] == [("done", "", 100)]
    rows = list(adapted_rows(study))
    cells = Counter((row["adaptation"], row["feedback"], row["run"]) for row in rows)
    assert cells == {(*mode, run): 9 for mode in [("self", "no"), ("supervised", "yes")] for run in "12"}
    assert {row["item"] for row in rows} == {"s00", "s01", "s02"}
    assert "4 of 4 runs done" in client.get(study.get_absolute_url()).text


def test_before_any_update_the_model_hears_what_the_unadapted_one_heard(study, tiny):
    build_transcripts(study)
    start_adaptation(study, tiny, PLAN)
    run_queued()
    first = {row["item"]: row["response"] for row in adapted_rows(study) if row["position"] == 1}
    assert first == {row["item"]: row["response"] for row in transcript_rows(study)}


def test_a_report_takes_one_request_and_only_for_the_present_stimuli(study, tiny):
    start_adaptation(study, tiny, replace(PLAN, seeds=(1, 2)))
    newer = start_adaptation(study, tiny, replace(PLAN, seeds=(2, 3)))
    run_queued()
    assert Counter(row["run"] for row in adapted_rows(study)) == {"2": 9, "3": 9}
    newer.runs.filter(seed=3).delete()
    assert Counter(row["run"] for row in adapted_rows(study)) == {"1": 9, "2": 9}
    study.conditions.update(steps="reverse:ms=62")
    build_stimuli(study)
    assert list(adapted_rows(study)) == []


def test_too_few_spare_sentences_are_named_before_anything_starts(client, study):
    assert "needs 13 different sentences" in post(client, study, clear=10, start="").text
    assert not Job.objects.exists()


def test_runs_are_deleted_only_when_their_job_has_stopped(client, study, tiny):
    url = reverse(
        "admin:studies_study_delete_adaptation", args=[study.pk, start_adaptation(study, tiny, PLAN).pk]
    )
    client.post(url)
    assert study.adaptations.exists()
    Job.objects.get().cancel()
    client.post(url)
    assert not study.adaptations.exists()


def test_a_reader_cannot_start_runs(client, study, researcher):
    study.owners.clear()
    study.readers.add(researcher)
    assert post(client, study, start="").status_code == 403
