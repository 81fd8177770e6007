import json
import re

import pandas as pd
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.drainage import GENERATOR_STATS
from playwright.sync_api import expect

from inference.jobs import run_queued
from inference.models import ApiToken, Job
from listenlab.api.urls import router
from studies.building.build import build_study
from studies.models import Study
from tests.admin.researching import enter, signed_in
from tests.factories import Visitor, make_study

pytestmark = pytest.mark.django_db


def api(user, can_write=True):
    return Client(headers={"Authorization": f"Bearer {ApiToken.issue(user, 'test', can_write)}"})


def post(client, path, **data):
    return client.post(f"/api/v1/{path}", data, "application/json")


@pytest.fixture
def routes():
    """Every route about one object, with whether it is for POST."""
    study = make_study()
    Visitor(study).finish()
    report = study.reports.create(title="Report", made_at=timezone.now())
    default_storage.save(report.stored_name("report.html"), ContentFile(b"<p>Findings"))
    recording = study.items.first().recording
    pks = {"corpora": recording.corpus_id, "reports": report.pk}
    pks["jobs"] = build_study.enqueue("Build", subject=study, study_id=study.pk).pk
    found = {}
    for route in router.urls:
        known = {
            "slug": "study",
            "recording": recording.pk,
            "name": "report.html",
            "pk": pks.get(route.name.split("-")[0]),
        }
        if names := route.pattern.regex.groupindex:
            url = reverse(f"api:{route.name}", kwargs={name: known[name] for name in names})
            found[url] = "post" in route.callback.actions
    assert len(found) >= 14
    return found


def statuses(client, routes):
    return {
        (is_post, (client.post if is_post else client.get)(url, content_type="application/json").status_code)
        for url, is_post in routes.items()
    }


def test_every_route_follows_membership_and_the_token(routes, researcher):
    study, client = Study.objects.get(), api(researcher)
    lists = [f"/api/v1/{name}" for name in ("studies", "corpora", "reports", "jobs")]
    assert statuses(client, routes) == {(False, 404), (True, 404)}
    assert [client.get(url).json()["count"] for url in lists] == [0] * 4

    study.readers.add(researcher)
    study.items.first().recording.corpus.readers.add(researcher)
    assert statuses(client, routes) == {(False, 200), (True, 403)}
    assert [client.get(url).json()["count"] for url in lists] == [1] * 4

    study.owners.add(researcher)
    assert statuses(client, routes) == {(False, 200), (True, 200), (True, 202)}
    assert statuses(api(researcher, can_write=False), routes) == {(False, 200), (True, 403)}
    for stranger in (Client(), signed_in(researcher), Client(headers={"Authorization": "Bearer wrong"})):
        assert statuses(stranger, routes) == {(False, 401), (True, 401)}
    researcher.is_active = False
    researcher.save()
    assert statuses(client, routes) == {(False, 401), (True, 401)}


def test_a_token_is_shown_once_and_can_be_revoked_by_its_owner_alone(researcher, admin_client):
    browser = signed_in(researcher)
    secret = re.search(r"listenlab_[\w-]+", browser.post("/admin/tokens/", {"name": "laptop"}).text)[0]
    script, token = Client(headers={"Authorization": f"Bearer {secret}"}), ApiToken.objects.get()
    assert secret not in browser.get("/admin/tokens/").text + str(ApiToken.objects.values().get())
    assert admin_client.post(f"/admin/tokens/{token.pk}/revoke/").status_code == 404
    assert script.get("/api/v1/studies").status_code == 200
    browser.post(f"/admin/tokens/{token.pk}/revoke/")
    assert script.get("/api/v1/studies").status_code == 401


def test_a_script_runs_a_study(researcher):
    first, client = make_study("first", state="draft", trials=5), api(researcher)
    first.readers.add(researcher)
    text = client.get("/api/v1/studies/first/design.yaml").text
    assert "you have no corpus" in post(client, "studies", slug="second", yaml=text).json()["problems"][0]
    first.items.first().recording.corpus.readers.add(researcher)
    assert post(client, "studies", slug="second", yaml=text).status_code == 201
    assert post(client, "studies", slug="third", template="mos", corpora=["first-tones"]).status_code == 201
    assert post(client, "studies", slug="fourth", template="mos").status_code == 400

    assert "not built" in post(client, "studies/second/open").json()["problems"][0]
    job = post(client, "studies/second/build").json()
    run_queued()
    assert client.get(f"/api/v1/jobs/{job['id']}").json()["state"] == Job.State.DONE
    assert post(client, "studies/second/open").json()["link"] == "http://testserver/s/second/"
    Visitor(Study.named("second")).finish({"text": "=1+1"})
    study = post(client, "studies/second/close").json()
    assert (study["state"], study["filled"], study["slots"]) == ("closed", 1, 4)
    lines = client.get("/api/v1/studies/second/responses.jsonl").getvalue().splitlines()
    assert [json.loads(line)["response"] for line in lines] == ["=1+1"] * 5
    assert client.get("/api/v1/studies/second/responses.csv?pool=nowhere").status_code == 400


def test_pandas_reads_the_responses_and_the_page_needs_no_other_site(live_server, page, researcher):
    study = make_study()
    study.owners.add(researcher)
    Visitor(study).finish({"text": "NA"})
    responses = pd.read_csv(
        f"{live_server.url}/api/v1/studies/study/responses.csv",
        storage_options={"Authorization": f"Bearer {ApiToken.issue(researcher, 'pandas')}"},
        dtype={"listener": str, "item": str},
        keep_default_na=False,
        na_values=[""],
    )
    assert list(responses.response) == ["NA"] * 4 and responses.columns[0] == "listener"

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    enter(page, live_server, researcher, "/api/v1/docs/")
    expect(page.get_by_text("Its response table, as CSV")).to_be_visible(timeout=20_000)
    assert all(url.startswith((live_server.url, "data:")) for url in asked)


def test_the_schema_is_complete_and_private(researcher):
    schema = api(researcher).get("/api/v1/schema?format=json").json()
    assert len(schema["paths"]) == len(router.urls)
    assert not GENERATOR_STATS
    assert (Client().get("/api/v1/schema").status_code, Client().get("/api/v1/docs/").status_code) == (
        401,
        302,
    )
