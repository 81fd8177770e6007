"""The power planner's page."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from analysis.jobs import plan_power
from analysis.models import Report
from analysis.power.question import DESIGNS, QUESTION, SPREADS
from analysis.study.question import design_question
from inference.admin.base import admin_page, nav_link, site_view
from inference.admin.forms import param_field
from inference.models import Job
from studies.models import Study

_FURTHER = [param.name for param in SPREADS] + ["simulations", "seed"]

nav_link(42, "Power planner", "calculate", "admin:analysis_power")


class PowerForm(forms.Form):
    def __init__(self, user: Any, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        for param in QUESTION:
            field = self.fields[param.name] = param_field(param, {})
            field.required, field.label = param.required, str(field.label).replace(" sd", " SD")
        self.fields["design"].choices = DESIGNS.items()  # type: ignore[attr-defined]
        studies = Study.for_user(user).exclude(state=Study.State.DRAFT)
        uploads = Report.for_user(user).filter(study=None, made_at__isnull=False)
        self.fields["pilot"] = forms.ChoiceField(
            choices=[
                ("", "None: assume SDs for a score from 0 to 100"),
                *((f"study:{study.pk}", f"Study {study.slug}") for study in studies),
                *((f"report:{report.pk}", f"Table {report.title}") for report in uploads),
            ],
            required=False,
            help_text="Answers from which the SDs are estimated.",
        )

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in _FURTHER]

    def other_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _FURTHER]


@site_view("power/", "analysis_power")
def planner(request: HttpRequest) -> HttpResponse:
    initial, job = {}, None
    if slug := request.GET.get("study"):
        initial = design_question(get_object_or_404(Study.for_user(request.user), slug=slug))
    if (key := request.GET.get("job", "")).isdecimal() and len(key) < 18:
        job = get_object_or_404(
            Job, pk=key, created_by=request.user, kind=f"{plan_power.run.__module__}.plan_power"
        )
        initial = job.arguments["question"] | {"pilot": job.arguments["pilot"]}
    form = PowerForm(request.user, request.POST if request.method == "POST" else None, initial)
    if form.is_valid():
        question = dict(form.cleaned_data)
        pilot = question.pop("pilot")
        # With the user as its subject, two people who ask the same get a job each.
        user: Any = request.user
        job = plan_power.enqueue("Power simulation", subject=user, by=user, question=question, pilot=pilot)
        return redirect(f"{request.path}?job={job.pk}")
    return admin_page(request, "analysis/power.html", "Plan the number of listeners", form=form, job=job)
