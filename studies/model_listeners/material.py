"""A study's sentences and stimuli, as material for model adaptation."""

import json
from collections.abc import Iterator

from inference.adaptation import Material, Plan, Sentence
from inference.adaptation.material import split_spare, usable
from inference.audio import Audio
from inference.errors import UserError
from inference.models import Asset
from inference.progress import no_progress
from inference.recognisers.base import WINDOW_SECONDS
from inference.steps import Chain
from inference.stored.stimuli import make_stimuli
from studies.building.design import Design
from studies.models import Block, Clip, Condition, Item, Study
from studies.models.item import table_names


def degraded_blocks(design: Design) -> Iterator[tuple[Block, Condition]]:
    """Where people transcribe processed speech. A matched duration is a control, not a degradation."""
    for block in design.blocks:
        if block.task == "transcription" and not block.practice and not block.catch:
            for condition in design.conditions_of(block):
                if not (condition.is_unprocessed or condition.same_duration_as_id):
                    yield block, condition


def study_material(study: Study, plan: Plan) -> Material:
    """The test sentences are the very files that people hear; training sentences are made alike."""
    design = Design(study)
    if design.is_stale:
        raise UserError("The design has changed since it was built. Build it again.")
    names = table_names(design.items)
    conditions = {c.name: c for c in design.conditions.values() if c.name in plan.conditions}
    served = Clip.objects.filter(condition__in=conditions.values()).select_related("rendition", "condition")
    clips = {(clip.item_id, clip.condition.name): clip.rendition for clip in served if clip.condition}
    items = {names[item.pk]: item for item in design.items if item.text}
    tested = [
        _sentence(name, item)
        for name, item in items.items()
        if item.role == Item.Role.TEST and all((item.pk, condition) in clips for condition in plan.conditions)
    ]
    languages = {items[sentence.name].recording.corpus.language for sentence in tested}
    _check(tested, languages)
    (language,) = languages
    spare = [
        _sentence(name, item)
        for name, item in items.items()
        if item.role == Item.Role.ADAPTATION
        and item.recording.corpus.language == language
        and all(design.source(item, condition) for condition in conditions.values())
    ]
    heard = [item.text for item in design.items if item.role != Item.Role.ADAPTATION]
    ranked = usable(sorted(spare, key=lambda s: (s.seconds, s.digest)), language, heard)

    def audio(sentence: Sentence, name: str | None) -> Audio:
        item = items[sentence.name]
        if name and (item.pk, name) in clips:
            return clips[item.pk, name].audio()
        source = design.source(item, conditions[name] if name else None)
        assert source is not None
        (stimulus,) = make_stimuli([(source, conditions[name].chain if name else Chain())], no_progress)
        return stimulus.audio().scaled(10 ** (study.gain_db / 20))

    def fingerprint(name: str) -> str:
        files = [clips[items[sentence.name].pk, name].sha256 for sentence in tested]
        sources = [getattr(design.source(items[s.name], conditions[name]), "sha256", "") for s in ranked]
        return json.dumps([conditions[name].chain.fingerprint(Asset.path_of), files, sources])

    return Material(
        language,
        tuple(tested),
        *split_spare(ranked, plan),
        {None: str(study.gain_db)} | {name: fingerprint(name) for name in conditions},
        {name: condition.speed for name, condition in conditions.items()},
        audio,
    )


def _sentence(name: str, item: Item) -> Sentence:
    return Sentence(name, item.text, item.recording.sha256, item.recording.duration)


def _check(tested: list[Sentence], languages: set[str]) -> None:
    if not tested:
        raise UserError(
            "No sentence with text is heard in all of these conditions. Adapt to them one by one."
        )
    if len(languages) > 1:
        raise UserError("The sentences are in several languages, and a model adapts within one.")
    if too_long := [sentence.name for sentence in tested if sentence.seconds > WINDOW_SECONDS]:
        raise UserError(f"{too_long[0]} is longer than the {WINDOW_SECONDS} s that adaptation takes.")
