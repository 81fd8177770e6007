"""Adaptive thresholds. A rating is the level played, and a listener's threshold the mean of theirs."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from analysis.figures.tasks import tracks_figure
from analysis.inputs.description import Description
from analysis.outcomes.measures import Measure
from analysis.report.parts import Fold, Part, Picture, Table
from analysis.report.wording import count, level, number
from analysis.tasks.base import TaskAnalysis
from studies.ordering.staircase import MOST_SHRINKS, SHRINK

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

MEASURES = {
    "speed": Measure("rating", "threshold speed", digits=2, suffix="×", unit="×"),
    "snr": Measure("rating", "threshold SNR", digits=1, suffix=" dB", unit="dB"),
}
MOST_ROWS = 400


class Staircase(TaskAnalysis):
    title = "Thresholds"
    scores_items = False

    def measures(self, trials: pd.DataFrame, description: Description) -> list[Measure]:
        return [MEASURES.get(trials["scale"].iloc[0].partition(" ")[0], Measure("rating", "threshold"))]

    def tables(self, outcome: "Outcome") -> dict[str, pd.DataFrame]:
        tracks = outcome.trials.groupby(["condition", "group", "listener"], sort=False)
        table = tracks.agg(
            threshold=("rating", "mean"),
            track_sd=("rating", "std"),
            n=("rating", "size"),
            beyond=("role", _beyond),
        )
        return {"thresholds": table.reset_index()}

    def findings(self, outcome: "Outcome") -> list[str]:
        found, measure = [], outcome.primary
        for condition, own in outcome.tables["thresholds"].groupby("condition", sort=False):
            values = own["threshold"]
            if len(own) > 1:
                found.append(
                    f"In {condition}, the {len(own):,} thresholds ran from {level(values.min(), measure)} to "
                    f"{level(values.max(), measure)} (median {level(values.median(), measure)}, "
                    f"SD {number(values.std(), measure.digits)})."
                )
            for end, stuck in own[own["beyond"] != ""].groupby("beyond"):
                found.append(
                    f"In {condition}, {count(len(stuck), 'track')} stayed at the {end} level for half of the "
                    "trials or more. The true threshold may lie beyond it, which would bias the mean."
                )
        return found

    def parts(self, outcome: "Outcome") -> list[Part]:
        measure = outcome.primary
        rows = [
            {
                "Listener": row["listener"],
                "Staircase": row["condition"],
                measure.axis: number(row["threshold"], measure.digits),
                "SD of the track": number(row["track_sd"], measure.digits),
                "Trials": number(row["n"], 0),
                "Held at": row["beyond"],
            }
            for row in outcome.tables["thresholds"].head(MOST_ROWS).to_dict("records")
        ]
        caption = (
            "Each listener's track after its approach, their mean in bold, and the listeners' thresholds."
        )
        table = Table.of(
            "Each listener's threshold.", rows, "thresholds", "thresholds.csv has every listener."
        )
        return [
            Picture("staircase", caption, partial(tracks_figure, outcome)),
            Fold("Each listener's threshold", [table]),
        ]

    def methods(self, outcome: "Outcome") -> str:
        if not (target := outcome.scale.partition(" at ")[2]):
            return "A listener's threshold is the mean of the levels that they were played."
        return (
            f"An adaptive track sought the level at which each listener typed {target} of the words. It "
            "began at the easiest level. Each step was proportional to the last sentence's distance from "
            f"the target, and shrank by a factor of {SHRINK} at each of the first {MOST_SHRINKS} reversals; "
            "the nearest pre-made level was played. A threshold is the mean of the levels played after "
            "the first third of the trials."
        )


def _beyond(ends: "pd.Series[str]") -> str:
    return next((end for end in ("easiest", "hardest") if (ends == end).mean() >= 0.5), "")


TASKS = {"staircase": Staircase()}
