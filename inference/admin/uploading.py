"""Drag and drop: pieces arrive one by one, then a form says what to do with them."""

from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from inference.admin.base import admin_page, site_view
from inference.admin.forms import bound_data
from inference.corpora.files import MAX_FILES
from inference.errors import UserError
from inference.jobs.corpora import import_upload
from inference.models import Corpus
from inference.stored import uploads
from inference.stored.uploads import Upload


@site_view("upload/", "upload")
@require_POST
def receive_piece(request: HttpRequest) -> HttpResponse:
    try:
        number, upload = int(request.POST["number"]), Upload.of(request.user, UUID(request.POST["upload"]))
        upload.add_piece(abs(number), request.FILES["piece"])  # type: ignore[arg-type]
        if number == 0:
            upload.listing()
    except (KeyError, ValueError):
        return HttpResponseBadRequest(
            "A piece needs an upload, a number and a file.", content_type="text/plain"
        )
    except UserError as error:
        return HttpResponseBadRequest(str(error), content_type="text/plain; charset=utf-8")
    return HttpResponse(status=204)


class UploadForm(forms.Form):
    """Its template includes "admin/dropzone.html", whose script fills in `upload`."""

    upload = forms.UUIDField(
        widget=forms.HiddenInput, error_messages={"required": "Choose some files first."}
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(bound_data(request))
        self.user = request.user

    @property
    def limits(self) -> dict[str, Any]:
        sizes = {"piece": uploads.PIECE_BYTES, "bytes": uploads.MAX_BYTES, "files": MAX_FILES}
        return sizes | {"url": reverse("admin:upload")}

    def clean_upload(self) -> Upload:
        upload = Upload.of(self.user, self.cleaned_data["upload"])
        try:
            self.paths = [PurePosixPath(path) for path, _ in upload.listing()]
        except UserError as error:
            raise forms.ValidationError(error.problems) from error
        return upload


class CorpusUploadForm(UploadForm):
    name = forms.CharField(max_length=60, required=False, help_text="Empty for the zip's or folder's name.")
    language = forms.RegexField(
        r"\A[A-Za-z]{2,12}([-_][A-Za-z0-9]{2,7})?\Z", initial="en", help_text="A code such as en, zh or ja."
    )
    split = forms.BooleanField(
        label="Folders of the same sentences are systems to compare",
        initial=True,
        required=False,
        help_text="Each folder becomes a ready-made condition. Untick it if your folders are speakers.",
    )
    synthetic = Corpus._meta.get_field("synthetic").formfield()
    credit = forms.CharField(
        max_length=2000, required=False, help_text="Source and licence, quoted in reports."
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "upload" not in data:
            return data
        tops = {path.parts[0] for path in self.paths if path.parts}
        wanted = data.get("name") or (PurePosixPath(tops.pop()).stem[:60] if len(tops) == 1 else "recordings")
        data["name"] = Corpus.free_name("name", wanted)
        while Corpus.objects.filter(collection=data["name"]).exists():
            data["name"] = Corpus.free_name("name", f"{data['name']}-new")
        if data["name"] != wanted and self.data.get("name"):
            self.add_error("name", f"This name is taken. “{data['name']}” is free.")
        return data


def upload_corpus(
    request: HttpRequest, template: str = "inference/upload.html", then: str = "", **context: Any
) -> HttpResponse:
    form = CorpusUploadForm(request)
    if not form.is_valid():
        return admin_page(request, template, context.pop("title", "Upload recordings"), form=form, **context)
    fields = form.cleaned_data | {"upload": form.cleaned_data["upload"].name}
    job = import_upload.enqueue(
        f"Import “{fields['name']}”", by=request.user, owner_id=request.user.pk, then=then, **fields
    )
    return redirect("admin:job", job.pk)
