"""Requests that share a commit, through the handler that the server uses."""

import json
import secrets
import threading

import pytest
from django.db import connection
from django.test import RequestFactory

from listenlab.turns import TurnTakingHandler
from studies.models import Participant, Response
from tests.factories import Visitor, make_study

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL shares commits by itself"),
]


@pytest.fixture
def commits():
    commits = TurnTakingHandler().sqlite_writes
    yield commits
    in_writer(commits, lambda: connection.close())


def in_writer(commits, action):
    return commits.writer.submit(action).result()


def post(path, body, **options):
    request = RequestFactory().post(path, body, "application/json", **options)
    assert request.body
    return request


def answer(visitor, text="the cat"):
    event = {"type": "answer", "trial": 1, "key": "same-key", "answer": {"text": text}}
    return post("/api/visit/events", {"events": [event]}, headers=visitor.headers)


def queued_up(commits, requests):
    """Their responses, when all arrive while the writer is busy."""
    busy = threading.Event()
    commits.writer.submit(busy.wait)
    replies = [commits.submit(request) for request in requests]
    busy.set()
    return [reply.result(timeout=60) for reply in replies]


@pytest.fixture
def visitors():
    study = make_study(listeners=4)
    visitors = [Visitor(study).start() for _ in range(3)]
    for visitor in visitors:
        visitor.listen()
    return visitors


def test_one_commit_serves_all_and_a_refusal_undoes_only_itself(commits, visitors):
    statements = []
    in_writer(commits, lambda: connection.cursor().connection.set_trace_callback(statements.append))
    joins = [post("/api/join/study", {"key": secrets.token_hex(16), "consent": True}) for _ in range(2)]
    requests = [
        answer(visitors[0]),
        answer(visitors[0]),
        *joins,
        post("/api/join/study", "["),
        answer(visitors[1]),
    ]
    responses = queued_up(commits, requests)
    assert [response.status_code for response in responses] == [200, 200, 200, 409, 400, 200]
    assert statements.count("COMMIT") == 1
    assert (Response.objects.count(), Participant.objects.count()) == (2, 4)


def test_a_full_disk_acknowledges_just_the_answers_that_are_saved(commits, visitors):
    connection.cursor().execute("VACUUM")
    in_writer(commits, lambda: connection.cursor().execute("PRAGMA max_page_count = 1").fetchall())
    responses = queued_up(
        commits, [answer(visitors[0]), answer(visitors[1], "語" * 5000), answer(visitors[2])]
    )
    assert [response.status_code for response in responses] == [200, 503, 200]
    assert json.loads(responses[0].content)["outcomes"] == [{"outcome": "saved"}]
    assert [visitor.participant.responses.count() for visitor in visitors] == [1, 0, 1]


def test_a_commit_that_fails_acknowledges_nothing_that_it_held(commits, visitors):
    # Foreign keys are checked only at the commit.
    trigger = f"""
        CREATE TEMP TRIGGER spoil AFTER INSERT ON studies_response
        WHEN new.participant_id = {visitors[1].participant.pk}
        BEGIN UPDATE studies_response SET item_id = 987654 WHERE id = new.id; END"""
    in_writer(commits, lambda: connection.cursor().execute(trigger).fetchall())
    responses = queued_up(commits, [answer(visitor) for visitor in visitors])
    assert [response.status_code for response in responses] == [200, 500, 200]
    assert [visitor.participant.responses.count() for visitor in visitors] == [1, 0, 1]


def test_a_request_that_is_too_large_is_refused():
    request = RequestFactory().post("/api/join/study", b" " * 3_000_000, "application/json")
    assert TurnTakingHandler().get_response(request).status_code == 413
