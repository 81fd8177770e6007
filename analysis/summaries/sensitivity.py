"""sensitivity.csv: the findings again, with listeners who were set aside put back."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from analysis.stats.student import ALPHA
from analysis.summaries.people import reason_kinds
from inference.response_table import MISSING_STATUSES, SetAside

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

SCENARIOS = {
    "excluded": [SetAside.EXCLUDED],
    "everyone": [SetAside.EXCLUDED, SetAside.UNFINISHED, SetAside.SECOND_FINISHER],
}
_IDENTITY = ["finding", "feedback", "condition", "condition_b", "group", "group_b", "block", "block_b"]
_IDENTITY += ["model", "adaptation", "recipe", "selection"]


def sensitivity(outcome: "Outcome", trials: pd.DataFrame) -> pd.DataFrame:
    """`trials` has the outcome's set-aside rows too."""
    reasons = reason_kinds(trials)
    usable = trials[outcome.primary.name].notna() & ~trials["status"].isin(MISSING_STATUSES)
    tables, seen = [], 0
    for scenario, kinds in SCENARIOS.items():
        back = usable & reasons.isin(kinds)
        if back.sum() > seen:
            seen = back.sum()
            after = outcome.with_trials(trials[back | (reasons == "")])
            before, later = (_verdict_table(one) for one in (outcome, after))
            table = before.merge(later.drop(columns="label"), on=_IDENTITY, suffixes=("", "_put_back"))
            table["changed"] = table["verdict"] != table["verdict_put_back"]
            added = trials.loc[back, "unit"].nunique()
            tables.append(
                table.assign(put_back=scenario, listeners_put_back=added, measure=outcome.primary.name)
            )
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _verdict_table(outcome: "Outcome") -> pd.DataFrame:
    blank = dict.fromkeys([*_IDENTITY, "label", "estimate", "verdict"], "")
    return pd.DataFrame([blank | row for row in _verdicts(outcome)], columns=list(blank))


def _verdicts(outcome: "Outcome") -> Iterator[dict]:
    for cell in outcome.cells:
        if cell.key.kind == "human":
            yield cell.key._asdict() | {
                "finding": "mean",
                "label": cell.label,
                "estimate": cell.scores.values.mean(),
            }
    for cell, curve in outcome.curves(outcome.primary).items():
        if cell.key.kind == "human":
            verdict = (curve.direction or "no clear change") + (", reliable curve" if curve.reliable else "")
            row = {
                "finding": "gain",
                "label": cell.label,
                "estimate": curve.values["gain"],
                "verdict": verdict,
            }
            yield cell.key._asdict() | row
    for test in outcome.overall(outcome.primary).to_dict("records"):
        comparison, a, b = outcome.pairings(outcome.primary)[test["pairing"]]
        verdict = "not significant" if test["p_fdr"] >= ALPHA else "undefined"
        if test["p_fdr"] < ALPHA:
            verdict = "higher" if test["estimate"] > 0 else "lower"
        label = f"{a.label} − {b.label}" if comparison == "conditions" else a.label
        verdict += ", equivalent" if test["p_tost_fdr"] < ALPHA else ""
        yield test | {"finding": comparison, "label": label, "verdict": verdict}
