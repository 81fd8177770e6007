"""The last look before listeners come: checks, durations and previews. Then opening and closing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from studies.admin.base import study_page, study_tab, study_view
from studies.building.checks import design_errors, opening_errors
from studies.building.design import Design
from studies.building.dry_run import dry_run, dry_run_warnings
from studies.building.lifecycle import close_study, open_study
from studies.building.warnings import design_warnings
from studies.models import Row, Study
from studies.recruiting.links import preview_path
from studies.visits.script import script_of

LONG_MINUTES = 45
study_tab(40, "Preview", "preview")


@study_view("preview/", "preview")
def preview(request: HttpRequest, study: Study) -> HttpResponse:
    design = Design(study)
    minutes = _minutes(study) if design.is_built else {}
    errors, warnings = [], []
    if not study.is_frozen:
        errors = opening_errors(design)
        warnings = [] if errors and design_errors(design) else design_warnings(design)
        warnings += dry_run_warnings(dry_run(study)) if design.is_built else []
        if max(minutes.values(), default=0) > LONG_MINUTES:
            warnings.append(
                f"A visit takes over {LONG_MINUTES} minutes. Tired listeners answer worse, or leave."
            )
    groups = [(group, minutes.get(group.pk), preview_path(study, group.pk)) for group in design.groups]
    return study_page(
        request,
        study,
        "preview",
        errors=errors,
        warnings=warnings,
        is_built=design.is_built,
        groups=groups,
        listeners=sum(group.listeners for group in design.groups),
        hours=sum(group.listeners * minutes.get(group.pk, 0) for group in design.groups) / 60,
    )


def _minutes(study: Study) -> dict[int, int]:
    """How long a visit takes in each group, judged by its first listener's trials."""
    plans = Row.objects.filter(group__study=study, number=1).values_list("group", "trials")
    script = script_of(study)
    return {group: max(1, round(script.seconds(plan) / 60)) for group, plan in plans}


@study_view("open/", "open")
@require_POST
def open_to_listeners(request: HttpRequest, study: Study) -> HttpResponse:
    open_study(study)
    messages.success(request, "The study is open. Send out its link.")
    return redirect(study)


@study_view("close/", "close")
@require_POST
def close(request: HttpRequest, study: Study) -> HttpResponse:
    close_study(study)
    messages.success(request, "The study is closed. Listeners under way can still finish.")
    return redirect(study)
