"""A cell holds the scores that may be averaged together: one kind of listener in one condition."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from analysis.stats.arrays import Floats, means_by
from analysis.stats.crossed import Scores
from analysis.stats.exponential import fit_exponential
from inference.errors import UserError

MOST_CELLS, MOST_POSITIONS = 2000, 1000
H = TypeVar("H", bound=Hashable)


class Key(NamedTuple):
    kind: str
    model: str
    adaptation: str
    recipe: str
    selection: str
    feedback: str
    group: str
    block: str
    condition: str

    @property
    def who(self) -> Self:
        """The kind of listener, whatever they heard."""
        return self._replace(group="", block="", condition="")

    @property
    def adapted(self) -> bool:
        return self.adaptation in ("self", "supervised")


@dataclass(frozen=True, eq=False)
class Cell:
    key: Key
    rows: np.ndarray  # places in the outcome's trials
    scores: Scores
    positions: Floats
    ordered: bool  # whether a position counts the trials heard in this condition
    opening: bool  # whether it is in the first of several blocks, before groups can differ by training
    label: str  # the condition, with its group and block where they tell cells apart

    @cached_property
    def listeners(self) -> int:
        return len(np.unique(self.scores.listeners))

    @cached_property
    def items(self) -> int:
        return len(np.unique(self.scores.items))

    @cached_property
    def steady(self) -> Scores:
        """The scores less their trend over positions, which is fixed by design and is no sampling error."""
        places, index = np.unique(self.positions, return_inverse=True)
        if not self.ordered or len(places) < 8:
            return self.scores
        trend = fit_exponential(places, means_by(index, self.scores.values)).at(self.positions)
        return self.scores._replace(values=self.scores.values - trend + trend.mean())

    def where(self, keep: np.ndarray) -> "Cell":
        scores = Scores(*(part[keep] for part in self.scores))
        return replace(self, rows=self.rows[keep], scores=scores, positions=self.positions[keep])


def make_cells(trials: pd.DataFrame, measure: str, adapts: bool) -> list[Cell]:
    """People first; then by block, and by condition and group with their numbers in order."""
    found = {Key(*key): np.asarray(rows) for key, rows in trials.groupby(list(Key._fields)).indices.items()}  # type: ignore[misc]
    if len(found) > MOST_CELLS:
        raise UserError(
            f"The table has {len(found):,} combinations of condition, group, block and kind of listener, and "
            f"the limit is {MOST_CELLS:,}. Check that none of those columns holds an id."
        )
    values, positions, units, items = (
        trials[name].to_numpy() for name in (measure, "position", "unit", "item_code")
    )
    starts = trials.groupby(["kind", "group", "block"])["trial"].transform("min")
    visit = starts.groupby([trials["kind"], trials["group"]])
    opening = ((starts == visit.transform("min")) & (starts < visit.transform("max"))).to_numpy()
    block_start = trials.groupby("block")["trial"].min().fillna(0).to_dict()
    runs = trials.groupby(["unit", "block"]).ngroup().to_numpy()
    twins = Counter(key._replace(group="", block="") for key in found)
    blocks = Counter(key._replace(block="") for key in {key._replace(group="") for key in found})
    groups = Counter(key._replace(group="") for key in found)

    def label(key: Key) -> str:
        plain = key._replace(group="", block="")
        parts = [
            key.block if blocks[plain] > 1 else "",
            key.group if groups[key._replace(group="")] > 1 else "",
        ]
        return key.condition + (
            f" ({', '.join(filter(None, parts))})" if twins[plain] > 1 and any(parts) else ""
        )

    def order(key: Key) -> tuple:
        adaptation = ("", "none", "self", "supervised").index(key.adaptation)
        place = block_start[key.block], natural(key.block), natural(key.condition), natural(key.group)
        return key.kind, key.model, adaptation, key.recipe, key.selection, key.feedback, *place

    return [
        Cell(
            key,
            rows := found[key],
            Scores.of(values[rows], units[rows], items[rows]),
            positions[rows],
            adapts and _ordered(rows, runs, positions),
            bool(opening[rows].all()),
            label(key),
        )
        for key in sorted(found, key=order)
    ]


def _ordered(rows: np.ndarray, runs: np.ndarray, positions: Floats) -> bool:
    """False where other conditions are mixed in among this one's positions."""
    own = np.unique(positions[rows])
    if np.isnan(own).any() or not 2 <= len(own) <= MOST_POSITIONS:
        return False
    near = np.isin(runs, runs[rows]) & np.isin(positions, own)
    mine, every = (len(np.unique(runs[part] * (own[-1] + 1) + positions[part])) for part in (rows, near))
    return mine >= 0.9 * every


def pooled(cells: Sequence[Cell]) -> Cell:
    """One cell from several of a condition, for a comparison that does not tell them apart."""
    first = cells[0]
    if len(cells) == 1:
        return first
    differing = {name: "" for name in Key._fields if len({getattr(cell.key, name) for cell in cells}) > 1}
    key = first.key._replace(**differing)
    return Cell(
        key,
        np.concatenate([cell.rows for cell in cells]),
        Scores(*(np.concatenate(parts) for parts in zip(*(cell.scores for cell in cells), strict=True))),
        np.concatenate([cell.positions for cell in cells]),
        all(cell.ordered for cell in cells),
        all(cell.opening for cell in cells),
        key.condition + (f" ({key.block})" if key.block and f"({key.block}" in first.label else ""),
    )


def sort_into(cells: Iterable[Cell], key: Callable[[Cell], H]) -> dict[H, list[Cell]]:
    found = defaultdict(list)
    for cell in cells:
        found[key(cell)].append(cell)
    return dict(found)


def natural(text: str) -> tuple:
    """A sort key that puts rate=2.5 before rate=10."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", text)
    return tuple(float(part) if index % 2 else part.casefold() for index, part in enumerate(parts)), text
