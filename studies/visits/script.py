"""A built design, held in memory so that a listener's request reads only that listener's rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from inference.models import Corpus
from studies.markup import render_markdown
from studies.models import Block, Clip, Condition, Item, Study
from studies.tasks import Task
from studies.tasks.base import MOST_PLAYS

TRIAL_FIELDS = ("trial", "position", "block", "item", "conditions")


class Sound(NamedTuple):
    file: str
    seconds: float


@dataclass(frozen=True)
class ScriptBlock:
    id: int
    name: str
    task: Task
    params: dict[str, Any]
    trials: int
    practice: bool
    feedback: bool
    instructions: str
    conditions: list[Condition]
    catch: str = ""
    """Trap or gold. Such a block has its host's task and settings, so that its trials look the same."""
    expected: str = ""


@dataclass(frozen=True)
class Trial:
    number: int
    position: int
    block: ScriptBlock
    item: Item
    conditions: list[Condition]
    opens_section: bool = False
    """A page introduces it. There is none where only the condition changes, which would give that away."""


@dataclass(frozen=True)
class Script:
    blocks: dict[int, ScriptBlock]
    items: dict[int, Item]
    conditions: dict[int, Condition]
    sounds: dict[tuple[int, int | None], Sound]
    corpora: dict[int, Corpus]
    """The very objects that the items and conditions refer to."""

    def trial(self, plan: list[Any], number: int) -> Trial:
        block_id, item_id, conditions = plan[number - 1]
        block = self.blocks[block_id]
        position = sum(planned[0] == block_id for planned in plan[:number])
        before = self.blocks[plan[number - 2][0]] if number > 1 else None
        differs = before is None or (before.task, before.practice) != (block.task, block.practice)
        opens_section = position == 1 and not block.catch and (differs or bool(block.instructions))
        return Trial(number, position, block, self.items[item_id], self.named(conditions), opens_section)

    def answered(self, response: Mapping[str, Any]) -> Trial:
        """The trial as it was played, from a response's TRIAL_FIELDS."""
        block, item = self.blocks[response["block"]], self.items[response["item"]]
        return Trial(response["trial"], response["position"], block, item, self.named(response["conditions"]))

    def named(self, ids: list[int]) -> list[Condition]:
        return [self.conditions[pk] for pk in ids]

    @property
    def is_synthetic(self) -> bool:
        return any(corpus.synthetic for corpus in self.corpora.values())

    def trial_sounds(self, trial: Trial) -> list[Sound]:
        return [self.sounds[trial.item.pk, condition.pk] for condition in trial.conditions]

    def feedback_sounds(self, trial: Trial) -> list[Sound]:
        """The clear sentence once, then what was heard twice."""
        return [self.sounds[trial.item.pk, None], *self.trial_sounds(trial) * 2]

    def seconds(self, plan: list[Any]) -> float:
        """About how long a visit takes."""
        total = 60.0
        for number in range(1, len(plan) + 1):
            trial = self.trial(plan, number)
            sounds = self.trial_sounds(trial) + (self.feedback_sounds(trial) if trial.block.feedback else [])
            total += trial.block.params.get("countdown", 0) + trial.block.task.answer_seconds
            total += sum(sound.seconds + 0.5 for sound in sounds)
        return total


def script_of(study: Study) -> Script:
    script = load_script(study.pk, study.build_id, study.is_frozen)
    # These may be corrected after a study has opened.
    for pk, name, synthetic in Corpus.objects.filter(pk__in=script.corpora).values_list(
        "pk", "name", "synthetic"
    ):
        script.corpora[pk].name, script.corpora[pk].synthetic = name, synthetic
    return script


@lru_cache(maxsize=32)
def load_script(study_id: int, build_id: UUID | None, is_frozen: bool) -> Script:
    """The last two only key the cache: a draft read in mid-edit must not reach real listeners."""
    clips = Clip.objects.filter(item__study=study_id).values_list(
        "item", "condition", "rendition__file", "rendition__stimulus__duration"
    )
    conditions = (
        Condition.objects.filter(study=study_id).select_related("same_duration_as", "ready_made").in_bulk()
    )
    items = Item.objects.filter(study=study_id).select_related("recording__corpus").in_bulk()
    corpora: dict[int, Corpus] = {}
    for item in items.values():
        item.recording.corpus = corpora.setdefault(item.recording.corpus_id, item.recording.corpus)
    for condition in conditions.values():
        if condition.ready_made:
            condition.ready_made = corpora.setdefault(condition.ready_made.pk, condition.ready_made)
    return Script(
        blocks=_blocks(study_id, conditions),
        items=items,
        corpora=corpora,
        conditions=conditions,
        sounds={(item, condition): Sound(file, seconds) for item, condition, file, seconds in clips},
    )


def _blocks(study_id: int, conditions: dict[int, Condition]) -> dict[int, ScriptBlock]:
    blocks: dict[int, ScriptBlock] = {}
    host = None
    for block in Block.objects.filter(group__study=study_id).prefetch_related("conditions"):
        own: dict[str, Any] = {"id": block.pk, "name": block.name, "trials": block.trials}
        own["conditions"] = [conditions[condition.pk] for condition in block.conditions.all()]
        if block.catch and host:
            blocks[block.pk] = replace(host, **own, catch=block.catch, expected=block.expected)
        else:
            host = blocks[block.pk] = ScriptBlock(
                **own,
                task=block.kind,
                params={"plays": MOST_PLAYS} | block.values,
                practice=block.practice,
                feedback=block.feedback,
                instructions=render_markdown(block.instructions),
            )
    return blocks
