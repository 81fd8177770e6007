"""Absolute category rating, from 1 (bad) to 5 (excellent)."""

import pandas as pd

from analysis.inputs.description import Description
from analysis.outcomes.measures import RATING, Measure
from analysis.tasks.base import TaskAnalysis

MOS = Measure("rating", "mean opinion score", (1, 5))


class Opinion(TaskAnalysis):
    title = "Opinion scores"

    def measures(self, trials: pd.DataFrame, description: Description) -> list[Measure]:
        return [MOS if trials["rating"].between(*MOS.limits).all() else RATING]


TASKS = dict.fromkeys(("acr", "mos"), Opinion())
