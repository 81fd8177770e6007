"""A study's page: where it stands, and the next thing to do."""

from typing import Any
from urllib.parse import urlsplit

from django.db.models import Count
from django.http import HttpRequest, HttpResponse

from inference.models import Job
from studies.admin.base import render_panels, study_page, study_panel, study_tab, study_view
from studies.admin.next_step import PATH, next_step
from studies.building.design import Design
from studies.models import Pool, Study
from studies.recruiting.links import recruiting_link

JOBS_SHOWN = 5
LOOPBACK = ("localhost", "127.0.0.1", "::1")
study_tab(0, "Overview", "overview")


@study_view("", "overview")
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    busy = Job.about(study).filter(state__in=Job.ACTIVE).exists()
    return study_page(request, study, "overview", panels=render_panels(request, study), busy=busy)


@study_panel(10, "studies/panels/state.html")
def state(request: HttpRequest, study: Study) -> dict[str, Any]:
    counts = study.slots.filter(pool=Pool.REAL).aggregate(filled=Count("owner"), slots=Count("pk"))
    step = next_step(study, is_built=Design(study).is_built, job=Job.about(study).first(), **counts)
    link = recruiting_link(study, request)
    return counts | {
        "step": step,
        "path": PATH,
        "link": link,
        "is_local": urlsplit(link).hostname in LOOPBACK,
    }


@study_panel(20, "studies/panels/jobs.html")
def jobs(request: HttpRequest, study: Study) -> dict[str, Any] | None:
    unfinished = unfinished_jobs(study)
    return {"jobs": unfinished} if unfinished else None


def unfinished_jobs(study: Study) -> list[Job]:
    """Those under way, and those that stopped short and have not been done since."""
    recent = list(Job.about(study).defer("result")[:50])
    work = [(job.kind, job.arguments) for job in recent]
    shown = (job for i, job in enumerate(recent) if job.is_active or work[i] not in work[:i])
    return [job for job in shown if job.state != Job.State.DONE][:JOBS_SHOWN]
