"""The list of reports, their files, and reports on uploaded tables."""

from pathlib import Path
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.text import slugify

from analysis.admin.upload_forms import MappingForm, UploadForm
from analysis.jobs import report_upload
from analysis.models import Report
from inference.admin.base import ResearcherAdmin, admin_page, nav_link
from inference.models import Job

# The page's own policy pins its one style by hash; this adds what a meta element cannot say.
REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"

nav_link(40, "Reports", "lab_profile", "admin:analysis_report_changelist")
nav_link(41, "Analyse a table", "upload_file", "admin:analysis_report_add")


@admin.register(Report)
class ReportAdmin(ResearcherAdmin):
    list_display = ["title", "study", "summary", "made_at"]
    list_select_related = ["study"]
    search_fields = ["title"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.allows(request, obj, "change")

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("<int:pk>/files/<str:name>", guard(report_file), name="analysis_report_file"),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
        if form.is_valid():
            return redirect(form.save(request.user))
        return admin_page(request, "analysis/upload.html", "Analyse a table", form=form)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        report = self.get_object(request, object_id)
        if report is None:
            raise Http404
        form = (
            MappingForm(report, request.POST if request.method == "POST" else None) if report.upload else None
        )
        if request.method == "POST" and form is None:
            raise PermissionDenied
        if form and form.is_valid():
            form.save()
            report_upload.enqueue(f"Report on {report}", subject=report, by=request.user, report_id=report.pk)
            return redirect(report)
        context = {"report": report, "form": form, "files": Report.FILES, "job": Job.about(report).first()}
        return admin_page(request, "analysis/report.html", report.title, **context)


def report_file(request: HttpRequest, pk: int, name: str) -> FileResponse:
    report = get_object_or_404(Report.for_user(request.user), pk=pk, made_at__isnull=False)
    if name not in Report.FILES or not default_storage.exists(report.stored_name(name)):
        raise Http404
    stem = report.study.slug if report.study else slugify(Path(report.title).stem) or "table"
    label = "" if report.pool == "real" else f"{report.pool}-"
    file = default_storage.open(report.stored_name(name))
    response = FileResponse(file, as_attachment=name != "report.html", filename=f"{stem}-{label}{name}")
    response["Content-Security-Policy"] = REPORT_POLICY
    return response
