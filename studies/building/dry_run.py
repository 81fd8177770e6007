"""How well the recognisers do in each condition, known before any listener is paid."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from django.db.models import F, QuerySet

from inference.errors import UserError
from inference.models import Transcript
from inference.scoring import score, writes_spaces
from studies.models import Block, Clip, Condition, Item, Study

FLOOR, CEILING = 10, 95
# Bounds the page's time. A larger study is judged on its first sentences, the same in every condition.
MOST_SCORED = 1000


@dataclass(frozen=True)
class Outcome:
    model: str
    condition: Condition
    sentences: int
    percent: float
    verdict: str
    """floor, ceiling or empty."""


def counts_words(study: Study, language: str) -> bool:
    return (
        study.primary_measure != Study.Measure.ACCURACY if study.primary_measure else writes_spaces(language)
    )


@lru_cache(maxsize=8192)
def percent_correct(text: str, heard: str, language: str, words: bool) -> float | None:
    """None where the text has nothing to score."""
    try:
        result = score(text, heard, language)
    except UserError:
        return None
    return result.percent_words_correct if words else result.accuracy


def heard_in(study: Study, clips: QuerySet[Clip]) -> dict[tuple[int, str], tuple[int, str, float | None]]:
    """For each clip's id and recogniser: the condition's id, the latest transcript and its score."""
    rows = (
        Transcript.objects.filter(
            model__in=study.recogniser_names,
            rendition__clips__in=clips,
            language=F("rendition__clips__item__recording__corpus__language"),
        )
        .order_by("pk")
        .values_list(
            "rendition__clips",
            "model",
            "rendition__clips__condition",
            "rendition__clips__item__text",
            "text",
            "language",
        )
    )
    return {
        (clip, model): (
            condition,
            heard,
            percent_correct(text, heard, language, counts_words(study, language)),
        )
        for clip, model, condition, text, heard, language in rows
    }


def dry_run(study: Study) -> list[Outcome]:
    conditions = study.conditions.in_bulk()
    most = max(5, MOST_SCORED // max(1, len(conditions) * len(study.recogniser_names)))
    items = study.items.filter(role=Item.Role.TEST).exclude(text="").values_list("pk", flat=True)[:most]
    clips = Clip.objects.filter(item__in=list(items), condition__isnull=False)
    scores = defaultdict(list)
    for (_, model), (pk, _, percent) in heard_in(study, clips).items():
        if percent is not None:
            scores[model, pk].append(percent)
    blocks = Block.objects.filter(group__study=study, practice=False).prefetch_related("conditions")
    typed = {c.pk for block in blocks if block.kind.uses_text for c in block.conditions.all()}
    outcomes = []
    for (model, pk), percents in sorted(scores.items()):
        condition, mean = conditions[pk], fmean(percents)
        # A rating does not depend on the words, and untouched speech is meant to be easy.
        is_easy = mean > CEILING and not condition.is_unprocessed
        verdict = "floor" if mean < FLOOR else "ceiling" if is_easy else ""
        outcomes.append(Outcome(model, condition, len(percents), mean, verdict if pk in typed else ""))
    return outcomes


def dry_run_warnings(outcomes: list[Outcome]) -> list[str]:
    advice = {
        "floor": f"under {FLOOR} %. If people do as badly, nothing can show: consider a milder setting",
        "ceiling": f"over {CEILING} %. If people do as well, nothing can show: consider a harder setting",
    }
    found = defaultdict(list)
    for outcome in outcomes:
        if outcome.verdict:
            found[outcome.verdict, outcome.model].append(f"“{outcome.condition}”")
    return [
        f"{verdict.capitalize()} in {', '.join(names)}: {model} scores {advice[verdict]}."
        for (verdict, model), names in found.items()
    ]
