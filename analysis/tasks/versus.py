"""What the tasks that set one clip against another share: is each mean off the point of indifference?"""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.outcomes.cells import Cell
from analysis.report.parts import Part, Table, Text
from analysis.report.wording import ci, count, known, level, number, p_is, p_value, with_interval
from analysis.stats.crossed import Scores, crossed_mean
from analysis.stats.student import ALPHA, Estimate, benjamini_hochberg
from analysis.tasks.base import TaskAnalysis

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

MOST_TOLD = 6


class Versus(TaskAnalysis):
    neutral: float
    """The mean when neither clip is the better."""
    test_name = "a t-test with listeners and items random"

    def applies(self, outcome: "Outcome") -> bool:
        """False for another platform's table whose numbers are not on this task's scale."""
        return bool(np.isfinite(outcome.primary.limits).all())

    def verdict(self, row: dict[Any, Any]) -> str:
        """How a sentence about a significant difference starts."""
        raise NotImplementedError

    def test(self, cell: Cell, estimate: Estimate) -> dict[str, float]:
        offset = Estimate(estimate.value - self.neutral, estimate.se, estimate.df)
        return {"t": offset.t, "df": offset.df, "p": offset.p}

    def tables(self, outcome: "Outcome") -> dict[str, pd.DataFrame]:
        if not self.applies(outcome):
            return {}
        table = pd.DataFrame([self._row(outcome, cell) for cell in outcome.cells])
        return {"versus": table.assign(p_fdr=benjamini_hochberg(table["p"]))}

    def _row(self, outcome: "Outcome", cell: Cell) -> dict[str, Any]:
        mean = outcome.mean(cell)
        estimate = Estimate(mean["mean"], mean["se"], mean["df"], mean["note"])
        row = {
            "condition": cell.key.condition,
            "group": cell.key.group,
            "block": cell.key.block,
            "label": cell.label,
        }
        row["versus"] = ", ".join(filter(None, outcome.trials["versus"].iloc[cell.rows].unique()))
        row |= {name: mean[name] for name in ("n", "listeners", "items", "mean", "ci_low", "ci_high")}
        return row | {"neutral": self.neutral} | self.test(cell, estimate) | {"note": estimate.note}

    def findings(self, outcome: "Outcome") -> list[str]:
        if "versus" not in outcome.tables:
            return []
        rows = [row for row in outcome.tables["versus"].to_dict("records") if known(row["p"])]
        neutral = level(self.neutral, outcome.primary)
        if len(rows) > MOST_TOLD:
            differing = sum(row["p_fdr"] < ALPHA for row in rows) or "none"
            return [
                f"Of {count(len(rows), 'comparison')}, {differing} differed significantly from {neutral}."
            ]
        return [self._finding(outcome, row) for row in rows]

    def _finding(self, outcome: "Outcome", row: dict[Any, Any]) -> str:
        measure = outcome.primary
        figures = f"{level(row['mean'], measure)} ({ci(row, measure.digits)}; adjusted {p_is(row['p_fdr'])})"
        if row["p_fdr"] < ALPHA:
            return f"{self.verdict(row)}: the {measure.mean_label} for {row['label']} was {figures}."
        return (
            f"The {measure.mean_label} for {row['label']} was {figures}, not significantly different from "
            f"{level(self.neutral, measure)}. That does not show equality."
        )

    def parts(self, outcome: "Outcome") -> list[Part]:
        if "versus" not in outcome.tables:
            return []
        measure = outcome.primary
        rows = [
            {
                "Condition": row["label"],
                "Against": row["versus"],
                measure.axis: with_interval(row["mean"], row["ci_low"], row["ci_high"], measure.digits),
                "t": number(row.get("t"), 2),
                "df": number(row.get("df"), 0),
                "p": p_value(row["p"]),
                "Adjusted p": p_value(row["p_fdr"]),
                "Note": row["note"],
            }
            for row in outcome.tables["versus"].to_dict("records")
        ]
        strong = np.flatnonzero(outcome.tables["versus"]["p_fdr"] < ALPHA).tolist()
        caption = (
            f"Each mean tested against {level(self.neutral, measure)}, where neither clip is the better."
        )
        return [Table.of(caption, rows, "versus", strong=strong), *_order_effect(outcome)]

    def methods(self, outcome: "Outcome") -> str:
        neutral = level(self.neutral, outcome.primary)
        return f"Means were tested against {neutral} by {self.test_name} (Benjamini-Hochberg corrected)."


def _order_effect(outcome: "Outcome") -> list[Part]:
    trials = outcome.trials[outcome.trials["played"].isin((1, 2))]
    trials = trials[trials.groupby("condition")["played"].transform("nunique") == 2]
    if trials.empty:
        return []
    # Half the gap between the two orders, whatever their shares in each condition.
    by_order = trials.groupby(["condition", "played"])["rating"].mean().groupby("condition").mean()
    lean = (trials["rating"] - trials["condition"].map(by_order)) * (2 * trials["played"] - 3)
    estimate = crossed_mean(Scores.of(lean, trials["unit"], trials["item_code"]))
    size = with_interval(estimate.value, *estimate.interval, outcome.primary.digits, signed=True)
    return [Text(f"Playing second was worth {size} {outcome.primary.unit} to a clip.", minor=True)]
