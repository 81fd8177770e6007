"""Reports, scoring rules and the planner, through the admin and the commands."""

import csv
import io
import json

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import DatabaseError
from django.test import Client
from django.urls import reverse

from analysis.jobs import report_study, report_upload, study_results
from analysis.models import Report, Scoring
from inference.jobs import run_queued
from studies.visits.withdrawal import withdraw
from tests.factories import Visitor, make_study

pytestmark = pytest.mark.django_db
TYPED = ["the cat ran psat the old barn today", "the dog ran psat", "fox psat barn"]
TABLE = b"worker_id;system;file;score\n<b>;x;s;2\nb;x;s;5\n"


@pytest.fixture
def member(django_user_model):
    def log_in(name, role=None):
        client, user = Client(), django_user_model.objects.create(username=name, is_staff=True)
        if role:
            role.add(user)
        client.force_login(user)
        return client

    return log_in


@pytest.fixture
def study():
    study = make_study(listeners=5, steps=("reverse", "speed:rate=2"))
    for text in TYPED:
        Visitor(study).finish({"text": text})
    Visitor(study).start().answer({"text": "=1+1"})
    Visitor(study)
    return study


def url(study, name):
    return reverse(f"admin:studies_study_{name}", args=[study.pk])


def body(response):
    return b"".join(response.streaming_content).decode("utf-8-sig")


def test_the_command_writes_the_study_up_from_its_own_facts(study, tmp_path):
    call_command("report", study.slug, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "5 listeners took part, with 3 in the analysis (2 still under way)" in page
    assert "The study is unfinished: 2 of its 5 slots" in page
    assert study.conditions.first().chain.describe() in page
    assert (tmp_path / "figures/spectrograms.pdf").exists()
    with (tmp_path / "tables/stimuli.csv").open(encoding="utf-8-sig") as file:
        hashes = {row["hash"] for row in csv.DictReader(file)}
    assert hashes == set(study.items.values_list("clips__rendition__sha256", flat=True))
    assert study_results(study, "simulated").trials.empty


def test_members_make_and_read_a_report_and_a_withdrawal_erases_it(
    study, member, django_capture_on_commit_callbacks
):
    owner, reader, stranger = member("o", study.owners), member("r", study.readers), member("s")
    assert reader.post(url(study, "report")).status_code == 403
    owner.post(url(study, "report"))
    run_queued()
    report = study.reports.get()
    link = reverse("admin:analysis_report_file", args=[report.pk, "report.html"])
    assert link in reader.get(study.get_absolute_url()).text
    assert "12 answers by 3 listeners" in body(reader.get(link))
    assert "'=1+1" in body(reader.get(url(study, "responses")))
    for address in (link, report.get_absolute_url(), url(study, "responses"), url(study, "typos")):
        assert (stranger.get(address).status_code, Client().get(address).status_code) == (404, 302)
    assert (
        reader.post(reverse("admin:analysis_report_delete", args=[report.pk]), {"post": "yes"}).status_code
        == 403
    )
    with django_capture_on_commit_callbacks(execute=True):
        withdraw(study.participants.first())
    assert not study.reports.exists()
    assert not any(default_storage.exists(report.stored_name(name)) for name in Report.FILES)


def test_a_withdrawal_while_a_report_is_made_does_not_stay_in_it():
    study = make_study(task="acr")
    leaver, _ = (Visitor(study).finish({"rating": rating}).participant for rating in (1, 5))
    report_study.run(lambda *progress: leaver.slot and withdraw(leaver), study.pk)
    assert study.reports.get().summary.startswith("4 answers by 1 listener")


def test_a_table_deleted_while_its_report_is_made_leaves_no_files():
    report = Report(title="t")
    table = SimpleUploadedFile("t.csv", b"listener,condition,item,rating\na,c,s,3\n")
    report.upload = default_storage.save(report.stored_name("upload/t.csv"), table)
    report.save()
    with pytest.raises(DatabaseError):
        report_upload.run(lambda *progress: Report.objects.all().delete(), report.pk)
    assert not any(default_storage.exists(report.stored_name(name)) for name in Report.FILES)


def test_typo_review_is_blind_and_changes_scores_but_no_answer(study, member):
    owner = member("o", study.owners)
    before = study_results(study, "real").tables["trials"]
    owner.post(url(study, "typos"), {"find": ""})
    run_queued()
    page = owner.get(url(study, "typos")).text
    assert "psat" in page
    assert not any(word in page for word in (">c1", ">c2", "reverse", study.participants.first().label))
    owner.post(
        url(study, "typos"), {json.dumps(["psat", "past"]): "accept", json.dumps(["cat", "dog"]): "accept"}
    )
    after = study_results(study, "real")
    assert after.description.rules.typos == (("psat", "past"),)
    assert (after.tables["trials"]["words_correct"] - before["words_correct"]).tolist() == [1] * 12
    assert set(after.tables["trials"]["response"]) == set(TYPED)
    assert "after the study opened" in after.description.methods[-1]


def test_keywords_must_belong_to_a_sentence_of_the_study(study, member):
    owner, sentence = member("o", study.owners), study.items.first().text
    Scoring.objects.create(study=study, rules={"plain": True, "ignored_words": ["the"]})
    for absent in ("zebra", "bar"):
        assert "is not in" in owner.post(url(study, "scoring"), {"keywords": f"{sentence} | {absent}"}).text
    owner.post(
        url(study, "scoring"), {"keywords": f"{sentence.upper()} | cat, barn", "spellings": "old, olde"}
    )
    typed = {"spellings": [["old", "olde"]], "keywords": {sentence: ["cat", "barn"]}}
    assert Scoring.of(study).rules == typed | {"plain": True}


def test_an_upload_is_mapped_reported_and_private(member):
    client, add = member("o"), reverse("admin:analysis_report_add")
    assert "the file is empty" in client.post(add, {"table": SimpleUploadedFile("t.csv", b"\n\n")}).text
    page = client.post(add, {"table": SimpleUploadedFile("../their data.csv", TABLE)}, follow=True)
    guessed = {field.name: field.value() for field in page.context["form"] if field.value()}
    assert guessed == {
        "title": "their data.csv",
        "listener": "worker_id",
        "condition": "system",
        "item": "file",
        "rating": "score",
    }
    assert "&lt;b&gt;" in page.text
    report = Report.objects.get()
    client.post(report.get_absolute_url(), guessed | {"rating": "file"})
    run_queued()
    assert "row 2: rating is" in client.get(report.get_absolute_url()).text
    client.post(report.get_absolute_url(), guessed)
    run_queued()
    link = reverse("admin:analysis_report_file", args=[report.pk, "report.html"])
    assert "was 3.50 in x" in body(client.get(link))
    assert member("s").get(link).status_code == 404


def test_the_planner_reads_a_studys_design_and_takes_only_pilots_that_the_user_may_see(study, member):
    owner, planner = member("o", study.owners), reverse("admin:analysis_power")
    question = owner.get(planner, {"study": study.slug}).context["form"].initial
    assert (question["design"], question["trials"], question["items"]) == ("within", 2, 4)
    asked = {"effect": 60, "design": "feedback", "simulations": 50, "pilot": f"study:{study.pk}"}
    assert "pilot" in member("s").post(planner, asked).context["form"].errors
    result = owner.post(planner, asked).url
    run_queued()
    assert "come from a pilot of 3 listeners" in owner.get(result).text
    printed = io.StringIO()
    call_command(
        "power", "--effect", "60", "--simulations", "50", "--pilot", study.slug, "--json", stdout=printed
    )
    assert json.loads(printed.getvalue())["sentences"][0] in owner.get(result).text
