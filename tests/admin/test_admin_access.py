"""Membership on every route, and what can never be deleted or edited."""

import pytest
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.urls import reverse

from inference.jobs import run_queued
from inference.models import Asset, Corpus, Job, Recording
from studies.building.build import build_study
from studies.models import Response, Study
from studies.transfer import clone_study, yaml_of
from tests.admin.crowds import member_urls, page_urls
from tests.admin.researching import said, signed_in, study_url, wav
from tests.factories import Visitor, make_corpus, make_study

pytestmark = pytest.mark.django_db
FOR_COLLABORATORS = {"recruiting", "invitations_csv", "approvals_csv", "archive_with_data", "add_sentences"}


@pytest.fixture
def people(django_user_model):
    names = ("owner", "collaborator", "reader", "outsider")
    return {name: django_user_model.objects.create_user(name, is_staff=True) for name in names}


def shared(study, people):
    for thing in (study, study.items.first().recording.corpus):
        for role in ("owner", "collaborator", "reader"):
            getattr(thing, f"{role}s").add(people[role])
    return study


@pytest.fixture
def study(people):
    study = shared(make_study("hush"), people)
    Visitor(study).finish()
    return study


def make_noise(name, owner):
    asset = Asset(name=name, kind="noise")
    asset.file.save(name, ContentFile(wav(seconds=0.5)))
    asset.owners.add(owner)
    return asset


def test_outsiders_find_no_route_and_see_no_name(study, people):
    job = build_study.enqueue("Build hush", subject=study, by=people["outsider"], study_id=study.pk)
    asset = make_noise("hush-noise", people["owner"])
    urls = [*member_urls(study).values(), reverse("admin:job", args=[job.pk]), asset.get_absolute_url()]
    outsider = signed_in(people["outsider"])
    assert len(urls) > 35
    for url in urls:
        assert (outsider.get(url).status_code, outsider.post(url).status_code) == (404, 404), url
        assert Client().get(url).url.startswith("/admin/login/"), url

    own = make_study("mine", state="draft")
    own.owners.add(people["outsider"])
    own.items.first().recording.corpus.owners.add(people["outsider"])
    for url in page_urls(outsider, own).values():
        page = outsider.get(url).text
        assert "hush" not in page and ">reader<" not in page, url


def test_readers_see_pages_and_change_nothing(study, people):
    reader = signed_in(people["reader"])
    job = build_study.enqueue("Build", subject=study, study_id=study.pk)
    refused = set()
    for name, url in member_urls(study).items():
        assert reader.post(url).status_code == 403, url
        status = reader.get(url).status_code
        assert status in (200, 403, 405), url
        if status == 403:
            refused.add(name.removeprefix("studies_study_"))
    assert refused >= FOR_COLLABORATORS
    assert refused.isdisjoint({"overview", "listen", "clip", "listeners", "listener", "yaml", "archive"})
    assert reader.post(reverse("admin:job", args=[job.pk]), {"cancel": ""}).status_code == 404
    assert Job.objects.get().state == "queued"


def test_one_study_never_reaches_the_parts_of_another(study, people):
    own = make_study("mine")
    own.owners.add(people["outsider"])
    own_corpus = own.items.first().recording.corpus
    own_corpus.owners.add(people["outsider"])
    client, theirs = signed_in(people["outsider"]), study.items.first().recording.corpus_id
    crossed = [
        url.replace(f"/study/{study.pk}/", f"/study/{own.pk}/").replace(
            f"/corpus/{theirs}/", f"/corpus/{own_corpus.pk}/"
        )
        for name, url in member_urls(study).items()
        if name.endswith(("_clip", "_listener", "_condition", "_block", "_audio", "study_group"))
        and "add_condition" not in name
    ]
    assert len(crossed) >= 7
    assert {client.get(url).status_code for url in crossed} == {404}


def test_choices_refuse_what_is_not_yours(study, people):
    own = make_study("mine", state="draft")
    own.owners.add(people["outsider"])
    make_noise("hush-noise", people["owner"])
    client, theirs = signed_in(people["outsider"]), study.items.first().recording
    for fields in (
        {"ready_made": theirs.corpus_id},
        {"same_duration_as": study.conditions.get().pk},
        {"step1-kind": "noise", "step1-noise-file": "hush-noise"},
    ):
        assert "valid choice" in client.post(study_url("add_condition", own), {"name": "new", **fields}).text
    own.items.first().recording.corpus.owners.add(people["outsider"])
    client.post(
        study_url("add_sentences", own) + f"?corpus={theirs.corpus_id}",
        {"recording": theirs.pk, "role": "test"},
    )
    assert (own.conditions.count(), own.items.count()) == (1, 4)


def test_only_owners_choose_members_and_one_always_stays(study, people):
    url = study_url("members", study)
    assert (
        signed_in(people["collaborator"]).post(url, {"username": "outsider", "role": "owners"}).status_code
        == 403
    )
    owner = signed_in(people["owner"])
    assert "no owner" in said(owner.post(url, {"username": "owner", "role": "readers"}))
    assert "No researcher" in said(owner.post(url, {"username": "nobody", "role": "readers"}))
    owner.post(url, {"username": " Reader ", "role": "collaborators"})
    owner.post(url, {"username": "collaborator"})
    assert [list(members.all()) for members in (study.owners, study.collaborators, study.readers)] == [
        [people["owner"]],
        [people["reader"]],
        [],
    ]


def test_answers_outlive_every_deletion_and_edit(study, people, admin_client):
    before, design = list(Response.objects.values()), yaml_of(study)
    owner = signed_in(people["owner"])
    owner.post(study_url("close", study))
    for name, url in member_urls(study).items():
        if not name.endswith(("_open", "_members")):
            fields = {
                "delete": "",
                "remove": study.items.first().pk,
                "name": "x",
                "listeners": 9,
                "answer": "{}",
            }
            assert owner.post(url, fields).status_code < 500, url
    for person in people.values():
        admin_client.post(reverse("admin:auth_user_delete", args=[person.pk]), {"post": "yes"})

    assert not study.owners.exists()
    assert len(before) == 4 and list(Response.objects.values()) == before
    assert yaml_of(study) == design
    assert all(default_storage.exists(recording.file) for recording in Recording.objects.all())


def test_a_corpus_keeps_the_language_that_an_opened_study_scores_by(study, people):
    corpus = Corpus.objects.get()
    url, owner = reverse("admin:inference_corpus_details", args=[corpus.pk]), signed_in(people["owner"])
    assert "cannot change" in said(owner.post(url, {"name": "renamed", "language": "zh"}))
    owner.post(url, {"name": "renamed", "language": "en"})
    assert list(Corpus.objects.values_list("name", "language")) == [("renamed", "en")]


def test_what_a_study_names_cannot_be_deleted_until_the_study_is(people):
    study, system = shared(make_study(state="draft"), people), make_corpus(4, "system", seconds=0.2)
    system.owners.add(people["owner"])
    noise, recording = make_noise("cafe", people["owner"]), system.recordings.first()
    study.conditions.create(name="made", ready_made=system, steps="noise:file=cafe")
    deletions = [
        reverse("admin:inference_corpus_remove", args=[system.pk, recording.pk]),
        reverse("admin:inference_asset_delete", args=[noise.pk]),
        reverse("admin:inference_corpus_delete", args=[system.pk]),
    ]
    for url in deletions:
        assert "A study uses it" in said(signed_in(people["owner"]).post(url))
    assert signed_in(people["collaborator"]).post(study_url("delete", study)).status_code == 403

    twin, last = make_corpus(2, "twin", seconds=0.2), system.recordings.last()
    for url in (study_url("delete", study), *deletions):
        assert "Deleted" in said(signed_in(people["owner"]).post(url))
    run_queued()
    assert not (
        Study.objects.exists() or Asset.objects.exists() or Corpus.objects.filter(name="system").exists()
    )
    assert not default_storage.exists(last.file)
    assert all(default_storage.exists(kept.file) for kept in twin.recordings.all())


def test_only_administrators_manage_accounts(people, admin_client, django_user_model):
    people["owner"].user_permissions.set(Permission.objects.all())
    client = signed_in(people["owner"])
    for name, args in (
        ("changelist", []),
        ("add", []),
        ("change", [people["reader"].pk]),
        ("password_change", [people["reader"].pk]),
    ):
        assert client.get(reverse(f"admin:auth_user_{name}", args=args)).status_code == 403
    password = {"password1": "a long passphrase", "password2": "a long passphrase"}
    admin_client.post(reverse("admin:auth_user_add"), {"username": "new", **password})
    new = django_user_model.objects.get(username="new")
    assert (new.is_staff, new.is_superuser, new.check_password("a long passphrase")) == (True, False, True)


def test_codes_and_a_crediting_address_reach_neither_readers_nor_clones(study, people):
    Study.objects.update(return_url="https://sona.example/credit?id={id}")
    study.refresh_from_db()
    files = {role: signed_in(people[role]).get(study_url("yaml", study)).text for role in ("owner", "reader")}
    for secret in (study.completion_code, "sona.example"):
        assert (secret in files["owner"], secret in files["reader"]) == (True, False)
    copy, warnings = clone_study(study)
    assert (copy.return_url, len(warnings)) == ("", 1)
