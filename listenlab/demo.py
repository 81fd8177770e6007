"""Three example studies, on synthetic speech, with simulated listeners."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from analysis.jobs import report_study
from inference.errors import UserError
from inference.jobs import job_kind
from inference.models import Corpus, Job
from inference.progress import Progress, no_progress
from inference.stored.importing import import_corpus
from studies.building.build import build_stimuli, build_study
from studies.building.lifecycle import open_study
from studies.models import Participant, Pool, Study
from studies.recruiting.links import sign_pass
from studies.simulation.run import Simulation
from studies.study_templates import create_study

SPEECH = Path(__file__).parent / "demo_speech"
CORPUS = "demo-synthetic-speech"
TEMPLATES = ("adaptation", "speed-intelligibility", "speed-quality")
USERNAME = "demo-admin"


def demo_studies() -> list[Study]:
    """Made on the first run and found on later ones. The first is open on return."""
    corpus = Corpus.objects.filter(name=CORPUS).first()
    if corpus is None:
        credit = "Synthetic speech: Piper's voice en_US-ljspeech-medium, trained on the LJ Speech Dataset."
        corpus, _ = import_corpus(SPEECH, name=CORPUS, synthetic=True, credit=credit)
    studies = []
    for template in TEMPLATES:
        slug = f"demo-{template}"
        study = Study.objects.filter(slug=slug).first() or create_study(slug, template, [corpus], seed=1)[0]
        if not study.items.filter(recording__corpus=corpus).exists():
            raise UserError(f"“{slug}” is not the demo's study. Run the demo with another LISTENLAB_HOME.")
        studies.append(study)
    open_demo_study.run(no_progress, study_id=studies[0].pk)
    studies[0].refresh_from_db()
    return studies


def new_demo_password() -> str:
    password = secrets.token_urlsafe(12)
    user, _ = User.objects.get_or_create(username=USERNAME, defaults={"is_staff": True, "is_superuser": True})
    user.set_password(password)
    user.save()
    return password


def queue_the_rest(studies: list[Study], url: str) -> None:
    """A lane works in order: the links first, then one finished report after another."""
    for study in studies:
        # An interrupted demo's jobs may point at another port.
        for job in Job.about(study).filter(kind__startswith=__name__):
            job.cancel()
        if not study.is_frozen:
            open_demo_study.enqueue("Build the stimuli and open the study", subject=study, study_id=study.pk)
    for study in studies:
        if not study.reports.filter(pool=Pool.SIMULATED).exists():
            # The first study is half of the work, and is open already, so it gets a lane to itself.
            lane = "long" if study == studies[0] else "build"
            about: dict[str, Any] = {"subject": study, "study_id": study.pk}
            replace(simulate_demo_study, lane=lane).enqueue("Send simulated listeners", url=url, **about)
            replace(build_study, lane=lane).enqueue("Let the recogniser hear the stimuli", **about)
            replace(report_demo_study, lane=lane).enqueue("Report on the simulated listeners", **about)


@job_kind("build")
def open_demo_study(progress: Progress, study_id: int) -> None:
    study = Study.objects.get(pk=study_id)
    if not study.is_frozen:
        build_stimuli(study, progress)
        open_study(study)


@job_kind("build")
def simulate_demo_study(progress: Progress, study_id: int, url: str) -> None:
    study = Study.objects.get(pk=study_id)
    simulated = study.participants.filter(pool=Pool.SIMULATED)
    for interrupted in simulated.filter(ended_at=None):
        interrupted.end(Participant.Stage.LEFT)
    missing = (
        sum(group.listeners for group in study.groups.all()) - simulated.exclude(finished_at=None).count()
    )
    if missing > 0:
        entry_pass = sign_pass(study, Pool.SIMULATED)
        simulation = Simulation(
            url, study.slug, entry_pass, drop_out=0.05, fetch_audio=False, arrivals=simulated.count()
        )
        simulation.run(missing, 4, progress)


@job_kind("build")
def report_demo_study(progress: Progress, study_id: int) -> None:
    """Its own kind, so that an interrupted demo's reports are cancelled with its simulations."""
    report_study.run(progress, study_id, Pool.SIMULATED.value)
