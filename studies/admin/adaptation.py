"""Start model adaptation from a study's page, and see its runs."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from inference.adaptation import MODES, Plan
from inference.adaptation.estimate import TWO_CORES, estimate_seconds, in_words
from inference.adaptation.plan import MAX_RUNS, Settings
from inference.admin.base import admin_page
from inference.errors import UserError
from inference.models import Job
from inference.recognisers import default_recogniser
from studies.admin.base import study_panel, study_view
from studies.building.design import Design
from studies.model_listeners.material import degraded_blocks, study_material
from studies.model_listeners.runs import DEFAULT_RUNS, jobs_of, reported_runs, start_adaptation
from studies.models import Adaptation, AdaptedRun, Study
from studies.models.block import MAX_TRIALS

METHODS = {
    "replay": "Replay (recommended)",
    "paper": "Sun et al. 2024, one setting",
    "validation": "Sun et al. 2024, best of 15 settings on validation sentences",
    "test": "Sun et al. 2024, best of 15 settings on the test sentences (optimistic)",
}


class AdaptationForm(forms.Form):
    model = forms.ChoiceField(label="Recogniser", help_text="Add others in the study's settings.")
    conditions = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    modes = forms.MultipleChoiceField(
        choices=MODES.items(),
        initial=list(MODES),
        widget=forms.CheckboxSelectMultiple,
        help_text="Self-supervised stands for listeners without feedback, supervised for those with it.",
    )
    method = forms.ChoiceField(label="Recipe", choices=METHODS.items())
    runs = forms.IntegerField(
        min_value=1,
        max_value=MAX_RUNS,
        initial=DEFAULT_RUNS,
        help_text="Runs differ by several points, so a test against people needs several.",
    )
    clear = forms.IntegerField(label="Clear sentences", min_value=0, max_value=MAX_TRIALS, initial=Plan.clear)
    degraded = forms.IntegerField(label="Degraded sentences", min_value=1, max_value=MAX_TRIALS)

    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data)
        self.study, design = study, Design(study)
        blocks = list(degraded_blocks(design))
        if not blocks or not design.is_built:
            raise UserError("Models adapt to a built study in which people transcribe processed speech.")
        names = list(dict.fromkeys(condition.name for _, condition in blocks))
        models = study.recogniser_names or [default_recogniser(design.items[0].recording.corpus.language)]
        fields: dict[str, Any] = self.fields
        fields["model"].choices = [(name, name) for name in models]
        fields["conditions"].choices = [(name, name) for name in names]
        self.initial = {"conditions": names, "degraded": max(block.trials for block, _ in blocks)}

    def plan(self) -> Plan:
        data = self.cleaned_data
        plan = Plan(
            tuple(dict.fromkeys(data["conditions"])),
            tuple(dict.fromkeys(data["modes"])),
            tuple(range(self.study.seed, self.study.seed + data["runs"])),
            (Settings("replay" if data["method"] == "replay" else "paper"),),
            clear=data["clear"],
            degraded=data["degraded"],
        )
        return plan.with_grid(data["method"]) if data["method"] in ("validation", "test") else plan


@study_view("adapt/", "adapt", "change")
def adapt(request: HttpRequest, study: Study) -> HttpResponse:
    """Two steps, so that the time is known before anything starts."""
    form, context = AdaptationForm(study, request.POST or None), {}
    if form.is_valid() and "back" not in request.POST:
        try:
            material = study_material(study, plan := form.plan())
        except UserError as error:
            form.add_error(None, str(error))
        else:
            if "start" in request.POST:
                start_adaptation(study, form.cleaned_data["model"], plan, request.user)
                return redirect(study)
            seconds = estimate_seconds(material, plan, TWO_CORES[plan.candidates[0].recipe])
            context = {"plan": plan, "material": material, "duration": in_words(*seconds)}
            context["recipe"] = METHODS[form.cleaned_data["method"]]
    return admin_page(request, "studies/adapt.html", "Adapt a model", study=study, form=form, **context)


@study_view("adapt/<int:adaptation_id>/delete/", "delete_adaptation")
@require_POST
def delete(request: HttpRequest, study: Study, adaptation_id: int) -> HttpResponse:
    adaptation = get_object_or_404(study.adaptations, pk=adaptation_id)
    if jobs_of(adaptation).filter(state__in=Job.ACTIVE).exists():
        raise UserError("Cancel the job before deleting its runs.")
    jobs_of(adaptation).delete()
    adaptation.delete()
    messages.success(request, "The runs are deleted. Starting the same ones again restores them.")
    return redirect(study)


@study_panel(60, "studies/panels/adaptation.html")
def model_runs(request: HttpRequest, study: Study) -> dict[str, Any] | None:
    design, adaptations = Design(study), list(study.adaptations.all())
    if not adaptations and not any(degraded_blocks(design)):
        return None
    reported = {run.pk for run in reported_runs(study)} if adaptations else set()
    return {"is_built": design.is_built, "requests": [_summary(one, reported) for one in adaptations]}


def _summary(adaptation: Adaptation, reported: set[int]) -> dict[str, Any]:
    cells: dict[tuple[str, str], list[AdaptedRun]] = defaultdict(list)
    for run in adaptation.runs.defer("outcome"):
        cells[run.condition, MODES[run.mode]].append(run)
    plan = Plan.from_dict(adaptation.plan)
    grid = f"paper, best of {len(plan.candidates)} settings on {plan.selection} sentences"
    return {
        "adaptation": adaptation,
        "settings": plan.candidates[0] if plan.selection == "default" else grid,
        "done": sum(map(len, cells.values())),
        "rows": [
            {
                "condition": condition,
                "mode": mode,
                "runs": len(runs),
                "first": fmean(run.first for run in runs),
                "last": fmean(run.last for run in runs),
                "skipped": sum(run.skipped_updates for run in runs),
                "reported": runs[0].pk in reported,
            }
            for (condition, mode), runs in cells.items()
        ],
    }
