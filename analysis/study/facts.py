"""A study's response table and description."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
from django.db.models import Count
from django.utils import timezone

from analysis.inputs.description import ConditionFacts, Description, GroupFacts
from analysis.inputs.plan import Plan
from analysis.models import Scoring
from analysis.study.methods import methods_of
from inference.audio import Audio
from inference.errors import UserError
from inference.languages import base_language
from inference.models import Transcript
from inference.response_table import ResponseTable, from_rows
from studies.models import Clip, Condition, Item, Participant, Pool, Study
from studies.response_table import item_columns, response_rows
from studies.visits.script import Script, script_of

_NOT_STARTED = {
    Participant.Stage.SCREENED_OUT: "screened out",
    Participant.Stage.WITHDRAWN: "withdrew and had their data erased",
}


def table_of(study: Study, pool: str) -> ResponseTable:
    return from_rows(response_rows(study, pool), study.slug)


def language_of(study: Study) -> str:
    """That of the sentences that have text. One report scores by one language's rules."""
    scored = study.items.exclude(text="").filter(role=Item.Role.TEST)
    tags = sorted(set(scored.values_list("recording__corpus__language", flat=True)))
    typed = any(block.task.uses_text for block in script_of(study).blocks.values())
    if typed and len(set(map(base_language, tags))) > 1:
        raise UserError(
            f"“{study.slug}” mixes the languages {', '.join(tags)}, and a report scores one. Download its "
            "responses, and run `listenlab analyze` on each language's rows."
        )
    return tags[0] if tags else "en"


def description_of(study: Study, pool: str) -> Description:
    script, scoring = script_of(study), Scoring.of(study)
    clips = list(
        Clip.objects.filter(item__study=study, item__role=Item.Role.TEST, condition__isnull=False)
        .select_related("rendition__stimulus")
        .defer("rendition__stimulus__time_map")
    )
    names = item_columns(script)
    everyone = study.participants.filter(pool=pool)
    visits = everyone.filter(slot__isnull=False).exclude(stage__in=_NOT_STARTED)
    started = dict(visits.order_by().values_list("slot__row__group").annotate(Count("pk")))
    active = visits.filter(
        ended_at=None, last_seen_at__gt=timezone.now() - timedelta(minutes=study.lease_minutes)
    )
    under_way = dict(active.order_by().values_list("slot__row__group").annotate(Count("pk")))
    return Description(
        title=f"{study.title} ({study.slug})",
        language=language_of(study),
        plan=Plan.from_dict(study.analysis_plan),
        rules=scoring.as_rules(),
        synthetic_speech=script.is_synthetic,
        conditions={one.name: _facts(one) for one in script.conditions.values()},
        groups={
            group.name: GroupFacts(
                group.listeners if pool == Pool.REAL else None,
                started.get(group.pk, 0),
                under_way.get(group.pk, 0),
            )
            for group in study.groups.all()
        },
        not_started={
            text: n for stage, text in _NOT_STARTED.items() if (n := everyone.filter(stage=stage).count())
        },
        methods=list(methods_of(study, script, scoring, pool)),
        provenance=_provenance(study, pool),
        stimuli=[
            {
                "condition": script.conditions[clip.condition_id].name,
                "item": names[clip.item_id]["item"],
                "hash": clip.rendition.sha256,
            }
            for clip in clips
            if clip.condition_id
        ],
        examples=_examples(script, clips),
    )


def _facts(condition: Condition) -> ConditionFacts:
    parts = [f"Ready-made audio from {condition.ready_made}."] if condition.ready_made else []
    if condition.steps or not (parts or condition.same_duration_as):
        parts.append(condition.chain.describe())
    if condition.same_duration_as:
        parts.append(
            f"Constant speed (WSOLA), giving each sentence its duration in {condition.same_duration_as}."
        )
    return ConditionFacts(condition.steps, " ".join(parts), condition.speed)


def _provenance(study: Study, pool: str) -> dict[str, str]:
    facts = {"Study": f"{study.slug} ({study.state}), {pool} pool", "Seed of the design": str(study.seed)}
    dates = {"Opened": study.opened_at, "Closed": study.closed_at}
    facts |= {name: f"{moment:%Y-%m-%d %H:%M} UTC" for name, moment in dates.items() if moment}
    transcripts = Transcript.objects.filter(
        model__in=study.recogniser_names, rendition__clips__item__study=study
    )
    # The latest revision of a model is the one whose transcripts the table holds.
    for model, revision in dict(transcripts.order_by("pk").values_list("model", "revision")).items():
        facts[f"Revision of {model}"] = revision
    return facts | ({"Digest of the design": study.built_digest} if study.built_digest else {})


def _examples(script: Script, clips: list[Clip]) -> dict[str, Audio]:
    """The first of the sentences that exist in the most conditions."""
    by_item: dict[int, list[Clip]] = {}
    for clip in clips:
        by_item.setdefault(clip.item_id, []).append(clip)
    chosen = {clip.condition_id: clip for clip in max(by_item.values(), key=len, default=[])}
    examples = {}
    for key, condition in script.conditions.items():
        if clip_here := chosen.get(key):
            time_map = clip_here.rendition.stimulus.time_map
            examples[condition.name] = replace(
                clip_here.rendition.audio(), time_map=np.array(time_map) if time_map else None
            )
    return examples
