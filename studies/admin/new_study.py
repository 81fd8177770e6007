"""The first two steps of the guided path: recordings, then a template."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify

from inference.admin.base import admin_page
from inference.admin.forms import bound_data
from inference.admin.uploading import upload_corpus
from inference.errors import UserError
from inference.models import Corpus
from studies.admin.next_step import PATH
from studies.models import Study
from studies.study_templates import TEMPLATES, create_study

REFERENCE = re.compile(r"natural|ref|gt\b|ground|orig|human|clean|source|real|raw|recorded", re.IGNORECASE)
RECENT_CORPORA = 12


def choose_recordings(request: HttpRequest) -> HttpResponse:
    recent = Corpus.for_user(request.user).annotate(size=Count("recordings")).order_by("-pk")[:RECENT_CORPORA]
    then = "admin:studies_study_template"
    return upload_corpus(request, "studies/new.html", then, title="New study", corpora=recent, path=PATH)


class TemplateForm(forms.Form):
    template = forms.ChoiceField(
        choices=[(name, name) for name in TEMPLATES], error_messages={"required": "Choose a template."}
    )
    corpus = forms.ModelChoiceField(
        Corpus.objects.none(),
        empty_label=None,
        help_text="When systems are compared, this one is the reference.",
    )
    others = forms.ModelMultipleChoiceField(
        Corpus.objects.none(),
        label="Further corpora or systems",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    slug = forms.SlugField(
        label="Short name",
        max_length=60,
        required=False,
        help_text="Listeners see it in the link, so keep the hypothesis out of it. Empty for “study”.",
    )
    language = forms.ChoiceField(
        label="Listeners read",
        choices=[("", "The recordings' language, or else English"), *settings.LANGUAGES],
        required=False,
    )
    dry_run = forms.BooleanField(
        label="Let a recogniser hear the stimuli too",
        initial=True,
        required=False,
        help_text="It shows floors and ceilings before anyone is paid, and joins the report. It needs texts.",
    )

    def __init__(self, request: HttpRequest) -> None:
        corpora = Corpus.for_user(request.user)
        super().__init__(bound_data(request), initial=_suggestion(list(corpora), request.GET.get("corpus")))
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = corpora

    def clean_slug(self) -> str:
        slug = slugify(self.cleaned_data["slug"])
        if Study.objects.filter(slug=slug).exists():
            raise forms.ValidationError(f"This name is taken. “{Study.free_name('slug', slug)}” is free.")
        return slug or Study.free_name("slug", "study")

    def create(self) -> tuple[Study, list[str]]:
        data = self.cleaned_data
        others = (
            data["others"].exclude(pk=data["corpus"].pk)
            if TEMPLATES[data["template"]].max_corpora > 1
            else []
        )
        fields = {} if data["dry_run"] else {"recognisers": ""}
        return create_study(
            data["slug"], data["template"], [data["corpus"], *others], data["language"], **fields
        )


def _suggestion(corpora: list[Corpus], pk: str | None) -> dict[str, Any]:
    chosen = next((corpus for corpus in corpora if str(corpus.pk) == pk), None)
    if chosen is None or not chosen.collection:
        return {"corpus": chosen}
    systems = [corpus for corpus in corpora if corpus.collection == chosen.collection]
    reference = next((corpus for corpus in systems if REFERENCE.match(corpus.system)), chosen)
    return {"corpus": reference, "others": systems, "template": "mos"}


def choose_template(request: HttpRequest) -> HttpResponse:
    if not Corpus.for_user(request.user).exists():
        return redirect("admin:studies_study_add")
    form = TemplateForm(request)
    if form.is_valid():
        try:
            with transaction.atomic():
                study, warnings = form.create()
                study.owners.add(request.user.pk)
        except UserError as error:
            form.add_error(None, forms.ValidationError([p[0].upper() + p[1:] for p in error.problems]))
        else:
            for warning in warnings:
                messages.warning(request, warning)
            return redirect("admin:studies_study_design", study.pk)
    corpus = form.initial["corpus"]
    untexted = (
        corpus if corpus and not corpus.collection and corpus.recordings.filter(text="").exists() else None
    )
    families = [
        (title, [template for template in TEMPLATES.values() if template.compares_systems == compares])
        for title, compares in (("Intelligibility and speed", False), ("Quality of systems", True))
    ]
    return admin_page(
        request,
        "studies/template.html",
        "New study",
        form=form,
        families=families,
        untexted=untexted,
        path=PATH,
    )
