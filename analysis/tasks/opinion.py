"""Absolute category rating, from 1 (bad) to 5 (excellent)."""

from analysis.outcomes.measures import Measure
from analysis.tasks.base import TaskAnalysis


class Opinion(TaskAnalysis):
    title = "Opinion scores"
    measure = Measure("rating", "mean opinion score", (1, 5))


TASKS = dict.fromkeys(("acr", "mos"), Opinion())
