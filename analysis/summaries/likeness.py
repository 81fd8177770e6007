"""correlations.csv: how alike people and models are."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.outcomes.cells import Cell, Key, pooled, sort_into
from analysis.stats.arrays import centred_within, codes
from analysis.stats.calibration import Calibration, calibrate
from analysis.stats.correlation import pearson, spearman, split_half
from analysis.summaries.pairings import matches

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome


@dataclass(frozen=True)
class Likeness:
    """One kind of person and one model, with a cell for each condition that they heard."""

    people: dict[str, Cell]
    model: dict[str, Cell]

    @property
    def shared(self) -> list[str]:
        return [name for name in self.people if name in self.model]

    @property
    def person_key(self) -> Key:
        return next(iter(self.people.values())).key.who

    @property
    def model_key(self) -> Key:
        return next(iter(self.model.values())).key.who

    @property
    def identity(self) -> dict[str, Any]:
        model = {
            name: getattr(self.model_key, name) for name in ("model", "adaptation", "recipe", "selection")
        }
        return {"feedback": self.person_key.feedback} | model

    def means(self, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The model's, then people's."""
        model, people = (
            np.array([side[n].scores.values.mean() for n in names]) for side in (self.model, self.people)
        )
        return model, people

    def item_means(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """People's trials, and both sides' mean for each item in each condition."""
        people, model = (
            pd.concat(
                pd.DataFrame(side[name].scores._asdict() | {"condition": index})
                for index, name in enumerate(self.shared)
            )
            for side in (self.people, self.model)
        )
        means = {
            name: trials.groupby(["condition", "items"])["values"].mean()
            for name, trials in (("people", people), ("model", model))
        }
        return people, pd.DataFrame(means).dropna().reset_index()

    def calibration(self) -> Calibration | None:
        return calibrate(*self.means(self.shared))


def likenesses(cells: list[Cell]) -> list[Likeness]:
    sides = [
        {name: pooled(same) for name, same in sort_into(own, lambda cell: cell.key.condition).items()}
        for own in sort_into(cells, lambda cell: cell.key.who).values()
    ]
    firsts = [(side, next(iter(side.values()))) for side in sides]
    found = [
        Likeness(people, model)
        for people, person in firsts
        for model, machine in firsts
        if person.key.kind == "human" and matches(person, machine)
    ]
    return [likeness for likeness in found if likeness.shared]


def correlations(outcome: "Outcome") -> pd.DataFrame:
    rows = []
    for measure, cells in outcome.cells_by_measure.items():
        for likeness in likenesses(cells):
            subsets = {"conditions": likeness.shared}
            if outcome.sweeps_speed:
                subsets["faster"] = [name for name in likeness.shared if outcome.speeds.get(name, 1) > 1]
                subsets["slower"] = [name for name in likeness.shared if outcome.speeds.get(name, 1) < 1]
            found = [
                _over_conditions(likeness, over, names) for over, names in subsets.items() if len(names) > 2
            ]
            found += _over_items(likeness)
            rows += [row | likeness.identity | {"measure": measure.name} for row in found]
    return pd.DataFrame(rows)


def _over_conditions(likeness: Likeness, over: str, names: list[str]) -> dict[str, Any]:
    model, people = likeness.means(names)
    scores = [likeness.people[name].scores for name in names]
    values, listeners, _ = (np.concatenate(part) for part in zip(*scores, strict=True))
    units = np.repeat(np.arange(len(names)), [len(one.values) for one in scores])
    return _row(over, model, people, split_half(values, listeners, units), float((people - model).mean()))


def _over_items(likeness: Likeness) -> list[dict[str, Any]]:
    trials, means = likeness.item_means()
    means = means[means.groupby("condition")["items"].transform("size") > 1].reset_index(drop=True)
    if len(means) < 3:
        return []
    within = codes(means["condition"])
    model, people = (centred_within(within, means[side].to_numpy()) for side in ("model", "people"))
    trials = trials.merge(means[["condition", "items"]].reset_index(names="unit"))
    values, listeners, units = (trials[name].to_numpy() for name in ("values", "listeners", "unit"))
    ceiling, gap = (
        split_half(values, listeners, units, within),
        float((means["people"] - means["model"]).mean()),
    )
    return [_row("items", model, people, ceiling, gap, int(within.max()) + 1, means["items"].to_numpy())]


def _row(over: str, x: np.ndarray, y: np.ndarray, ceiling: float, gap: float, *design: Any) -> dict[str, Any]:
    linear, ranked = pearson(x, y, *design), spearman(x, y, *design)
    names = "r", "ci_low", "ci_high", "p", "spearman", "spearman_low", "spearman_high", "spearman_p"
    row = {"over": over, "n": len(x)} | dict(zip(names, (*linear, *ranked), strict=True))
    return row | {"split_half": ceiling, "mean_gap": gap}
