from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from inference.admin.shared import SharedAdmin
from inference.errors import UserError
from studies.admin.base import study_urls
from studies.admin.new_study import choose_recordings, choose_template
from studies.admin.sharing import import_study
from studies.models import Pool, Study


def home(request: HttpRequest) -> HttpResponse:
    return redirect("admin:index")


@admin.register(Study)
class StudyAdmin(SharedAdmin):
    why_kept = "It holds listeners' answers, or another study follows up on it."

    def pages(self) -> list[URLPattern]:
        return [
            self.open_page("", "changelist", home),
            self.open_page("add/", "add", choose_recordings),
            self.open_page("add/template/", "template", choose_template),
            self.open_page("import/", "import", import_study),
            *study_urls,
        ]

    def remove(self, obj: Study) -> None:
        # Locked, so that it cannot be opened between the check and the deletion.
        stored = Study.objects.select_for_update().get(pk=obj.pk)
        if stored.state == Study.State.OPEN:
            raise UserError("Close the study before deleting it.")
        if stored.participants.filter(pool=Pool.REAL).exists():
            raise UserError(
                f"“{obj.slug}” cannot be deleted. It holds the answers and records of real listeners."
            )
        stored.delete()
