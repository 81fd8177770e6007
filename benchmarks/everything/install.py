"""A made-up install. Its speech is synthetic, and no person gave its answers."""

import json
import shutil
import sys
from pathlib import Path
from random import Random

import numpy as np
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from analysis.jobs import find_typos
from analysis.models import Report
from benchmarks.everything.inputs import write_inputs
from benchmarks.everything.results import Workspace
from inference.home import prepare_database
from inference.models import Asset, Comparison, Corpus, Job, Transcript
from inference.stored.importing import import_corpus
from studies.building.build import build_stimuli
from studies.building.lifecycle import open_study
from studies.models import Clip, Response, Study
from studies.recruiting.invitations import invite
from studies.study_templates import create_study
from studies.study_templates.base import Draft
from tests.admin.crowds import add_listeners, add_recordings
from tests.analysis.simulated import mishear, sentences
from tests.installs import DEMO_SPEECH

MODEL = "made/up"


def fill(root: str, scale: int) -> None:
    space = Workspace(Path(root), scale)
    print(f"Making the inputs in {space.folder}", file=sys.stderr)
    shutil.rmtree(space.folder, ignore_errors=True)
    write_inputs(space.inputs, scale)
    prepare_database()
    owner = User.objects.create(username="owner", is_staff=True)
    User.objects.create(username="root", is_staff=True, is_superuser=True)
    User.objects.bulk_create(User(username=f"researcher-{n}", is_staff=True) for n in range(5 * scale))
    large, few, _ = (
        import_corpus(space.inputs / folder, name=name, synthetic=True)[0]
        for name, folder in (("large", "many"), ("few", "few"), ("unused", "few"))
    )
    demo = import_corpus(DEMO_SPEECH, name="demo", synthetic=True)[0]
    answered = create_study("answered", "adaptation", [demo], seed=1, recognisers=MODEL)[0]
    answered.groups.update(listeners=30 * scale + 1)
    add_recordings(large, 920 * scale)
    _vary_texts(large)
    add_recordings(Corpus.named("unused"), 997 * scale)
    draft = _study("draft", large, 200 * scale, [f"reverse:ms={ms}" for ms in (20, 40, 60, 80)], MODEL)
    _study("unbuilt", few, 3 * scale, ["", "vocode:channels=8"], "facebook/wav2vec2-base-960h")
    screened = _study("screened", few, 2, [""], "", headphone_check="huggins")
    for study in (answered, draft, screened):
        build_stimuli(study)
    for study in (answered, screened):
        open_study(study)
    with transaction.atomic():
        add_listeners(answered, 360 * scale)
        invite(answered, (f"person-{n}" for n in range(360 * scale)))
        _mishear_everything()
        for number in range(10 * scale - Study.objects.count()):
            create_study(f"other-{number}", "speed-intelligibility", [demo])
        _add_finished_work(owner, answered, scale)
        for model in (Corpus, Study, Asset):
            for shared in model.objects.all():
                shared.owners.add(owner)
    space.save({})


def queue_a_job() -> None:
    find_typos.enqueue("Find likely typos", study_id=Study.named("answered").pk)


def _study(slug: str, corpus: Corpus, size: int, chains: list[str], model: str, **fields: str) -> Study:
    study = Study.objects.create(slug=slug, title=slug, consent="Yes.", seed=1, recognisers=model, **fields)
    draft = Draft(study, [corpus])
    draft.add_items(corpus.recordings.all()[:size], "test")
    conditions = [draft.condition(f"c{number}", chain) for number, chain in enumerate(chains)]
    draft.block(draft.group("all", 100), "test", conditions, min(size // 2 * 2, 40))
    return study


def _vary_texts(corpus: Corpus) -> None:
    """Words in place of the made-up rows' numbers, which are far slower to score than real texts."""
    rows = list(corpus.recordings.filter(name__startswith="more-"))
    for row, text in zip(rows, sentences(np.random.default_rng(0), len(rows)), strict=True):
        row.text = text
    corpus.recordings.bulk_update(rows, ["text"], batch_size=200)


def _mishear_everything() -> None:
    """Answers that vary as real ones do, since identical ones are scored only once."""
    rng = np.random.default_rng(0)
    Transcript.objects.bulk_create(
        Transcript(rendition_id=rendition, model=MODEL, language="en", text=mishear(rng, text, 70))
        for rendition, text in dict(Clip.objects.values_list("rendition", "item__text")).items()
    )
    rows = Response.objects.filter(status="answered").values_list("pk", "item__text", "trial")
    answers = [
        (json.dumps({"text": mishear(rng, text, rng.normal(40 + trial, 15)), "not_caught": False}), pk)
        for pk, text, trial in rows
    ]
    connection.cursor().executemany(
        f"UPDATE {Response._meta.db_table} SET answer = %s WHERE id = %s", answers
    )


def _add_finished_work(owner: User, study: Study, scale: int) -> None:
    """The files are random bytes: routes only pass them on."""
    file = ContentFile(Random(0).randbytes(scale * 10**6), "file")
    summary = {"suffix": ".flac", "seconds": 60, "speed": 2, "notes": []}
    for number in range(5 * scale):
        report = Report.objects.create(title=f"Report {number}", study=study, made_at=timezone.now())
        comparison = Comparison.objects.create(name="a.flac", upload="a", summary=summary, uploader=owner)
        Asset.objects.create(name=f"noise-{number}", kind="noise", file="noise")
    default_storage.save(report.stored_name("report.html"), file)
    default_storage.save(comparison.stored_name("aix.flac"), file)
    Job.objects.bulk_create(
        Job(kind="made.up", title="Job", lane="quick", state="done", subject=Job.subject_key(study))
        for _ in range(100 * scale)
    )
