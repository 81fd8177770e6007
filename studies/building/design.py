"""A study's design, loaded once for planning, checking and building."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random

from django.db.models import QuerySet
from django.forms import model_to_dict

from inference.models import Recording
from inference.scoring import normalise
from studies.models import Block, Condition, Group, Item, Row, Study
from studies.ordering import BlockPlan, arrival_order, plan_group


@dataclass
class Design:
    study: Study

    @cached_property
    def items(self) -> list[Item]:
        return list(self.study.items.select_related("recording__corpus"))

    @cached_property
    def conditions(self) -> dict[int, Condition]:
        return self.study.conditions.select_related("same_duration_as", "ready_made").in_bulk()

    @cached_property
    def groups(self) -> list[Group]:
        return list(self.study.groups.prefetch_related("blocks__conditions"))

    @property
    def blocks(self) -> Iterator[Block]:
        return (block for group in self.groups for block in group.blocks.all())

    def items_of(self, block: Block) -> list[Item]:
        """Trap and gold trials use the practice sentences, unless they have their own."""
        role = Item.Role.PRACTICE if block.practice or block.catch else Item.Role.TEST
        lists = self._lists
        return lists.get((block.corpus_id, block.catch)) or lists.get((block.corpus_id, role), [])

    @cached_property
    def _lists(self) -> dict[tuple[int | None, str], list[Item]]:
        """By corpus and role. None stands for every corpus."""
        lists: dict[tuple[int | None, str], list[Item]] = defaultdict(list)
        for item in self.items:
            for corpus in (None, item.recording.corpus_id):
                lists[corpus, item.role].append(item)
        return lists

    def host_of(self, block: Block) -> Block | None:
        """Whose screen and settings its trials have: for a trap or gold block, the ordinary one before."""
        blocks = list(block.group.blocks.all())
        return next((one for one in blocks[blocks.index(block) :: -1] if not one.catch), None)

    def conditions_of(self, block: Block) -> list[Condition]:
        return [self.conditions[condition.pk] for condition in block.conditions.all()]

    @cached_property
    def typed(self) -> list[Block]:
        """The blocks whose answers are scored against the sentences' texts."""
        return [block for block in self.blocks if block.kind.uses_text and not block.catch]

    def plan_of(self, block: Block) -> BlockPlan:
        items = tuple((item.pk, item.recording.corpus_id) for item in self.items_of(block))
        cells = block.kind.cells(self.conditions_of(block))
        return BlockPlan(block.pk, block.trials, items, cells, block.crossed, bool(block.catch))

    @cached_property
    def words(self) -> dict[int, str]:
        """Each sentence's text, without case or punctuation."""
        return {
            i.pk: normalise(i.recording.text, i.recording.corpus.language, plain=True) for i in self.items
        }

    def source(self, item: Item, condition: Condition | None) -> Recording | None:
        """The recording that the condition's steps start from; None if its corpus lacks this one."""
        if condition is None or condition.ready_made_id is None:
            return item.recording
        return self._ready_made.get((condition.ready_made_id, item.recording.name))

    @cached_property
    def _ready_made(self) -> dict[tuple[int, str], Recording]:
        return {(recording.corpus_id, recording.name): recording for recording in self.namesakes}

    @property
    def namesakes(self) -> QuerySet[Recording]:
        """The recordings of the ready-made corpora that stand in for the study's sentences."""
        corpora = {condition.ready_made_id for condition in self.conditions.values()} - {None}
        names = self.study.items.values("recording__name")
        return Recording.objects.filter(corpus__in=corpora, name__in=names)

    @cached_property
    def clips_needed(self) -> list[tuple[Item, Condition | None]]:
        """Everything that may be played. No condition stands for the clear version in feedback."""
        needed: dict[tuple[Item, Condition | None], None] = {}
        for block in self.blocks:
            conditions: list[Condition | None] = [
                *self.conditions_of(block),
                *([None] if (self.host_of(block) or block).feedback else []),
            ]
            needed.update(
                ((item, condition), None) for item in self.items_of(block) for condition in conditions
            )
        return list(needed)

    def rows(self) -> list[Row]:
        seed, order = self.study.seed, self.study.order
        plans = [
            plan_group([self.plan_of(block) for block in group.blocks.all()], order, group.listeners, seed)
            for group in self.groups
        ]
        arrivals = arrival_order([group.listeners for group in self.groups], Random(seed))
        return [
            Row(group=self.groups[group], number=row + 1, rank=rank, trials=plans[group][row])
            for rank, (group, row) in enumerate(arrivals)
        ]

    @cached_property
    def digest(self) -> str:
        """Changes whenever a build would give something else."""
        # Plain rows, because most pages ask, and making thousands of model instances is slow.
        items = self.study.items.values_list("pk", "role", "expected", "recording__sha256", "recording__text")
        namesakes = self.namesakes.values_list("corpus", "name", "sha256")
        parts = [
            (self.study.seed, self.study.order),
            list(items),
            [model_to_dict(part) for part in (*self.conditions.values(), *self.groups, *self.blocks)],
            sorted(((corpus, name), sha256) for corpus, name, sha256 in namesakes),
        ]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def is_built(self) -> bool:
        return self.study.is_frozen or self.study.built_digest == self.digest

    @property
    def is_stale(self) -> bool:
        """Edited since its build, so that its stored trials and answers no longer fit it."""
        return self.study.build_id is not None and not self.is_built
