"""Whatever is sent to either API, it answers with no server error."""

import json

import pytest
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.models import ApiToken
from studies.building.build import build_stimuli
from studies.building.lifecycle import open_study
from studies.models import Participant
from studies.recruiting.links import sign_pass
from tests.factories import Visitor, make_study
from tests.task_studies import SPEEDS, SYSTEMS, make_task_study

pytestmark = pytest.mark.django_db

awkward = st.sampled_from(
    ["", "\0", "a\0", "\ud800", "nan", "-1", "9" * 30, "²", "../x", "é" * 300, "a:b", "%"]
)
texts = awkward | st.text(max_size=5)
scalars = texts | st.sampled_from([None, True, 0, 1, 2, -1, 0.5, 2**31, 10**30, 1e300])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=6,
)
in_links = texts.filter(lambda text: text != "\ud800")


def spoilt(sound, others=values):
    """With one or two of its values replaced."""
    return st.dictionaries(st.sampled_from(sorted(sound)), others, max_size=2).map(lambda bad: sound | bad)


def for_any(strategy, examples=50):
    return lambda check: settings(max_examples=examples)(given(strategy)(check))()


@pytest.mark.parametrize("recruiter", ["prolific", "invitation"])
def test_any_link_and_any_arrival(client, recruiter):
    study = make_study(trials=1)
    study.recruiter = recruiter
    study.save()
    query = {"PROLIFIC_PID": "p", "SESSION_ID": "s", "invite": "i", "pass": ""}
    join = {"key": "k" * 22, "consent": True, "consent_digest": study.consent_digest, "entry_pass": ""}

    @for_any(st.tuples(spoilt(query, in_links), spoilt(join | {"query": query}), spoilt(query)), 30)
    def check(drawn):
        link, body, told = drawn
        assert client.get("/s/study/", link).status_code in (200, 404)
        for sent in (body, join | {"query": told}):
            assert client.post("/api/join/study", sent, "application/json").status_code in (
                200,
                400,
                403,
                409,
            )


def test_any_token_and_any_address_of_a_clip():
    visitor = Visitor(make_study(trials=1)).start()
    numbers = st.sampled_from([0, 1, 2, 10**30])

    @for_any(st.tuples(numbers, numbers, st.text(st.characters(max_codepoint=255), max_size=4)))
    def check(drawn):
        first, second, text = drawn
        for path in (f"audio/{first}/{text.encode().hex()}%00", f"headphones/{first}/{second}"):
            assert visitor.get(f"/api/visit/{path}").status_code == 404
        stranger = Client(headers={"Authorization": f"Visit {text}"})
        assert stranger.post("/api/visit/events", {"events": []}, "application/json").status_code == 401


@pytest.mark.parametrize("stage", ["questionnaire", "sound_check", "headphones"])
def test_any_report_of_a_stage(stage):
    study = make_study(trials=1, state="draft")
    study.headphone_check = "huggins"
    study.save()
    for kind in ("choice", "number", "text"):
        study.questions.create(name=kind, text="?", kind=kind, options="a\nb" if kind == "choice" else "")
    build_stimuli(study)
    open_study(study)
    visitor = Visitor(study)
    answers = {"choice": "0", "number": "1", "text": "t"}
    event = {"skip": False, "sample_rate": 48000, "attempt": 1, "picks": [0] * 6, "answers": answers}

    @for_any(spoilt(event) | spoilt(answers).map(lambda given: {"answers": given}), 30)
    def check(fields):
        Participant.objects.update(stage=stage, headphone_scores=[])
        assert visitor.send({"type": "stage", "stage": stage} | fields) in (["saved"], ["rejected"])


@pytest.mark.parametrize("task", ["acr", "ccr", "dcr", "ab", "mushra", "staircase"])
def test_any_answer_to_any_task(task):
    study = make_task_study(task, SPEEDS if task == "staircase" else SYSTEMS)
    visitor = Visitor(study, sign_pass(study, "preview")).start()
    visitor.listen()
    keys = st.sampled_from(["text", "not_caught", "rating", "ratings", "choice"])

    @for_any(st.dictionaries(keys, values, min_size=1), 25)
    def check(answer):
        visitor.participant.responses.all().delete()
        Participant.objects.update(answered=0, stage="trials", ended_at=None, finished_at=None)
        assert visitor.send({"type": "answer", "trial": 1, "answer": answer}) in (["saved"], ["rejected"])


def test_any_request_from_a_researcher(admin_user):
    make_study(trials=1)
    client = Client(headers={"Authorization": f"Bearer {ApiToken.issue(admin_user, 'test', True)}"})
    lists = ["studies", "corpora", "reports", "jobs", "corpora/1/recordings"]
    tables = ["studies/study/responses.csv", "studies/study/responses.jsonl"]
    query = {"page": "1", "page_size": "1", "study": "study", "pool": "real"}
    template = {"slug": "new", "template": "mos", "corpora": ["study-tones"], "language": "en"}
    posts = st.one_of(
        st.tuples(
            st.just("studies"), spoilt(template) | spoilt({"slug": "new", "yaml": "title: x"}) | values
        ),
        st.tuples(st.just("studies/study/report"), spoilt({"pool": "real"}) | values),
    )

    @for_any(st.tuples(st.sampled_from(lists + tables), spoilt(query, in_links), posts), 80)
    def check(drawn):
        listed, asked, (posted, body) = drawn
        assert client.get(f"/api/v1/{listed}", asked).status_code in (200, 400, 404)
        reply = client.post(f"/api/v1/{posted}", json.dumps(body), "application/json")
        assert reply.status_code in (201, 202, 400)
