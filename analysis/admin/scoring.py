"""A study's scoring rules."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from analysis.models import Scoring
from inference.admin.base import admin_page
from inference.errors import UserError
from inference.scoring import Rules, normalise, score
from studies.admin.base import study_view
from studies.models import Study

_LISTS = ("spellings", "homophones", "typos")


def _lines(label: str, help_text: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 3})
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=500_000, widget=widget
    )


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[,;\t\n，、；]", text) if entry.strip()]


class RulesForm(forms.Form):
    spellings = _lines(
        "Accepted spellings", "Forms that stand for each other, a group to a line: colour, color"
    )
    homophones = _lines("Accepted homophones", "A group to a line: their, there, they're")
    typos = _lines("Accepted typos", "What was typed and what was meant, a pair to a line: teh, the")
    keywords = _lines(
        "Keywords",
        "A sentence, a bar and its keywords, on each line: The kettle boiled over | kettle, boiled",
    )
    ignored_words = _lines("Words that are never keywords", "For the other sentences, such as: a, the, of")

    def __init__(self, study: Study, rules: dict[str, Any], data: Any) -> None:
        initial = {name: "\n".join(", ".join(group) for group in rules.get(name, [])) for name in _LISTS}
        initial["keywords"] = "\n".join(
            f"{' '.join(text.split())} | {', '.join(words)}"
            for text, words in rules.get("keywords", {}).items()
        )
        super().__init__(data, initial=initial | {"ignored_words": ", ".join(rules.get("ignored_words", []))})
        self.study, self.rules = study, rules

    def clean_keywords(self) -> dict[str, list[str]]:
        sentences = self.study.items.values_list("text", "recording__text", "recording__corpus__language")
        known = {
            normalise(frozen or text, language): (frozen or text, language)
            for frozen, text, language in sentences
        }
        keywords = {}
        for line in filter(str.strip, self.cleaned_data["keywords"].splitlines()):
            given, _, words = line.rpartition("|")
            matches = (
                known.get(normalise(given, language)) for language in {tag for _, tag in known.values()}
            )
            if not given.strip() or not (match := next(filter(None, matches), None)):
                raise forms.ValidationError(
                    f"“{line[:80]}” does not start with a sentence of this study and a bar."
                )
            text, language = match
            keywords[text] = _entries(words)
            try:
                score(text, "", language, Rules(keywords={text: keywords[text]}))
            except UserError as error:
                raise forms.ValidationError(str(error)) from error
        return keywords

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        lists = {
            name: [_entries(line) for line in data[name].splitlines() if line.strip()] for name in _LISTS
        }
        try:
            words = {"keywords": data["keywords"], "ignored_words": _entries(data["ignored_words"])}
            rules = Rules.from_dict(self.rules | lists | words)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        self.rules = rules.to_dict()


@study_view("scoring/", "scoring")
def scoring_rules(request: HttpRequest, study: Study) -> HttpResponse:
    form = RulesForm(study, Scoring.of(study).rules, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if form.rules != Scoring.of(study).rules:
            Scoring.objects.update_or_create(
                study=study, defaults={"rules": form.rules, "changed_at": timezone.now()}
            )
        messages.success(request, "The rules are saved. The next report uses them.")
        return redirect(study)
    return admin_page(
        request,
        "analysis/scoring.html",
        "Scoring rules",
        study=study,
        form=form,
        can_change=study.allows(request.user, "change"),
    )
