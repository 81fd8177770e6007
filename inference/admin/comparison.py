"""Upload a clip, then hear it at its own speed, at a constant speed and with AIx Speed."""

from pathlib import PurePath

from django import forms
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from unfold.widgets import UnfoldAdminDecimalFieldWidget, UnfoldAdminFileFieldWidget

from inference import aix
from inference.admin.base import admin_page, nav_link, page_of, site_view
from inference.admin.forms import bound_data
from inference.jobs.comparison import make_comparison
from inference.models import Job
from inference.models.comparison import CURVE_FILE, MAX_MEGABYTES, RESULT_FILES, VERSIONS, Comparison
from inference.stored.ranges import ranged_response

nav_link(40, "Compare speeds", "speed", "admin:comparisons")


class UploadForm(forms.ModelForm):
    class Meta:
        model = Comparison
        fields = ["upload", "speed"]
        widgets = {
            "upload": UnfoldAdminFileFieldWidget,
            "speed": UnfoldAdminDecimalFieldWidget({"min": aix.SLOWEST, "max": aix.FASTEST}),
        }

    def clean_upload(self) -> UploadedFile:
        upload = self.cleaned_data["upload"]
        if upload.size > MAX_MEGABYTES * 10**6:
            raise forms.ValidationError(f"It is over {MAX_MEGABYTES} MB. `listenlab speedup` takes any size.")
        return upload


@site_view("speeds/", "comparisons")
def comparison_list(request: HttpRequest) -> HttpResponse:
    form = UploadForm(bound_data(request), request.FILES or None)
    if form.is_valid():
        comparison, upload = form.instance, form.cleaned_data["upload"]
        comparison.name, comparison.uploader = upload.name, request.user
        # Stored first, so that copying a large file holds no lock on the database.
        comparison.upload.save(upload.name, upload, save=False)
        with transaction.atomic():
            comparison.save()
            title = f"Compare speeds: {comparison}"
            make_comparison.enqueue(title, subject=comparison, by=request.user, comparison_id=comparison.pk)
        return redirect(comparison)
    page = page_of(request, Comparison.for_user(request.user).select_related("uploader"), 25)
    return admin_page(request, "comparison/list.html", "Compare speeds", form=form, page=page)


@site_view("speeds/<int:pk>/", "comparison")
def comparison_page(request: HttpRequest, pk: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison.for_user(request.user), pk=pk)
    summary = comparison.summary
    versions = [
        {
            "name": name,
            "label": label,
            "file": name + summary["suffix"],
            "seconds": summary["seconds"] / (1 if name == "original" else summary["speed"]),
        }
        for name, label in VERSIONS.items()
        if summary
    ]
    context = {"comparison": comparison, "job": Job.about(comparison).first(), "versions": versions}
    return admin_page(request, "comparison/page.html", comparison.name, curve_file=CURVE_FILE, **context)


@site_view("speeds/<int:pk>/files/<str:file>", "comparison_file")
def comparison_file(request: HttpRequest, pk: int, file: str) -> HttpResponseBase:
    comparison = get_object_or_404(Comparison.for_user(request.user), pk=pk)
    if file not in RESULT_FILES or not default_storage.exists(comparison.stored_name(file)):
        raise Http404
    download_name = f"{PurePath(comparison.name).stem}-{file}"
    return ranged_response(request, comparison.stored_name(file), RESULT_FILES[file], download_name)


@site_view("speeds/<int:pk>/delete/", "comparison_delete")
@require_POST
def delete_comparison(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Comparison.for_user(request.user), pk=pk).delete()
    return redirect("admin:comparisons")
