from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random
from typing import NamedTuple

from studies.ordering.counterbalance import assign_conditions, cross
from studies.ordering.orders import item_orders

Cell = Sequence[Sequence[int]]
"""What one trial can compare: the same condition ids, in each order in which they may be played."""


class PlannedTrial(NamedTuple):
    block: int
    item: int
    conditions: Sequence[int]


@dataclass(frozen=True)
class BlockPlan:
    id: int
    trials: int
    items: tuple[tuple[int, int], ...]
    """(item id, corpus id). Blocks with the same items take successive stretches of one order."""
    cells: Sequence[Cell]
    crossed: bool = False
    """Draw from every item in every cell, instead of from every item once."""
    hidden: bool = False
    """Its trials are scattered among those of the last block before it that is not hidden."""


def plan_group(blocks: Sequence[BlockPlan], order: str, rows: int, seed: int) -> list[list[PlannedTrial]]:
    """Each listener's trials, across all of a group's blocks."""
    needed: Counter[tuple] = Counter()
    for block in blocks:
        needed[block.items] += 0 if block.crossed or block.hidden else block.trials
    taken: Counter[tuple] = Counter()
    plans: list[list[PlannedTrial]] = [[] for _ in range(rows)]
    host = None
    for number, block in enumerate(blocks):
        if block.hidden:
            _scatter(block, host, plans, Random(f"{seed} hidden {number}"))
            continue
        host = block.id
        # Seeded by the study alone, so that groups differ in their conditions and in nothing else.
        random = Random(f"{seed} {number if block.crossed else ''}")
        items = random.sample(block.items, len(block.items))
        k = len(block.cells)
        if block.crossed:
            picks = cross(order, len(items), k, block.trials, rows, random)
        else:
            whole = item_orders(order, len(items), rows, random, needed[block.items])
            orders = [row[taken[block.items] :][: block.trials] for row in whole]
            taken[block.items] += block.trials
            cells = assign_conditions(orders, [corpus for _, corpus in items], k, random)
            picks = [list(zip(*row, strict=True)) for row in zip(orders, cells, strict=True)]
        for plan, trials in zip(plans, _with_playings(block, items, picks, random), strict=True):
            plan += trials
    return plans


def _with_playings(
    block: BlockPlan, items: Sequence[tuple[int, int]], picks: list[list[tuple[int, int]]], random: Random
) -> Iterator[list[PlannedTrial]]:
    """Each cell's orders are even for every item, then for every listener, and follow no pattern."""
    by_item: Counter[tuple[int, int, int]] = Counter()
    for row in picks:
        by_listener: Counter[tuple[int, int]] = Counter()
        trials = {}
        for position in random.sample(range(len(row)), len(row)):
            index, cell = row[position]
            *_, way = min(
                (by_item[index, cell, way], by_listener[cell, way], random.random(), way)
                for way in range(len(block.cells[cell]))
            )
            by_item[index, cell, way] += 1
            by_listener[cell, way] += 1
            trials[position] = PlannedTrial(block.id, items[index][0], list(block.cells[cell][way]))
        yield [trials[position] for position in range(len(row))]


def _scatter(block: BlockPlan, host: int | None, plans: list[list[PlannedTrial]], random: Random) -> None:
    """One trial in each equal stretch of the host, never before its first, drawn for each listener."""
    choices = [(item, cell) for item, _ in block.items for cell in block.cells]
    for plan in plans:
        after = [index + 1 for index, trial in enumerate(plan) if trial.block == host]
        dealt = cycle(random.sample(choices, len(choices)))
        for stretch in reversed(range(block.trials)):
            item, cell = next(dealt)
            place = after[int((stretch + random.random()) * len(after) / block.trials)]
            plan.insert(place, PlannedTrial(block.id, item, list(random.choice(cell))))
