from typing import TYPE_CHECKING

import pandas as pd

from analysis.inputs.description import Description
from analysis.outcomes.cells import Cell
from analysis.outcomes.measures import RATING, Measure
from analysis.stats.student import Estimate

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome
    from analysis.report.parts import Part


class TaskAnalysis:
    """The analysis of a numeric rating: means, comparisons and agreement. Subclasses change or add to it."""

    title = "Ratings"
    measure = RATING  # ratings that leave its scale are analysed as plain numbers
    adapts = False  # whether scores are followed over positions, with curves and tests at each
    compares_conditions = True  # False where a condition is already a comparison
    scores_items = True  # False where a score says nothing of its item

    def screen(self, trials: pd.DataFrame) -> "pd.Series[str]":
        """Reasons to set aside some of the task's rows, by their index."""
        return pd.Series(dtype=object)

    def measures(self, trials: pd.DataFrame, description: Description) -> list[Measure]:
        """The primary measure comes first."""
        return [self.measure if trials["rating"].between(*self.measure.limits).all() else RATING]

    def interval(self, cell: Cell, estimate: Estimate) -> tuple[float, float]:
        """Of a cell's mean."""
        return estimate.interval

    def tables(self, outcome: "Outcome") -> dict[str, pd.DataFrame]:
        """More files for tables/, by name."""
        return {}

    def findings(self, outcome: "Outcome") -> list[str]:
        """More sentences for the top of the report."""
        return []

    def parts(self, outcome: "Outcome") -> list["Part"]:
        """More text, tables and figures for the task's section."""
        return []

    def methods(self, outcome: "Outcome") -> str:
        return ""
