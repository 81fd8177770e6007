"""The words that listeners read, the order of trials, and the analysis plan."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from inference.admin.forms import bound_data
from inference.models.shared import ROLES
from studies.admin.base import study_page, study_tab, study_view
from studies.admin.design_forms import own_fields
from studies.models import Study
from studies.study_templates import follow_language

OWN_PAGES = (*Study.RECRUITING_FIELDS, *Study.SCREENING_FIELDS, *ROLES["view"])
FIELDS = own_fields(Study, *OWN_PAGES)
READ = ("title", "slug", "language", "consent", "instructions", "debrief")
SECTIONS = {
    "What listeners read": READ,
    "Running the study": [name for name in FIELDS if name not in (*READ, *Study.PLAN_FIELDS)],
    "Analysis plan": Study.PLAN_FIELDS,
}
SettingsForm = forms.modelform_factory(Study, fields=FIELDS, labels={"slug": "Short name"})

study_tab(70, "Settings", "change")


@study_view("settings/", "change")
def settings_page(request: HttpRequest, study: Study) -> HttpResponse:
    form = SettingsForm(bound_data(request), instance=Study.objects.get(pk=study.pk))
    for name in Study.FROZEN_FIELDS if study.is_frozen else ():
        if name in form.fields:
            form.fields[name].disabled = True
    if form.is_valid():
        open_fields = [name for name, field in form.fields.items() if not field.disabled]
        for name in open_fields:
            setattr(study, name, form.cleaned_data[name])
        with transaction.atomic():
            follow_language(study, form.initial["language"])
            study.save(update_fields=open_fields)
        messages.success(request, "Saved.")
        return redirect(request.path)
    sections = {title: [form[name] for name in names] for title, names in SECTIONS.items()}
    return study_page(request, study, "settings", form=form, sections=sections)
