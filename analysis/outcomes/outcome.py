"""One task on one scale. Outcomes are analysed apart and never pooled."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from analysis.inputs.description import Description
from analysis.outcomes.cells import Cell, make_cells, pooled, sort_into
from analysis.outcomes.measures import Measure
from analysis.outcomes.speeds import is_sweep, speeds_of
from analysis.stats.curve import FEWEST_POSITIONS, Curve, fit_curve
from analysis.summaries import calibration, individuals, likeness, means, pairings, tests
from analysis.tasks import TRANSCRIPTION, task_analysis

MOST_CORPORA = 4
T = TypeVar("T")


class Outcome:
    """Each result is computed when first asked for, and kept."""

    def __init__(
        self,
        task: str,
        scale: str,
        trials: pd.DataFrame,
        description: Description,
        margin: float | None = None,
    ) -> None:
        self.task, self.scale, self.description, self.margin = task, scale, description, margin
        self.trials = trials.reset_index(drop=True)
        self.analysis = task_analysis(task, scale)
        self.measures = self.analysis.measures(self.trials, description)
        self.primary = self.measures[0]
        self.has_text = bool(self.trials["score"].notna().all())
        self._kept: dict[Hashable, Any] = {}

    @property
    def title(self) -> str:
        names = dict.fromkeys(
            name for name in (self.task, self.scale) if name not in ("", "rating", TRANSCRIPTION)
        )
        return self.analysis.title + (f" ({', '.join(names)})" if names else "")

    def with_trials(self, trials: pd.DataFrame) -> "Outcome":
        """The primary measure alone, over other rows."""
        other = Outcome(self.task, self.scale, trials, self.description, self.margin)
        other.measures, other.primary = [self.primary], self.primary
        return other

    def _keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    @cached_property
    def cells_by_measure(self) -> dict[Measure, list[Cell]]:
        return {
            measure: make_cells(self.trials, measure.name, self.analysis.adapts) for measure in self.measures
        }

    @property
    def cells(self) -> list[Cell]:
        return self.cells_by_measure[self.primary]

    def shown(self, measure: Measure | None = None) -> list[Cell]:
        """The cells for the report's text, where many groups' identical opening blocks would be clutter."""

        def merge() -> list[Cell]:
            cells = self.cells_by_measure[measure or self.primary]
            alike = sort_into(cells, lambda cell: cell.key._replace(group="") if cell.opening else cell.key)
            return [cell for same in alike.values() for cell in ([pooled(same)] if len(same) > 2 else same)]

        return self._keep(("shown", measure or self.primary), merge)

    @cached_property
    def people(self) -> pd.DataFrame:
        """The trials from which items and listeners are described one by one."""
        trials = individuals.people_trials(self)
        return trials if self.analysis.scores_items else trials[:0]

    @cached_property
    def by_corpus(self) -> dict[str, "Outcome"]:
        """People's trials apart by corpus, where each condition has a few (native and non-native, say)."""
        people = self.trials[self.trials["kind"] == "human"]
        corpora = people["corpus"].nunique()
        if (
            not 1 < corpora <= MOST_CORPORA
            or (people.groupby("condition")["corpus"].nunique() < corpora).any()
        ):
            return {}
        return {str(name): self.with_trials(rows) for name, rows in people.groupby("corpus") if name}

    @cached_property
    def likenesses(self) -> list[likeness.Likeness]:
        return likeness.likenesses(self.cells)

    @cached_property
    def speeds(self) -> dict[str, float]:
        return speeds_of(self.trials, self.description)

    @cached_property
    def sweeps_speed(self) -> bool:
        return is_sweep(self.speeds, self.trials["condition"].nunique())

    def mean(self, cell: Cell, measure: Measure | None = None) -> dict[str, Any]:
        return self._keep(cell, lambda: means.mean_of(cell, measure or self.primary, self.analysis))

    def curve(self, cell: Cell) -> Curve | None:
        if not cell.ordered or len(np.unique(cell.positions)) < FEWEST_POSITIONS:
            return None
        seed = self.description.plan.seed
        tested_throughout = cell.key.kind == "model" and len(cell.rows) > cell.listeners * cell.items
        return self._keep(
            ("curve", cell), lambda: fit_curve(cell.scores, cell.positions, tested_throughout, seed)
        )

    def curves(self, measure: Measure) -> dict[Cell, Curve]:
        return {cell: curve for cell in self.cells_by_measure[measure] if (curve := self.curve(cell))}

    @cached_property
    def main_curves(self) -> dict[Cell, Curve]:
        """The primary measure's curves, without those of an opening block unless there are no others."""
        curves = self.curves(self.primary)
        return {cell: curve for cell, curve in curves.items() if not cell.opening} or curves

    def pairings(self, measure: Measure) -> list[pairings.Pairing]:
        if not self.analysis.compares_conditions:
            return []
        cells, contrasts = self.cells_by_measure[measure], self.description.plan.contrasts
        return self._keep(("pairings", measure), lambda: pairings.pairings(cells, contrasts))

    def overall(self, measure: Measure) -> pd.DataFrame:
        """The column `pairing` is the row's place in `pairings`."""
        plan, margin = self.description.plan, self.margin if measure == self.primary else None
        return self._keep(
            ("overall", measure), lambda: tests.overall_tests(self.pairings(measure), plan, margin)
        )

    def by_position(self, measure: Measure) -> pd.DataFrame:
        plan = self.description.plan
        return self._keep(("positions", measure), lambda: tests.position_tests(self.pairings(measure), plan))

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        prefix = ", ".join(filter(None, [self.task if self.primary.name == "rating" else "", self.scale, ""]))
        found = [
            table.drop(columns="pairing").assign(
                measure=measure.name, family=f"{prefix} {measure.name}: ".lstrip() + table["family"]
            )
            for measure in self.measures
            for table in (self.overall(measure), self.by_position(measure))
            if len(table)
        ]
        return {
            "conditions": means.conditions(self),
            "curves": means.curves(self),
            "positions": means.positions(self),
            "tests": pd.concat(found, ignore_index=True) if found else pd.DataFrame(),
            "conditions-by-corpus": self._each_corpus(means.conditions),
            "tests-by-corpus": self._each_corpus(
                lambda part: (
                    part.overall(self.primary).drop(columns="pairing").assign(measure=self.primary.name)
                )
            ),
            "correlations": likeness.correlations(self),
            "calibration": calibration.calibration(self),
            "agreement": individuals.agreement(self),
            "items": individuals.items(self),
            "listeners": individuals.listeners(self),
        } | self.analysis.tables(self)

    def _each_corpus(self, make: Callable[["Outcome"], pd.DataFrame]) -> pd.DataFrame:
        tables = [make(part).assign(corpus=name) for name, part in self.by_corpus.items()]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
