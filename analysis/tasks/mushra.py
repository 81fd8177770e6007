"""MUSHRA, with the post-screening, medians and quartiles of ITU-R BS.1534-3."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.figures.tasks import box_figure
from analysis.outcomes.cells import Cell
from analysis.outcomes.measures import Measure
from analysis.report.parts import Part, Picture, Table
from analysis.report.wording import count, number
from analysis.tasks.base import TaskAnalysis
from inference.response_table import SetAside

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

LIMIT, MOST_ITEMS, MOST_LISTENERS = 90, 0.15, 0.25
MISSED_REFERENCE = "rated the hidden reference below 90 in more than 15 % of items"
MISSED_ANCHOR = "rated the mid anchor above 90 in more than 15 % of items"


class Mushra(TaskAnalysis):
    title = "MUSHRA scores"
    measure = Measure("rating", "MUSHRA score", (0, 100), 1)

    def screen(self, trials: pd.DataFrame) -> "pd.Series[str]":
        references, anchors = (trials[_roles(trials) == role] for role in ("reference", "mid_anchor"))
        high = anchors["rating"] > LIMIT
        # Where many miss it, the anchor hardly degraded that item, and no one is to blame.
        telling = high.groupby(anchors["item_code"]).transform("mean") <= MOST_LISTENERS
        reasons: dict[int, str] = {}
        for reason, missed in (
            (MISSED_ANCHOR, high & telling),
            (MISSED_REFERENCE, references["rating"] < LIMIT),
        ):
            shares = missed.groupby(trials["unit"].loc[missed.index]).mean()
            reasons |= dict.fromkeys(shares.index[shares > MOST_ITEMS], f"{SetAside.EXCLUDED}: {reason}")
        return trials["unit"].map(reasons).dropna().astype(object)

    def tables(self, outcome: "Outcome") -> dict[str, pd.DataFrame]:
        return {"quartiles": pd.DataFrame([_quartiles(outcome, cell) for cell in outcome.cells])}

    def findings(self, outcome: "Outcome") -> list[str]:
        if (_roles(outcome.trials) == "reference").any():
            return []
        return ["No listener was screened on the hidden reference, because no row's role is “reference”."]

    def parts(self, outcome: "Outcome") -> list[Part]:
        rows = [
            {"Condition": row["label"], "Role": row["role"].replace("_", " ")}
            | {title: number(row[name]) for title, name in (("Median", "median"), ("Q1", "q1"), ("Q3", "q3"))}
            | {"Outliers": number(row["outliers"], 0), "Ratings": number(row["n"], 0)}
            for row in outcome.tables["quartiles"].to_dict("records")
        ]
        note = "Outliers are kept. They lie over 1.5 IQR beyond the quartiles of their condition and item."
        caption = "Medians, quartiles and the full range of the scores in each condition."
        return [
            Picture("mushra-boxes", caption, partial(box_figure, outcome)),
            Table.of("Medians and quartiles.", rows, "quartiles", note),
        ]

    def methods(self, outcome: "Outcome") -> str:
        roles = set(_roles(outcome.trials))
        text = f"Listeners rated {count(len(outcome.cells), 'condition')} side by side from 0 to 100."
        if "reference" in roles:
            text += f" As in ITU-R BS.1534-3, a listener was excluded who {MISSED_REFERENCE}."
        if "mid_anchor" in roles:
            text += (
                f" A listener was excluded who {MISSED_ANCHOR}, not counting an item on which more than 25 % "
                "of listeners did so."
            )
        return text


def _roles(trials: pd.DataFrame) -> "pd.Series[str]":
    """Also as a person would type them: “Mid anchor”, “hidden reference”."""
    return trials["role"].str.lower().str.replace(r"[\s-]+", "_", regex=True).str.removeprefix("hidden_")


def hinges(values: np.ndarray) -> tuple[float, float, float]:
    """The quartiles as the medians of each half, which share the middle value of an odd count."""
    ordered, half = np.sort(values), (len(values) + 1) // 2
    return float(np.median(ordered[:half])), float(np.median(ordered)), float(np.median(ordered[-half:]))


def _quartiles(outcome: "Outcome", cell: Cell) -> dict[str, Any]:
    values, outliers = cell.scores.values, 0
    for item in np.unique(cell.scores.items):
        own = values[cell.scores.items == item]
        low, _, high = hinges(own)
        outliers += int(((own < low - 1.5 * (high - low)) | (own > high + 1.5 * (high - low))).sum())
    row: dict[str, Any] = {name: getattr(cell.key, name) for name in ("condition", "group", "block")}
    row |= {"label": cell.label, "role": outcome.trials["role"].iloc[cell.rows[0]], "n": len(values)}
    row |= dict(zip(("q1", "median", "q3"), hinges(values), strict=True))
    return row | {"lowest": values.min(), "highest": values.max(), "outliers": outliers}


TASKS = {"mushra": Mushra()}
