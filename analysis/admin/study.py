"""Reports and responses on a study's page."""

from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analysis.jobs import start_report
from analysis.models import Report
from studies.admin.base import study_panel, study_view
from studies.models import Pool, Study
from studies.response_table import responses_csv


@study_panel(30, "analysis/panel.html")
def reports(request: HttpRequest, study: Study) -> dict[str, Any]:
    latest = {report.pool: report for report in study.reports.order_by("pk")}
    return {
        "reports": sorted(latest.values(), key=lambda report: report.pool != Pool.REAL),
        "files": Report.FILES,
        "has_simulated": study.participants.filter(pool=Pool.SIMULATED).exists(),
    }


@study_view("report/", "report")
@require_POST
def make_report(request: HttpRequest, study: Study) -> HttpResponse:
    start_report(study, _pool(request.POST.get("pool")), request.user)
    return redirect(study)


@study_view("responses.csv", "responses")
def responses(request: HttpRequest, study: Study) -> FileResponse:
    pool = _pool(request.GET.get("pool"))
    file = responses_csv(study, pool)
    return FileResponse(file, as_attachment=True, filename=f"{study.slug}-{pool}-responses.csv")


def _pool(name: str | None) -> str:
    if name and name not in Pool.values:
        raise Http404
    return name or Pool.REAL.value
