"""Study templates. Each module here that defines TEMPLATE adds one."""

from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from inference.errors import UserError
from inference.models import Corpus
from inference.recognisers import default_recogniser
from studies.models import Study
from studies.study_templates.base import CONSENT, Draft, Template

_modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
TEMPLATES: dict[str, Template] = {m.TEMPLATE.name: m.TEMPLATE for m in _modules if hasattr(m, "TEMPLATE")}


@transaction.atomic
def create_study(
    slug: str, template: str, corpora: Sequence[Corpus], **fields: Any
) -> tuple[Study, list[str]]:
    """A draft study, and warnings of where the corpus falls short of the template."""
    if template not in TEMPLATES:
        raise UserError(f"there is no template “{template}”; choose from {', '.join(TEMPLATES)}")
    preset = TEMPLATES[template]
    if not 1 <= len(set(corpora)) == len(corpora) <= preset.max_corpora:
        most = "one corpus" if preset.max_corpora == 1 else f"up to {preset.max_corpora} different corpora"
        raise UserError(f"the template “{template}” takes {most}")
    defaults = {
        "title": preset.listener_title,
        "consent": CONSENT,
        "instructions": preset.instructions,
        "recognisers": default_recogniser(min(corpora, key=lambda c: c.language.startswith("en")).language),
    }
    study = Study(slug=slug, template=template, **defaults | fields)
    try:
        study.full_clean()
    except ValidationError as error:
        raise UserError.of(
            [f"{name}: {' '.join(texts)}" for name, texts in error.message_dict.items()]
        ) from error
    study.save()
    draft = Draft(study, list(corpora))
    preset.fill(draft)
    return study, draft.warnings
