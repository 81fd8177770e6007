import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inference.audio import read_audio
from inference.stored.storage import AtomicFileStorage
from studies.building.lifecycle import close_study
from studies.models import Participant, Play, Response
from studies.recruiting.links import sign_pass
from tests.factories import Visitor, make_study

pytestmark = pytest.mark.django_db


def test_an_answer_sent_twice_is_saved_once():
    visitor = Visitor(make_study()).start()
    visitor.listen()
    answer = {"type": "answer", "trial": 1, "answer": {"text": "one"}, "key": "same-key"}
    second_tab = answer | {"answer": {"text": "two"}, "key": "other-key"}
    assert visitor.send(answer, answer, second_tab) == ["saved", "saved", "superseded"]
    assert Response.objects.get().answer["text"] == "one"
    assert visitor.visit["trials"][0]["number"] == 2


def test_a_play_sent_twice_is_logged_once():
    visitor = Visitor(make_study()).start()
    play = {"type": "play", "trial": 1, "event": "started", "key": "same-key"}
    assert visitor.send(play, play) == ["saved", "saved"]
    assert Play.objects.count() == 1


def test_joining_twice_with_one_key_takes_one_slot_even_the_last():
    study = make_study(listeners=1)
    first, again = (Visitor(study, key="k" * 22) for _ in range(2))
    assert first.token == again.token
    assert Participant.objects.count() == 1


def test_trials_cannot_be_skipped_and_a_bad_event_holds_up_no_other():
    visitor = Visitor(make_study()).start()
    visitor.listen()
    answer = {"type": "answer", "trial": 1, "answer": {"text": "one"}}
    assert visitor.send(answer | {"trial": 2}, {"type": "?"}, answer) == ["rejected", "rejected", "saved"]


@pytest.mark.parametrize(
    ("events", "fields", "status"),
    [
        (["started"], {"answer": {"text": "typed"}}, "interrupted"),
        ([], {"answer": None, "playback_failed": True}, "playback_failed"),
        (["started", "ended"], {"answer": {"not_caught": True}}, "not_caught"),
        (["started", "ended"], {"answer": {"text": "nul\x00 \ud800"}, "response_ms": -5}, "answered"),
    ],
)
def test_the_status_follows_what_was_heard(events, fields, status):
    visitor = Visitor(make_study()).start()
    visitor.listen(events)
    assert visitor.send({"type": "answer", "trial": 1, **fields}) == ["saved"]
    assert Response.objects.get().status == status


def test_nothing_gives_the_trial_away_before_the_answer(client):
    visitor = Visitor(make_study(feedback=True)).start()
    visitor.listen()
    told = json.dumps(visitor.visit) + client.get("/s/study/").text
    for secret in ("ran past", "reverse", '"c1"', "s00", ".wav", visitor.participant.study.completion_code):
        assert secret not in told
    visitor.answer()
    assert visitor.visit["feedback"]["text"] == Response.objects.get().item.text
    assert [visitor.get(clip["url"]).status_code for clip in visitor.visit["feedback"]["clips"]] == [200] * 3


def test_audio_is_for_its_own_listener_and_until_it_is_played(client):
    study = make_study(groups=2)
    visitor, same_sentence = Visitor(study).start(), Visitor(study).start()
    url = visitor.visit["trials"][0]["clips"][0]["url"]
    assert read_audio(io.BytesIO(visitor.get(url).content)).rms == pytest.approx(10 ** (-26 / 20), rel=0.001)
    assert (
        same_sentence.get(same_sentence.visit["trials"][0]["clips"][0]["url"]).content
        == visitor.get(url).content
    )
    assert same_sentence.get(url).status_code == 404
    assert client.get(url).status_code == 401
    visitor.listen(["started"])
    assert visitor.get(url).status_code == 404


def test_a_closed_study_turns_newcomers_away_and_lets_others_finish():
    study = make_study()
    under_way = Visitor(study)
    close_study(study)
    assert Visitor(study).joined.json() == {"refusal": "closed"}
    assert under_way.finish().visit["completion_code"] == study.completion_code


def test_other_pools_need_a_signed_pass_and_take_no_real_slot():
    study, other = make_study(listeners=1), make_study("other", state="built")
    previews = [Visitor(study, sign_pass(study, "preview")).finish() for _ in range(3)]
    assert [preview.participant.set_aside for preview in previews] == [""] * 3
    assert Visitor(study, sign_pass(other, "preview")).joined.status_code == 403
    assert Visitor(study).participant.pool == "real"
    assert Visitor(other).joined.json() == {"refusal": "not_open"}
    assert Visitor(other, sign_pass(other, "preview")).token


scalars = st.none() | st.booleans() | st.integers() | st.integers(0, 3) | st.text(max_size=5)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["text", "rating"]), inner),
    max_leaves=4,
)
fields = st.sampled_from(["trial", "clip", "event", "answer", "stage", "response_ms", "focus_lost", "key"])


def test_no_event_causes_a_server_error():
    visitor = Visitor(make_study()).start()

    @given(st.sampled_from(["answer", "play", "stage", "feedback_done"]), st.dictionaries(fields, values))
    @settings(max_examples=80, suppress_health_check=list(HealthCheck))
    def check(kind, overrides):
        event = {"type": kind, "trial": 1, "event": "ended", "answer": {"text": ""}} | overrides
        assert visitor.send(event)[0] in ("saved", "superseded", "rejected")

    check()


def test_a_failing_storage_asks_the_browser_to_wait(monkeypatch):
    visitor = Visitor(make_study()).start()
    monkeypatch.setattr(AtomicFileStorage, "path", lambda self, name: "/")
    assert visitor.get(visitor.visit["trials"][0]["clips"][0]["url"]).status_code == 503
