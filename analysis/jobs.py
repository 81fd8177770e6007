"""The analysis app's slow work. Statistics are imported inside each job, so never by the web process."""

import shutil
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError
from django.utils import timezone

from analysis.inputs.plan import Plan
from analysis.models import Report, Scoring
from inference.jobs import job_kind
from inference.models import Job
from inference.progress import Progress
from inference.scoring import propose_typos
from inference.stored.storage import local_copy
from studies.models import Participant, Pool, Study
from studies.response_table import human_rows

if TYPE_CHECKING:
    from analysis.results import Results

REPORTS_KEPT = 5
MOST_PROPOSALS = 5000


def study_results(study: Study, pool: str) -> "Results":
    from analysis.results import Results
    from analysis.study.facts import description_of, table_of

    return Results(table_of(study, pool), description_of(study, pool))


def upload_results(report: Report) -> "Results":
    from analysis.inputs.files import read_input
    from analysis.results import Results

    options = report.options
    with local_copy(report.upload) as path:
        table, description = read_input(
            path, options.get("columns"), options.get("language", ""), None, options.get("accuracy_out_of")
        )
    plan = Plan.from_dict(description.plan.to_dict() | options.get("plan", {}))
    return Results(table, replace(description, title=report.title, plan=plan))


def start_report(study: Study, pool: str, by: Any) -> Job:
    title = "Report" if pool == Pool.REAL else f"Report on {pool} listeners"
    return report_study.enqueue(title, subject=study, by=by, study_id=study.pk, pool=pool)


@job_kind("quick")
def report_study(progress: Progress, study_id: int, pool: str = "real") -> int:
    """Returns the report's id."""
    study = Study.objects.get(pk=study_id)
    report = Report(title=study.title, study=study, pool=pool)
    withdrawn = study.participants.filter(pool=pool, stage=Participant.Stage.WITHDRAWN)
    before = withdrawn.count()
    _store(report, study_results(study, pool), progress)
    # Someone who withdrew while it was being made is in it, and their withdrawal found nothing to delete.
    if withdrawn.count() != before:
        report.delete()
        return report_study.run(progress, study_id, pool)
    older = study.reports.filter(pool=pool).values_list("pk", flat=True)[REPORTS_KEPT:]
    Report.objects.filter(pk__in=list(older)).delete()
    return report.pk


@job_kind("quick")
def report_upload(progress: Progress, report_id: int) -> None:
    report = Report.objects.get(pk=report_id)
    _store(report, upload_results(report), progress)


def _store(report: Report, results: "Results", progress: Progress) -> None:
    from analysis.report.publish import write_report

    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "report")
        report.summary = write_report(results, folder, progress).summary
        Path(shutil.make_archive(str(folder), "zip", scratch, "report")).replace(folder / "report.zip")
        for name in Report.FILES:
            with (folder / name).open("rb") as file:
                default_storage.save(report.stored_name(name), File(file))
    report.made_at = timezone.now()
    try:
        report.save(update_fields=["summary", "made_at"] if report.pk else None)
    except DatabaseError:
        # Its study or its table was deleted meanwhile, and nobody else would remove these answers.
        report.delete_files()
        raise


@job_kind("quick")
def find_typos(progress: Progress, study_id: int) -> None:
    from analysis.study.facts import language_of

    study = Study.objects.get(pk=study_id)
    scoring = Scoring.objects.get_or_create(study=study)[0]
    rows = (
        row for row in human_rows(study, Pool.REAL) if row.get("response") and row["set_aside"] != "practice"
    )
    found = propose_typos(
        ((row["reference"], row["response"]) for row in rows), language_of(study), scoring.as_rules()
    )
    scoring.proposals = [asdict(typo) for typo in found[:MOST_PROPOSALS]]
    scoring.save(update_fields=["proposals"])


@job_kind("quick")
def plan_power(progress: Progress, question: dict[str, Any], pilot: str = "") -> dict[str, Any]:
    """`pilot` is study:ID for a study's real answers, or report:ID for an uploaded table."""
    from analysis.power.planning import answer

    kind, _, key = pilot.partition(":")
    results = None
    if kind == "study":
        results = study_results(Study.objects.get(pk=key), Pool.REAL)
    elif kind == "report":
        results = upload_results(Report.objects.get(pk=key))
    return answer(question, results, progress)
