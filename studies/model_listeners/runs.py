"""The job that adapts a recogniser to a study's conditions, and which of its runs are reported."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from inference.adaptation import Plan
from inference.errors import UserError
from inference.jobs import job_kind
from inference.models import Job
from inference.progress import Progress
from inference.recognisers import load_recogniser
from studies.model_listeners.material import study_material
from studies.models import Adaptation, AdaptedRun, Study

DEFAULT_RUNS = 5


def start_adaptation(study: Study, model: str, plan: Plan, by: Any = None) -> Adaptation:
    """Asking again for unfinished work, as after a double click, goes on with it."""
    if study.build_id is None:
        raise UserError("Build the study first: models hear the same stimuli as people.")
    with transaction.atomic():
        same = study.adaptations.filter(model=model, build_id=study.build_id)
        unfinished = (a for a in same if Plan.from_dict(a.plan) == plan and a.runs.count() < a.runs_planned)
        adaptation = next(unfinished, None) or same.create(
            study=study, model=model, build_id=study.build_id, plan=plan.to_dict()
        )
        if not jobs_of(adaptation).filter(state__in=Job.ACTIVE).exists():
            adapt.enqueue(str(adaptation), subject=study, by=by, adaptation_id=adaptation.pk)
    return adaptation


def jobs_of(adaptation: Adaptation) -> QuerySet[Job]:
    return Job.about(adaptation.study).filter(arguments__adaptation_id=adaptation.pk)


@job_kind("long")
def adapt(progress: Progress, adaptation_id: int) -> None:
    from inference.adaptation.experiment import Experiment

    adaptation = Adaptation.objects.filter(pk=adaptation_id).first()
    if adaptation is None or adaptation.build_id != adaptation.study.build_id:
        raise UserError("These runs were deleted, or the study was built again since. Start new ones.")
    plan = Plan.from_dict(adaptation.plan)
    material = study_material(adaptation.study, plan)
    progress(0, 0, f"Loading {adaptation.model}")
    recogniser = load_recogniser(adaptation.model)
    if adaptation.revision not in ("", recogniser.revision):
        raise UserError(f"{adaptation.model} has changed since these runs began. Delete them and start anew.")
    Adaptation.objects.filter(pk=adaptation.pk).update(revision=recogniser.revision)
    for outcome in Experiment(recogniser, material, plan, settings.HOME / "adaptation").run(progress):
        first, last = outcome.first_and_last(material)
        details = {"first": first, "last": last, "skipped_updates": len(outcome.skipped)}
        adaptation.runs.get_or_create(
            condition=outcome.condition,
            mode=outcome.mode,
            seed=outcome.seed,
            defaults=details | {"outcome": asdict(outcome)},
        )


def reported_runs(study: Study) -> list[AdaptedRun]:
    """For each model, condition and mode, the runs of one request: the newest that has made them all.

    Pooling requests would mix settings, or count a repeated seed as a new run.
    """
    if study.build_id is None:
        return []
    current = AdaptedRun.objects.filter(adaptation__study=study, adaptation__build_id=study.build_id)
    cells: dict[tuple[str, str, str], dict[int, list[AdaptedRun]]] = defaultdict(lambda: defaultdict(list))
    for run in current.select_related("adaptation").defer("outcome"):
        cells[run.adaptation.model, run.condition, run.mode][run.adaptation_id].append(run)

    def precedence(runs: list[AdaptedRun]) -> tuple[bool, int]:
        return len(runs) == len(runs[0].adaptation.plan["seeds"]), runs[0].adaptation_id

    return [run for requests in cells.values() for run in max(requests.values(), key=precedence)]
