"""Study templates. Each `Template` in a module here adds one."""

from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import get_supported_language_variant

from inference.errors import UserError
from inference.models import Corpus
from inference.recognisers import default_recogniser
from studies.models import Block, Study
from studies.study_templates.base import Draft, Template

_modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
TEMPLATES = {t.name: t for module in _modules for t in vars(module).values() if isinstance(t, Template)}
WORDED = ("title", "consent", "instructions")


@transaction.atomic
def create_study(
    slug: str, template: str, corpora: Sequence[Corpus], language: str = "", **fields: Any
) -> tuple[Study, list[str]]:
    """A draft study, and warnings of where the corpus falls short of the template.

    With no `language`, listeners read that of the first corpus if there is a translation, or else English.
    """
    if template not in TEMPLATES:
        raise UserError(f"there is no template “{template}”; choose from {', '.join(TEMPLATES)}")
    chosen = TEMPLATES[template]
    if not 1 <= len(set(corpora)) == len(corpora) <= chosen.max_corpora:
        most = "one corpus" if chosen.max_corpora == 1 else f"up to {chosen.max_corpora} different corpora"
        raise UserError(f"the template “{template}” takes {most}")
    language = language or _page_language(corpora[0])
    words = chosen.words(language)
    recogniser = default_recogniser(min(corpora, key=lambda c: c.language.startswith("en")).language)
    defaults = {name: words[name] for name in WORDED} | {"recognisers": recogniser}
    study = Study(slug=slug, template=template, language=language, **defaults | fields)
    try:
        study.full_clean()
    except ValidationError as error:
        raise UserError.of(
            [f"{name}: {' '.join(texts)}" for name, texts in error.message_dict.items()]
        ) from error
    study.save()
    draft = Draft(study, list(corpora))
    chosen.fill(draft)
    study.save()
    return study, draft.warnings


def follow_language(study: Study, former: str) -> None:
    """Translate the texts that are still the template's own. The caller saves the study."""
    if study.template not in TEMPLATES or study.language == former:
        return
    old, new = (TEMPLATES[study.template].words(language) for language in (former, study.language))
    for name in WORDED:
        if getattr(study, name) == old[name]:
            setattr(study, name, new[name])
    if old["question"] and not study.is_frozen:
        for block in Block.objects.filter(group__study=study, params__question=old["question"]):
            block.params["question"] = new["question"]
            block.save()


def _page_language(corpus: Corpus) -> str:
    try:
        return get_supported_language_variant(corpus.language.lower().replace("_", "-"))
    except LookupError:
        return "en"
