"""The corpora, noises and adjusters that a study draws on."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from inference.errors import UserError
from inference.models import Corpus
from inference.steps import parse_chain
from studies.models import Block, Study


def corpora_of(study: Study) -> QuerySet[Corpus]:
    return Corpus.objects.filter(
        Q(pk__in=study.items.values("recording__corpus"))
        | Q(pk__in=study.conditions.values("ready_made"))
        | Q(pk__in=Block.objects.filter(group__study=study).values("corpus"))
    )


def files_named(chains: Iterable[str]) -> set[tuple[str, str]]:
    """The kind and name of every file that these steps use."""
    named = set()
    for steps in chains:
        try:
            calls = parse_chain(steps).calls
        except UserError:
            continue
        named |= {
            (p.asset, c.values[p.name]) for c in calls for p in c.step.params if p.asset and c.values[p.name]
        }
    return named


def files_of(study: Study) -> set[tuple[str, str]]:
    return files_named(study.conditions.values_list("steps", flat=True))
