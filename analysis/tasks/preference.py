"""AB preference. A condition is a pair, “a over b”; a rating is 100 for a, 0 for b and 50 for a tie."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import betainc, betaincinv, stdtrit

from analysis.inputs.description import Description
from analysis.outcomes.cells import Cell
from analysis.outcomes.measures import RATING, Measure
from analysis.report.parts import Part, Table
from analysis.report.wording import number, with_interval
from analysis.stats.student import ALPHA, NO_VARIANCE, Estimate
from analysis.tasks.bradley_terry import REPLICATES, preference_scale
from analysis.tasks.versus import Versus

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

PREFERRED = Measure("rating", "preference", (0, 100), 1, " %")
RATINGS = (0, 50, 100)


class Preference(Versus):
    title = "Preferences"
    neutral = 50
    compares_conditions = False
    test_name = "the binomial test at that number"

    def measures(self, trials: pd.DataFrame, description: Description) -> list[Measure]:
        return [PREFERRED if trials["rating"].isin(RATINGS).all() else RATING]

    def interval(self, cell: Cell, estimate: Estimate) -> tuple[float, float]:
        """Clopper-Pearson at the effective number of trials, since a t interval is too short near 100 %."""
        if not set(cell.scores.values) <= set(RATINGS):
            return estimate.interval
        won, lost = _effective_counts(cell, estimate)
        low = betaincinv(won, lost + 1, ALPHA / 2) if won else 0
        high = betaincinv(won + 1, lost, 1 - ALPHA / 2) if lost else 1
        return 100 * float(low), 100 * float(high)

    def test(self, cell: Cell, estimate: Estimate) -> dict[str, float]:
        """The test that the interval inverts, so that the two always agree."""
        won, lost = _effective_counts(cell, estimate)
        return {"p": float(np.minimum(2 * betainc(max(won, lost), min(won, lost) + 1, 0.5), 1))}

    def verdict(self, row: dict[Any, Any]) -> str:
        own, other = _system(row["condition"], row["versus"]), row["versus"] or "the other"
        return (
            f"Listeners preferred {own} to {other}"
            if row["mean"] > 50
            else f"Listeners preferred {other} to {own}"
        )

    def tables(self, outcome: "Outcome") -> dict[str, pd.DataFrame]:
        tables, trials = super().tables(outcome), outcome.trials
        if tables and (trials["versus"] != "").all():
            systems = list(map(_system, trials["condition"], trials["versus"]))
            tables["preference-scale"] = preference_scale(
                trials.assign(system=systems), outcome.description.plan.seed
            )
        return tables

    def parts(self, outcome: "Outcome") -> list[Part]:
        rows = [
            {
                "System": row["system"],
                "Strength": with_interval(row["strength"], row["ci_low"], row["ci_high"], 2, signed=True),
                "Trials": number(row["n"], 0),
            }
            for row in outcome.tables.get("preference-scale", pd.DataFrame()).to_dict("records")
        ]
        note = "A difference in strength is the log-odds of being preferred: 1 is 73 %, and 2 is 88 %."
        scale = Table.of(
            "The systems on one Bradley-Terry scale, with 95 % intervals.", rows, "preference-scale", note
        )
        return [*super().parts(outcome), *([scale] if rows else [])]

    def methods(self, outcome: "Outcome") -> str:
        if not self.applies(outcome):
            return ""
        text = (
            "Listeners picked the better of two clips. “a over b” is the share of trials in which a was "
            "picked; a tie counts half. Its interval is Clopper and Pearson's, at the effective number of "
            "trials that the standard error implies (where all agreed, the fewer of listeners and items). "
            f"{super().methods(outcome)}"
        )
        if len(outcome.tables.get("preference-scale", ())):
            text += (
                " Bradley-Terry strengths were fitted by maximum likelihood, with half a win added to "
                f"each side of every pair. Their intervals are from {REPLICATES:,} resamples of both "
                "listeners and items."
            )
        return text


def _effective_counts(cell: Cell, estimate: Estimate) -> tuple[float, float]:
    """Wins and losses among as many independent trials as would be this precise; NaN if that is unknown."""
    share = estimate.value / 100
    if estimate.note == NO_VARIANCE:
        size = float(min(cell.listeners, cell.items))
    else:
        widening = stdtrit(estimate.df, 1 - ALPHA / 2) / stdtrit(len(cell.rows) - 1, 1 - ALPHA / 2)
        size = share * (1 - share) / (widening * estimate.se / 100) ** 2
    return size * share, size * (1 - share)


def _system(condition: str, versus: str) -> str:
    return condition.removesuffix(f" over {versus}")


TASKS = dict.fromkeys(("ab", "preference"), Preference())
