import pytest
from django.core.management import call_command
from django.urls import reverse

from studies.api.limits import ArrivalRate
from studies.models import Participant, Play, Question, Response, Slot, Study
from studies.recruiting import rosters
from studies.recruiting.invitations import finishers, invite
from studies.recruiting.links import preview_path, sign_pass
from studies.response_table import response_rows
from tests.factories import Visitor, make_study

pytestmark = pytest.mark.django_db


def recruited(slug="study", recruiter="prolific", listeners=4, **fields):
    study = make_study(slug, trials=2, listeners=listeners)
    Study.objects.filter(pk=study.pk).update(recruiter=recruiter, **fields)
    return Study.objects.get(pk=study.pk)


def prolific(study, person="5a1b", submission="77ef", **fields):
    return Visitor(study, query={"PROLIFIC_PID": person, "SESSION_ID": submission}, **fields)


def refusal(visitor):
    return visitor.joined.json().get("refusal")


def test_a_prolific_listener_is_sent_back_with_the_code():
    study = recruited()
    visit = prolific(study).finish().visit
    assert (
        visit["way_out"]["url"] == f"https://app.prolific.com/submissions/complete?cc={study.completion_code}"
    )
    assert rosters.approved_ids(study) == ["5a1b"]


def test_an_address_without_a_code_is_only_for_those_who_finish():
    study = recruited(recruiter="generic", return_url="https://sona.example/credit?survey={id}")
    assert Visitor(study, query={"id": "a+b@c"}).finish().visit["way_out"]["url"].endswith("=a%2Bb%40c")
    assert study.way_out("declined", "x") == {"code": study.declined_code, "url": ""}


def test_resuming_elsewhere_needs_the_submission_id():
    study = recruited()
    first = prolific(study)
    assert prolific(study, "5A1B", consent=False).token == first.token
    for submission in ("", "guess", "5a1b"):
        assert prolific(study, submission=submission).joined.json() == {"refusal": "taken_part"}
    assert Participant.objects.count() == 1


def test_without_a_submission_id_nobody_can_resume_by_id():
    study = recruited(recruiter="generic")
    assert Visitor(study, query={"id": "7"}).token
    assert refusal(Visitor(study, query={"id": "7"})) == "taken_part"


@pytest.mark.parametrize("person", ["", "{{%PROLIFIC_PID%}}", "x" * 201])
def test_a_link_without_a_usable_id_takes_no_slot(person):
    assert refusal(prolific(recruited(), person)) == "incomplete_link"


def test_opening_the_link_or_asking_to_resume_takes_no_slot(client):
    study = recruited()
    assert client.get("/s/study/?PROLIFIC_PID=5a1b&SESSION_ID=77ef").status_code == 200
    assert client.head("/s/study/?PROLIFIC_PID=%00").status_code == 200
    assert prolific(study, consent=False).token is None
    assert not Participant.objects.exists()


def test_a_related_study_bars_its_listeners():
    earlier, later = recruited("earlier"), recruited("later")
    later.barred_by.add(earlier)
    prolific(earlier)
    assert refusal(prolific(later)) == "not_eligible"
    assert prolific(later, "someone-else").token


def test_a_follow_up_invites_finishers_and_links_their_data():
    earlier = recruited("earlier")
    finished = prolific(earlier).finish()
    prolific(earlier, "gave-up")
    later = recruited("later", recruiter="invitation", follow_up_of=earlier)
    assert invite(later, [*finishers(earlier), "5A1B", "gave-up", " "]) == 2
    tokens = {i.recruit_id.lower(): i.token for i in later.invitations.all()}
    back = Visitor(later, query={"invite": tokens["5a1b"]})
    assert back.participant.earlier_visit == finished.participant
    assert Visitor(later, query={"invite": tokens["5a1b"]}).token == back.token
    assert refusal(Visitor(later, query={"invite": tokens["gave-up"]})) == "not_eligible"
    assert refusal(Visitor(later, query={"invite": "5a1b", "id": "5a1b"})) == "incomplete_link"


def test_each_listener_is_tied_to_the_consent_text_they_saw():
    study = recruited(recruiter="link")
    first, shown = Visitor(study), study.consent_digest
    study.consent = "New terms."
    study.save()
    assert refusal(Visitor(study, consent_digest=shown)) == "consent_changed"
    second = Visitor(study, consent_digest=study.consent_digest)
    assert [v.participant.consent.text for v in (first, second)] == ["You may **stop**.", "New terms."]


def test_withdrawal_leaves_only_the_payment_record_and_frees_the_slot():
    study = recruited(listeners=1)
    Question.objects.bulk_create([Question(study=study, name="age", text="Age?", kind="number")])
    visitor = prolific(study)
    visitor.send({"type": "stage", "stage": "questionnaire", "answers": {"age": 31}})
    visitor.finish().send({"type": "withdraw"}, {"type": "withdraw"})
    assert visitor.send({"type": "answer", "trial": 1, "answer": {"text": "late"}}) == ["rejected"]
    assert (Response.objects.count(), Play.objects.count(), visitor.participant.questionnaire) == (0, 0, {})
    assert list(response_rows(study)) == rosters.listener_table(study)[1] == []
    assert rosters.approval_list(study)[1][0][:4] == [
        "5a1b",
        visitor.participant.label,
        "withdrawn",
        "approve",
    ]
    assert prolific(study, "next").token


def test_a_preview_says_so_and_never_shows_the_real_code(client):
    study = recruited()
    assert "these answers do not count" in client.get(preview_path(study)).text
    assert Visitor(study, sign_pass(study, "preview")).finish().visit["way_out"] == {
        "code": "PREVIEW",
        "url": "",
    }


def test_one_address_can_fill_a_study_but_not_lock_others_out():
    study = recruited(recruiter="link", listeners=14)
    classroom = [Visitor(study) for _ in range(14)]
    classroom[0].finish()
    for visitor in classroom[1:]:
        visitor.start().answer()
    assert refusal(Visitor(study)) == "full"
    outsider = Visitor(study, address="192.0.2.7").finish()
    assert outsider.participant.slot == classroom[1].participant.slot
    assert Slot.objects.get(owner=outsider.participant).address == ""


def test_a_flood_of_arrivals_from_one_address_is_limited(monkeypatch):
    monkeypatch.setattr(ArrivalRate, "rate", "2/hour")
    study = recruited(recruiter="link")
    assert [Visitor(study).joined.status_code for _ in range(3)] == [200, 200, 429]
    assert Visitor(study, address="192.0.2.7").token


def test_ids_are_for_those_who_run_the_study(client, researcher):
    study = recruited()
    prolific(study, "-2+3").finish()
    study.readers.add(researcher)
    client.force_login(researcher)
    approvals = reverse("admin:studies_study_approvals_csv", args=[study.pk])
    assert client.get(approvals).status_code == 403
    assert "2+3" not in client.get(reverse("admin:studies_study_listeners_csv", args=[study.pk])).text
    study.collaborators.add(researcher)
    assert "'-2+3," in client.get(approvals).text


def test_the_recruiting_page_saves_and_shows_the_link(client, researcher):
    study = recruited(recruiter="link")
    hidden = recruited("hidden")
    study.owners.add(researcher)
    client.force_login(researcher)
    url = reverse("admin:studies_study_recruiting", args=[study.pk])
    form = {"recruiter": "prolific"} | {
        f"{end}_code": end for end in ("completion", "screened_out", "declined", "full")
    }
    assert "Select a valid choice" in client.post(url, form | {"barred_by": hidden.pk}).text
    assert "/s/study/?PROLIFIC_PID={{%PROLIFIC_PID%}}" in client.post(url, form, follow=True).text
    assert "must differ" in client.post(url, form | {"declined_code": "completion"}).text


def test_the_command_prints_the_link_that_the_recruiter_needs(capsys):
    recruited()
    call_command("study", "open", "study")
    assert "http://127.0.0.1:8000/s/study/?PROLIFIC_PID={{%PROLIFIC_PID%}}&" in capsys.readouterr().out
