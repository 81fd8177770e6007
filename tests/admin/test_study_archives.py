import io
import re
import zipfile
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from analysis.models import Scoring
from inference.errors import UserError
from inference.jobs import run_queued
from inference.models import Asset, Corpus, Recording, Stimulus, Transcript
from studies.building.build import build_stimuli
from studies.building.design import Design
from studies.building.lifecycle import open_study
from studies.models import Clip, Participant, Response, Study
from studies.response_table import response_rows
from studies.screening.overrides import override
from studies.transfer import archive_of, parts, study_from_archive
from tests.admin.researching import send_files, signed_in, study_url, wav, zipped
from tests.factories import Visitor, make_corpus, make_study

pytestmark = pytest.mark.django_db


@pytest.fixture
def study(admin_user):
    """Open, with at least one row of every model that an archive carries."""
    noise = Asset(name="cafe", kind="noise")
    noise.file.save("cafe", ContentFile(wav(seconds=0.5)))
    study = make_study(state="draft", steps=("noise:file=cafe", ""), listeners=2, groups=2)
    study.conditions.filter(name="c2").update(ready_made=make_corpus(6, "system", seconds=0.2))
    study.recognisers = "some/model"
    study.save()
    study.questions.create(name="remark", text="Anything?", kind="text", required=False)
    build_stimuli(study)
    open_study(study)
    Scoring.objects.create(study=study, rules={"typos": [["teh", "the"]]}, refused=[["cta", "cat"]])
    for clip in Clip.objects.all():
        Transcript.objects.create(rendition=clip.rendition, model="some/model", language="en", text=str(clip))
    for answer in ("=1+1", "größer\n"):
        visitor = Visitor(study)
        visitor.send({"type": "stage", "stage": "questionnaire", "answers": {"remark": "none"}})
        visitor.finish({"text": answer})
    override(visitor.participant, "exclude", "a reason", admin_user)
    Visitor(study)
    study.invitations.create(recruit_id="someone")
    # Of an earlier build, so that it needs no real outcome.
    adaptation = study.adaptations.create(model="some/model", plan={"seeds": [1]}, build_id=uuid4())
    adaptation.runs.create(
        condition="c1", mode="self", seed=1, first=1, last=2, skipped_updates=0, outcome={}
    )
    return study


def members(study, with_data=True):
    with zipfile.ZipFile(io.BytesIO(b"".join(archive_of(study, with_data)))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def table(study):
    """Listeners are numbered anew, and a corpus may be renamed."""
    numbers = {}
    return [
        row | {"listener": numbers.setdefault(row["listener"], len(numbers)), "corpus": row["corpus"][:5]}
        for row in response_rows(study)
    ]


def test_an_archive_with_data_restores_every_row(study, researcher, tmp_path):
    call_command("study", "export", "study", "--out", tmp_path / "all.zip", "--with-data")
    call_command("study", "import", tmp_path / "all.zip", "--slug", "copy", "--owner", "researcher")
    copy = Study.for_user(researcher, "own").get()

    assert (copy.state, copy.opened_at, copy.gain_db) == ("closed", study.opened_at, study.gain_db)
    assert len(table(study)) == 16 and table(copy) == table(study)
    renewed = {"file", "key", "trials", "conditions"}
    for part in (*parts.DESIGN, *parts.RECORDS):
        plain = [f.name for f in parts.record_fields(part) if not f.is_relation and f.name not in renewed]
        before, after = (list(part.rows(one).values("pk", *plain)) for one in (study, copy))
        assert before and [row | {"pk": 0} for row in after] == [row | {"pk": 0} for row in before], (
            part.label
        )
    for response in Response.objects.filter(participant__study=copy):
        planned = response.participant.slot.row.trials[response.trial - 1]
        assert planned == [response.block_id, response.item_id, response.conditions]
    assert copy.conditions.first().steps == "noise:snr=0,file=cafe-2"
    assert Stimulus.objects.count() == 16

    open_study(copy)
    newcomer = Visitor(copy)
    newcomer.send({"type": "stage", "stage": "questionnaire", "answers": {}})
    assert newcomer.get(newcomer.start().visit["trials"][0]["clips"][0]["url"]).status_code == 200


def test_an_archive_holds_no_secret_and_no_unused_recording(study):
    everything = b"".join(members(study).values())
    secrets = [*Participant.objects.values_list("token", "join_key").first(), study.invitations.get().token]
    assert not any(secret.encode() in everything for secret in secrets)
    bare = members(study, with_data=False)
    assert not any(name.startswith("data/") for name in bare)
    assert sum(name.startswith("files/recordings/") for name in bare) == 8


def test_another_lab_builds_the_same_stimuli_from_an_archive(study, researcher):
    study.readers.add(researcher)
    client = signed_in(researcher)
    archive = client.get(study_url("archive", study)).getvalue()
    for slug in ("ours", "again"):
        key, _ = send_files(client, {"study.zip": archive})
        reply = client.post("/admin/studies/study/import/", {"upload": key, "slug": slug})
        run_queued()
        assert client.get(reply.url).url == Study.named(slug).get_absolute_url()

    ours = Study.named("ours")
    assert (ours.state, ours.participants.count(), Design(ours).is_built) == ("draft", 0, False)
    build_stimuli(ours)
    assert {c.rendition for c in Clip.objects.filter(item__study=ours)} == {
        c.rendition for c in Clip.objects.filter(item__study=study)
    }
    # The second import found what the first had brought.
    assert (Corpus.objects.count(), Asset.objects.count()) == (4, 2)


def test_a_damaged_archive_imports_nothing(study, researcher, tmp_path):
    sound = members(study)
    served = next(name for name in sound if name.startswith("files/served/"))
    responses = "data/studies.response.jsonl"
    outside = re.sub(rb'"file": "recordings/[^"]*"', b'"file": "../../secret-key"', sound["archive.json"])
    counts = Study.objects.count(), Recording.objects.count(), Asset.objects.count(), Response.objects.count()
    for change, message in (
        ({served: wav()}, "not the file that listeners heard"),
        ({responses: sound[responses][:-20]}, "damaged"),
        ({responses: re.sub(rb'"item": \d+', b'"item": 987654', sound[responses])}, "damaged"),
        ({responses: sound[responses] * 2}, "damaged"),
        ({"archive.json": outside}, "damaged"),
        ({"archive.json": b"[]"}, "damaged"),
        ({"study.yaml": b"title: [x"}, "study.yaml, line"),
    ):
        (tmp_path / "bad.zip").write_bytes(zipped(sound | change))
        with pytest.raises(UserError, match=message):
            study_from_archive(tmp_path / "bad.zip", owner=researcher, slug="copy")
    assert counts == (
        Study.objects.count(),
        Recording.objects.count(),
        Asset.objects.count(),
        Response.objects.count(),
    )
    assert default_storage.open(served.removeprefix("files/")).read() == sound[served]


def test_a_draft_that_was_edited_after_its_build_is_archived_as_it_now_stands(tmp_path):
    study = make_study(state="built", steps=("", "reverse"))
    study.conditions.get(name="c2").delete()
    (tmp_path / "draft.zip").write_bytes(zipped(members(study)))
    copy, _ = study_from_archive(tmp_path / "draft.zip", slug="copy")
    assert ([str(c) for c in copy.conditions.all()], copy.items.count(), copy.build_id) == (["c1"], 4, None)
