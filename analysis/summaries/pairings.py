"""Which cells are compared with which."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from analysis.outcomes.cells import Cell, pooled, sort_into

MOST_CELLS_TO_PAIR = 100


class Pairing(NamedTuple):
    """A difference is always a minus b."""

    comparison: str
    a: Cell
    b: Cell


def pairings(cells: Sequence[Cell], contrasts: Sequence[tuple[str, str]]) -> list[Pairing]:
    people = [cell for cell in cells if cell.key.kind == "human"]
    models = [cell for cell in cells if cell.key.kind == "model"]
    return [
        *_feedback(people),
        *_people_and_models(people, models),
        *_supervision(models),
        *(_planned(people, contrasts) if contrasts else _comparable(people)),
    ]


def _feedback(people: Sequence[Cell]) -> Iterator[Pairing]:
    for cells in sort_into(people, lambda cell: cell.key.condition).values():
        for alike in _split_where_shared(cells, "block"):
            for matched in _split_where_shared(alike, "group"):
                sides = sort_into(matched, lambda cell: cell.key.feedback)
                if len(sides) == 2:
                    yield Pairing("feedback", pooled(sides["yes"]), pooled(sides["no"]))


def _split_where_shared(cells: list[Cell], name: str) -> list[list[Cell]]:
    """Like is compared with like where a block or group has both kinds of feedback."""
    parts = list(sort_into(cells, lambda cell: getattr(cell.key, name)).values())
    return parts if any(len({cell.key.feedback for cell in part}) == 2 for part in parts) else [cells]


def matches(person: Cell, model: Cell) -> bool:
    """No feedback goes with self-supervision, feedback with supervision, and both with an unadapted model."""
    return model.key.adaptation in ("none", "supervised" if person.key.feedback == "yes" else "self")


def _people_and_models(people: Sequence[Cell], models: Sequence[Cell]) -> Iterator[Pairing]:
    merged = sort_into(people, lambda cell: cell.key._replace(group="") if cell.opening else cell.key)
    heard = sort_into(models, lambda cell: cell.key.condition)
    for person in map(pooled, merged.values()):
        matching = [model for model in heard.get(person.key.condition, []) if matches(person, model)]
        for cells in sort_into(matching, lambda cell: cell.key.who).values():
            cells = [model for _, model in _most_alike([person], cells, "block", "group")]
            yield Pairing("human-vs-model", *_at_shared_positions(person, pooled(cells)))


def _supervision(models: Sequence[Cell]) -> Iterator[Pairing]:
    for cells in sort_into(models, lambda cell: (cell.key.model, cell.key.condition)).values():
        sides = sort_into(cells, lambda cell: cell.key.adaptation)
        pairs = _most_alike(
            sides.get("supervised", []), sides.get("self", []), "block", "selection", "recipe"
        )
        yield from (Pairing("supervision", *_at_shared_positions(a, b)) for a, b in pairs)


def _most_alike(first: list[Cell], second: list[Cell], *names: str) -> list[tuple[Cell, Cell]]:
    """The pairs that agree in each of `names` in turn, wherever any do."""
    pairs = list(product(first, second))
    for name in names:
        pairs = [(a, b) for a, b in pairs if getattr(a.key, name) == getattr(b.key, name)] or pairs
    return pairs


def _at_shared_positions(a: Cell, b: Cell) -> tuple[Cell, Cell]:
    """A model that ran for 20 sentences is no match for people's first 10."""
    if not (a.ordered and b.ordered and b.key.adapted):
        return a, b
    in_b, in_a = np.isin(a.positions, b.positions), np.isin(b.positions, a.positions)
    return (a, b) if not in_b.any() or (in_b.all() and in_a.all()) else (a.where(in_b), b.where(in_a))


def _planned(people: Sequence[Cell], contrasts: Sequence[tuple[str, str]]) -> Iterator[Pairing]:
    by_condition = sort_into(people, lambda cell: cell.key.condition)
    for first, second in contrasts:
        sides = by_condition.get(first, []), by_condition.get(second, [])
        pairs = _most_alike(*sides, "feedback", "group", "block")
        yield from (Pairing("conditions", a, b) for a, b in pairs)


def _comparable(people: Sequence[Cell]) -> Iterator[Pairing]:
    """Every pair that differs in one thing: the condition, the block or the group."""
    if len(people) > MOST_CELLS_TO_PAIR:
        return
    runs = sort_into(people, lambda cell: (cell.key.feedback, cell.key.group, cell.key.block))
    alone = {cells[0] for cells in runs.values() if len(cells) == 1}
    later = sort_into((cell for cell in people if not cell.opening), lambda cell: cell.key.group)
    defining = {cells[0] for cells in later.values() if len(cells) == 1}
    # Clear speech that many groups hear first is their common baseline, and no condition to test.
    openings = sort_into((cell for cell in people if cell.opening), lambda cell: cell.key.condition)
    common = {cell for cells in openings.values() if len(cells) > 2 for cell in cells}
    for a, b in combinations(people, 2):
        group, block, condition = (
            getattr(a.key, name) != getattr(b.key, name) for name in ("group", "block", "condition")
        )
        # A block or a group that has a single condition is that condition, and no further difference.
        if {a, b} <= defining or ({a, b} <= alone and group != block):
            differences = 1
        else:
            differences = group + block + condition
        baseline = (block and {a, b} & common) if condition else (group and a.opening and b.opening)
        if a.key.feedback == b.key.feedback and differences == 1 and not baseline:
            yield Pairing("conditions", a, b)
