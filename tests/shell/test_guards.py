import subprocess
import sys
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.db import connection
from django.test import Client, RequestFactory

from listenlab.wsgi import application
from studies.models import Response
from tests.factories import Visitor, make_study
from tests.installs import Install

HEAVY = {"torch", "transformers", "pandas", "scipy", "statsmodels", "matplotlib", "numba", "av"}


def test_the_web_process_imports_nothing_heavy(tmp_path):
    code = "import sys, listenlab.wsgi, listenlab.urls; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "studies.visits.views" in loaded.split()
    assert not HEAVY.intersection(loaded.split())


def test_the_server_gives_the_static_file_that_django_means():
    names = [name for finder in finders.get_finders() for name, _ in finder.list([])]
    overridden = {name for name in names if names.count(name) > 1}
    assert overridden
    for name in [*overridden, "participant/page.css"]:
        sent = {}
        body = application(RequestFactory().get(f"/static/{name}").environ, sent.__setitem__)
        assert b"".join(body) == Path(finders.find(name)).read_bytes()
        assert ("X-Content-Type-Options", "nosniff") in sent["200 OK"]
        body.close()


def test_one_setting_makes_the_deployment_checks_pass_and_the_secret_is_private(tmp_path):
    install = Install(tmp_path / "home", LISTENLAB_PUBLIC_URL="https://listen.example.org/")
    assert "no issues" in install.run("check", "--deploy", "--fail-level", "WARNING")
    assert (install.home / "secret-key").stat().st_mode & 0o077 == install.home.stat().st_mode & 0o077 == 0


@pytest.mark.django_db
def test_a_wrong_host_or_origin_is_told_the_fix():
    client = Client(enforce_csrf_checks=True)
    wrong_host = client.get("/admin/login/", headers={"Host": "listen.example.org"})
    wrong_origin = client.post("/admin/login/", headers={"Origin": "https://listen.example.org"})
    assert (wrong_host.status_code, wrong_origin.status_code) == (400, 403)
    assert all("LISTENLAB_PUBLIC_URL" in response.text for response in (wrong_host, wrong_origin))


def test_guessing_passwords_locks_out_the_guesser_alone(researcher):
    researcher.set_password("correct horse")
    researcher.save()

    def log_in(password, address="127.0.0.1"):
        form = {"username": "researcher", "password": password}
        return Client(REMOTE_ADDR=address).post("/admin/login/", form).status_code

    assert [log_in("guess") for _ in range(8)] == [200] * 7 + [429]
    assert (log_in("correct horse"), log_in("correct horse", "127.0.0.2")) == (429, 302)


@pytest.mark.django_db(transaction=True)
def test_a_full_disk_acknowledges_nothing_and_the_retry_saves_it():
    visitor = Visitor(make_study()).start()
    visitor.listen()
    answer = {"type": "answer", "trial": 1, "key": "same-key", "answer": {"text": "語" * 5000}}
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        # SQLite's own way to fail as on a full disk: the limit cannot go below the present size.
        cursor.execute("PRAGMA max_page_count = 1")
        reply = visitor.client.post(
            "/api/visit/events", {"events": [answer]}, "application/json", headers=visitor.headers
        )
        cursor.execute("PRAGMA max_page_count = 1000000000")
    assert (reply.status_code, Response.objects.count()) == (503, 0)
    assert visitor.send(answer) == ["saved"]
    assert Response.objects.count() == 1


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"[" * 100_000, 400),
        (b"\xff\xfe", 400),
        (b"[]", 400),
        (b'{"events": [1e999]}', 400),
        (b" " * 3_000_000, 413),
    ],
    ids=["deep", "not-text", "list", "infinite", "large"],
)
def test_a_malformed_request_is_refused_plainly(body, status):
    visitor = Visitor(make_study(trials=1))
    for url in ("/api/visit/events", "/api/join/study"):
        assert (
            visitor.client.post(url, body, "application/json", headers=visitor.headers).status_code == status
        )


@pytest.mark.django_db
def test_the_listeners_page_has_a_strict_policy_and_sets_no_cookie(client):
    make_study(trials=1)
    response = client.get("/s/study/")
    assert response["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in response["Content-Security-Policy"]
    assert not response.cookies
