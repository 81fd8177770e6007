"""Forms for a draft's parts. Their fields come from the models, so a new field appears by itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from inference.admin.forms import bound_data
from inference.models import Corpus
from studies.building.sources import corpora_of
from studies.models import Block, Condition, Group, Study


@contextmanager
def editing(study: Study) -> Iterator[None]:
    """Changes to a design: all or none, and never once the study has opened."""
    with transaction.atomic():
        Study.objects.select_for_update(no_key=True).get(pk=study.pk).require_draft()
        yield


def own_fields(model: type[Model], *but: str) -> list[str]:
    """In the order of their declaration."""
    fields = sorted([*model._meta.fields, *model._meta.many_to_many])
    return [
        field.name for field in fields if field.editable and not field.primary_key and field.name not in but
    ]


class PartForm(forms.ModelForm):
    def __init__(self, request: HttpRequest, study: Study, part: Model, siblings: QuerySet) -> None:
        super().__init__(bound_data(request), instance=part)
        self.study, self.siblings = study, siblings.exclude(pk=part.pk)
        # A ready-made corpus gives up recordings by name, so being in the study is not enough to offer it.
        kept = (
            Corpus.objects.filter(pk=part.ready_made_id or 0)
            if isinstance(part, Condition)
            else corpora_of(study)
        )
        choices: dict[type[Model], QuerySet] = {
            Corpus: Corpus.for_user(request.user) | kept,
            Condition: study.conditions.exclude(pk__in=[part.pk] if isinstance(part, Condition) else []),
        }
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                field.queryset = choices[field.queryset.model]
                field.empty_label = field.empty_label and "None"
            elif isinstance(field, forms.TypedChoiceField):
                field.choices = [(key, name if key else "None") for key, name in field.choices]  # type: ignore[misc, union-attr]

    def clean_name(self) -> str:
        if self.siblings.filter(name=self.cleaned_data["name"]).exists():
            raise forms.ValidationError("Another one has this name.")
        return self.cleaned_data["name"]

    def offer_everywhere(self, label: str) -> None:
        self.fields["everywhere"] = forms.BooleanField(label=label, required=False)

    def copy_changes(self, others: QuerySet) -> None:
        if not self.cleaned_data.get("everywhere"):
            return
        # A form trims text, which is no change of the researcher's.
        same = {
            name
            for name, was in self.initial.items()
            if isinstance(was, str) and was.strip() == self.cleaned_data.get(name)
        }
        changed = set(self.changed_data).intersection(self.initial) - same - {"name"}
        for other in others:
            for name in changed:
                field: Any = other._meta.get_field(name)
                field.save_form_data(other, self.cleaned_data[name])
            other.save()


class ConditionForm(PartForm):
    class Meta:
        model = Condition
        fields = own_fields(Condition, "study", "steps")

    def offer_blocks(self) -> None:
        names = sorted(set(Block.objects.filter(group__study=self.study).values_list("name", flat=True)))
        self.fields["blocks"] = forms.MultipleChoiceField(
            label="Add it to these blocks",
            choices=[(name, name) for name in names],
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text="In every group. To choose group by group, edit the blocks instead.",
        )


class GroupForm(PartForm):
    class Meta:
        model = Group
        fields = own_fields(Group, "study")


class BlockForm(PartForm):
    class Meta:
        model = Block
        fields = own_fields(Block, "group", "task", "params")
        widgets = {"conditions": forms.CheckboxSelectMultiple}
