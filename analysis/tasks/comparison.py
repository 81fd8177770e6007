"""Ratings against a reference: comparison (CCR) and degradation (DCR) categories."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from analysis.inputs.description import Description
from analysis.outcomes.measures import RATING, Measure
from analysis.tasks.base import TaskAnalysis
from analysis.tasks.versus import Versus

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

CMOS = Measure("rating", "mean comparison score", (-3, 3))
DMOS = Measure("rating", "mean degradation score", (1, 5))


class Comparison(Versus):
    title = "Comparison scores"
    neutral = 0

    def measures(self, trials: pd.DataFrame, description: Description) -> list[Measure]:
        return [CMOS if trials["rating"].between(*CMOS.limits).all() else RATING]

    def verdict(self, row: dict[Any, Any]) -> str:
        return f"{'Better' if row['mean'] > 0 else 'Worse'} than {row['versus'] or 'the reference'}"

    def methods(self, outcome: "Outcome") -> str:
        if not self.applies(outcome):
            return ""
        text = "Listeners compared two clips from −3 (much worse) to +3 (much better), which gives the CMOS."
        if outcome.trials["played"].nunique() == 2:
            text += " Both orders were played, with signs corrected: above 0 is better than the reference."
        return f"{text} {super().methods(outcome)}"


class Degradation(TaskAnalysis):
    title = "Degradation scores"

    def measures(self, trials: pd.DataFrame, description: Description) -> list[Measure]:
        return [DMOS if trials["rating"].between(*DMOS.limits).all() else RATING]

    def methods(self, outcome: "Outcome") -> str:
        if outcome.primary != DMOS:
            return ""
        return (
            "Listeners heard the reference and then the condition, and rated the degradation from "
            "1 (very annoying) to 5 (inaudible), which gives the DMOS."
        )


TASKS = {"ccr": Comparison(), "cmos": Comparison(), "dcr": Degradation(), "dmos": Degradation()}
