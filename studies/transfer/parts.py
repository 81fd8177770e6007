"""Every model that belongs to a study is named here once, and a test fails for one that is not.

Fields need no list: a design's editable ones go into the YAML file, and an archive with data takes the rest.
Models are named by label, because some belong to apps that this one may not import.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from inference.models.shared import ROLES
from studies.models import Study

FORMAT = 1


@dataclass(frozen=True)
class Part:
    label: str
    study_path: str
    """The lookup from the model to its study. Its first step is the part's parent."""
    key: str = ""
    """What it is called in a YAML file."""

    @property
    def model(self) -> Any:
        return apps.get_model(self.label)

    @property
    def parent(self) -> Any:
        return self.model._meta.get_field(self.study_path.partition("__")[0])

    @property
    def relations(self) -> dict[str, str]:
        """For each foreign key, the label of the model that it refers to."""
        return {f.name: f.related_model._meta.label_lower for f in self.model._meta.fields if f.is_relation}

    def rows(self, study: Study) -> QuerySet:
        return self.model._base_manager.filter(**{self.study_path: study.pk}).order_by("pk")


STUDY = Part("studies.study", "pk")
DESIGN = (
    Part("studies.condition", "study", "conditions"),
    Part("studies.group", "study", "groups"),
    Part("studies.block", "group__study", "blocks"),
    Part("studies.question", "study", "questions"),
    Part("analysis.scoring", "study", "scoring"),
    Part("studies.item", "study", "sentences"),
)
# In an order that lets each refer to those before it.
RECORDS = (
    Part("inference.stimulus", "renditions__clips__item__study"),
    Part("inference.rendition", "clips__item__study"),
    Part("inference.transcript", "rendition__clips__item__study"),
    Part("studies.clip", "item__study"),
    Part("studies.row", "group__study"),
    Part("studies.slot", "study"),
    Part("studies.consentversion", "study"),
    Part("studies.invitation", "study"),
    Part("studies.participant", "study"),
    Part("studies.response", "participant__study"),
    Part("studies.play", "participant__study"),
    Part("studies.override", "participant__study"),
    Part("studies.adaptation", "study"),
    Part("studies.adaptedrun", "adaptation__study"),
)
LEFT_BEHIND = {"analysis.report": "It is made again from the answers."}

MEMBERS = ROLES["view"]
FROM_ANSWERS = {"analysis.scoring": ("proposals", "refused", "changed_at")}
"""Editable fields that are data rather than design."""
SECRETS = {
    "studies.participant": ("token", "join_key", "submission_hash"),
    "studies.invitation": ("token",),
    "studies.slot": ("address",),
}
"""They would let an archive's reader act as a listener, so an import makes new ones."""
FILES = {"inference.stimulus": "file", "inference.rendition": "file"}


@cache
def children(parent: Part) -> list[Part]:
    return [part for part in DESIGN if part.parent.related_model is parent.model]


@cache
def design_fields(part: Part) -> dict[str, Any]:
    """The fields in a YAML file, with the name first."""
    meta = part.model._meta
    skipped = {*MEMBERS, *FROM_ANSWERS.get(part.label, ()), part.study_path.partition("__")[0]}
    fields = [
        f for f in sorted([*meta.fields, *meta.many_to_many]) if not f.primary_key and f.name not in skipped
    ]
    fields = [f for f in fields if f.editable or (part is STUDY and f.name == "template")]
    later = (*Study.RECRUITING_FIELDS, *Study.SCREENING_FIELDS) if part is STUDY else ()
    return {
        f.name: f for f in sorted(fields, key=lambda f: (f.name not in ("name", "slug"), f.name in later))
    }


def record_fields(part: Part) -> list[Any]:
    """The fields that only an archive with data carries."""
    skipped = set(SECRETS.get(part.label, ()))
    if part not in RECORDS:
        skipped |= {*design_fields(part), part.study_path.partition("__")[0]}
    return [field for field in part.model._meta.fields if not field.primary_key and field.name not in skipped]


def design_rows(part: Part, study: Study) -> QuerySet:
    """In the order of the YAML file, which is the order in which an import creates them."""
    return part.rows(study).order_by(*part.model._meta.ordering or ["pk"])
