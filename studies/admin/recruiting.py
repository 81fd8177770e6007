"""How listeners are recruited, and who is to be paid."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from inference.admin.base import as_download
from inference.tabular import write_csv
from studies.admin.base import study_page, study_panel, study_tab, study_view
from studies.models import Study
from studies.models.recruiting import NEEDS_IDS, Recruiter
from studies.recruiting import rosters
from studies.recruiting.invitations import finishers, invite
from studies.recruiting.links import recruiting_link

study_tab(65, "Recruiting", "recruiting", "change")


class RecruitingForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = Study.RECRUITING_FIELDS

    def __init__(self, request: HttpRequest, study: Study) -> None:
        super().__init__(request.POST or None, instance=study)
        # Linking two studies tells of the other's listeners, so it takes the right to run that one.
        allowed = Study.for_user(request.user, "change").exclude(pk=study.pk)
        chosen = {
            "barred_by": study.barred_by.all(),
            "follow_up_of": [study.follow_up_of] if study.follow_up_of else [],
        }
        for name, kept in chosen.items():
            field: Any = self.fields[name]
            field.queryset = Study.objects.filter(
                pk__in=[*allowed.values_list("pk", flat=True), *(s.pk for s in kept)]
            )
            field.label_from_instance = lambda other: other.slug

    def clean(self) -> dict[str, Any]:
        data = super().clean() or {}
        if data.get("barred_by") and data.get("recruiter") == Recruiter.LINK:
            self.add_error("barred_by", NEEDS_IDS)
        return data


@study_panel(45, "studies/panels/recruiting.html")
def recruiting_panel(request: HttpRequest, study: Study) -> dict[str, Any]:
    return {"questions": study.questions.count()}


@study_view("recruiting/", "recruiting", "change")
def recruiting(request: HttpRequest, study: Study) -> HttpResponse:
    form = RecruitingForm(request, Study.objects.get(pk=study.pk))
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect(request.path)
    return study_page(
        request,
        study,
        "recruiting",
        form=form,
        link=recruiting_link(study, request),
        invited=study.invitations.count(),
        approved=rosters.approved_ids(study),
        consent_versions=study.consent_versions.all(),
    )


@study_view("recruiting/invite/", "invite", "change")
@require_POST
def add_invitations(request: HttpRequest, study: Study) -> HttpResponse:
    earlier: Any = study.follow_up_of if "finishers" in request.POST else None
    if earlier and not earlier.allows(request.user, "change"):
        messages.error(request, f"Only those who run “{earlier.slug}” may see who finished it.")
    else:
        names = (
            finishers(earlier) if earlier else request.POST.get("names", "").replace("\x00", "").splitlines()
        )
        messages.success(request, f"New invitations: {invite(study, names)}.")
    return redirect("admin:studies_study_recruiting", study.pk)


@study_view("recruiting/invitations.csv", "invitations_csv", "change")
def invitations_csv(request: HttpRequest, study: Study) -> HttpResponse:
    link = recruiting_link(study, request)
    rows = [
        [invitation.recruit_id, f"{link}?invite={invitation.token}"] for invitation in study.invitations.all()
    ]
    return _download(study, "invitations", (["person", "link"], rows))


@study_view("recruiting/approvals.csv", "approvals_csv", "change")
def approvals_csv(request: HttpRequest, study: Study) -> HttpResponse:
    return _download(study, "approvals", rosters.approval_list(study))


@study_view("recruiting/listeners.csv", "listeners_csv")
def listeners_csv(request: HttpRequest, study: Study) -> HttpResponse:
    return _download(study, "listeners", rosters.listener_table(study))


def _download(study: Study, name: str, table: rosters.Table) -> HttpResponse:
    write_csv(response := HttpResponse(content_type="text/csv; charset=utf-8"), *table)
    return as_download(response, f"{study.slug}-{name}.csv")
