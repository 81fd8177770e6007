"""Members, clones, study files and archives."""

from pathlib import Path

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from inference.admin.base import admin_page, as_download
from inference.admin.members import members_context
from inference.admin.uploading import UploadForm
from inference.errors import UserError
from inference.tabular import read_text
from studies.admin.base import study_page, study_tab, study_view
from studies.models import Study
from studies.transfer import archive_of, clone_study, import_archive, study_from_yaml, yaml_of
from studies.transfer.nodes import MAX_CHARACTERS
from studies.transfer.references import References

study_tab(90, "Share", "share")


@study_view("share/", "share")
def share(request: HttpRequest, study: Study) -> HttpResponse:
    free = Study.free_name("slug", study.slug)
    return study_page(request, study, "share", free_slug=free, **members_context(request, study))


@study_view("share/clone/", "clone")
@require_POST
def clone(request: HttpRequest, study: Study) -> HttpResponse:
    copy, warnings = clone_study(study, request.POST.get("slug", "").strip(), request.user)
    messages.success(request, f"This is a draft copy of “{study.slug}”.")
    for warning in warnings:
        messages.warning(request, warning)
    return redirect("admin:studies_study_design", copy.pk)


@study_view("share/study.yaml", "yaml")
def study_file(request: HttpRequest, study: Study) -> HttpResponse:
    text = yaml_of(study, study.allows(request.user, "change"))
    return as_download(HttpResponse(text, "application/yaml; charset=utf-8"), f"{study.slug}.yaml")


def _download(request: HttpRequest, study: Study, with_data: bool) -> StreamingHttpResponse:
    chunks = archive_of(study, with_data, study.allows(request.user, "change"))
    name = f"{study.slug}{'-with-data' if with_data else ''}.zip"
    return as_download(StreamingHttpResponse(chunks, content_type="application/zip"), name)


@study_view("share/archive.zip", "archive")
def archive(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return _download(request, study, with_data=False)


# It holds the recruiter's ids, which read-only members do not see.
@study_view("share/archive-with-data.zip", "archive_with_data", "change")
def archive_with_data(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return _download(request, study, with_data=True)


class ImportForm(UploadForm):
    slug = forms.SlugField(
        label="Short name", max_length=60, required=False, help_text="Empty for the one in the file."
    )


def import_study(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request)
    if form.is_valid():
        upload, slug = form.cleaned_data["upload"], form.cleaned_data["slug"]
        name, size = upload.listing()[0]
        if name.lower().endswith(".zip"):
            job = import_archive.enqueue(
                f"Import {name}", by=request.user, upload=upload.name, owner_id=request.user.pk, slug=slug
            )
            return redirect("admin:job", job.pk)
        try:
            if len(form.paths) > 1 or size > 4 * MAX_CHARACTERS:
                raise UserError(f"{name}: choose one study file (.yaml) or archive (.zip).")
            with upload.opened() as folder:
                text = read_text(Path(folder, name), name=name)
                study = study_from_yaml(text, name, References(request.user), slug)
        except UserError as error:
            form.add_error(None, forms.ValidationError(error.problems))
        else:
            messages.success(request, f"Imported “{study.slug}”.")
            return redirect("admin:studies_study_design", study.pk)
    return admin_page(request, "studies/import.html", "Import a study", form=form)
