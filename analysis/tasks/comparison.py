"""Ratings against a reference: comparison (CCR) and degradation (DCR) categories."""

from typing import TYPE_CHECKING, Any

from analysis.outcomes.measures import Measure
from analysis.tasks.base import TaskAnalysis
from analysis.tasks.versus import Versus

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome


class Comparison(Versus):
    title = "Comparison scores"
    measure = Measure("rating", "mean comparison score", (-3, 3))
    neutral = 0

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
    measure = Measure("rating", "mean degradation score", (1, 5))

    def methods(self, outcome: "Outcome") -> str:
        if outcome.primary != self.measure:
            return ""
        return (
            "Listeners heard the reference and then the condition, and rated the degradation from "
            "1 (very annoying) to 5 (inaudible), which gives the DMOS."
        )


TASKS = {"ccr": Comparison(), "cmos": Comparison(), "dcr": Degradation(), "dmos": Degradation()}
