"""tests.csv: each pairing's overall test, and its tests at each position."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.inputs.plan import Plan
from analysis.outcomes.cells import Cell
from analysis.stats.arrays import Floats, codes, means_by
from analysis.stats.contrast import crossed_difference, shared_fraction
from analysis.stats.student import Estimate, benjamini_hochberg, hedges_g, one_sample, two_sample
from analysis.summaries.pairings import Pairing

ONE_RUN = "a finding about an adapted model needs several runs"
THESE_RUNS = "describes these runs only"
ORDER = "the same listeners in different blocks, so order may play a part"
CROSSED = "listeners and items random"
COLUMNS = [
    *("comparison", "feedback", "condition", "condition_b", "position", "estimate", "ci_low", "ci_high"),
    *("t", "df", "p", "p_fdr", "family", "model", "adaptation", "recipe", "selection"),
    *("group", "group_b", "block", "block_b", "n", "n_b", "items"),
    *("effect_size", "effect_low", "effect_high"),
    *("margin", "p_tost", "p_tost_fdr", "method", "note", "pairing"),
]


def overall_tests(pairings: Sequence[Pairing], plan: Plan, margin: float | None) -> pd.DataFrame:
    rows = []
    for index, pairing in enumerate(pairings):
        _, a, b = pairing
        estimate, method, effect = _overall(pairing, plan)
        row = _row(pairing, estimate, method, _family(pairing) + ", overall") | {"pairing": index}
        row |= {
            "n": a.listeners,
            "n_b": b.listeners,
            "items": len(np.union1d(a.scores.items, b.scores.items)),
        }
        row |= dict(zip(("effect_size", "effect_low", "effect_high"), effect, strict=True))
        if margin:
            row |= {"margin": margin, "p_tost": estimate.p_equivalent(margin)}
        if a.key.group == b.key.group and a.key.block != b.key.block and b.key.kind == "human":
            row["note"] = row["note"] or (ORDER if _same_listeners(a, b) else "")
        rows.append(row)
    return _corrected(rows)


def position_tests(pairings: Sequence[Pairing], plan: Plan) -> pd.DataFrame:
    rows = []
    for index, pairing in enumerate(pairings):
        comparison, a, b = pairing
        if comparison != "conditions" and a.ordered and b.ordered:
            family = f"{_family(pairing)}, {a.label}, by position"
            for position, estimate, method, sizes in _by_position(pairing, plan):
                row = _row(pairing, estimate, method, family) | {"pairing": index, "position": position}
                note = estimate.note or (THESE_RUNS if b.key.adapted else "")
                rows.append(row | {"n": sizes[0], "n_b": sizes[1], "note": note})
    return _corrected(rows)


def _overall(pairing: Pairing, plan: Plan) -> tuple[Estimate, str, Sequence[float]]:
    comparison, a, b = pairing
    if comparison == "feedback" and _same_items(a, b) and not _same_listeners(a, b):
        first, second = (means_by(codes(cell.scores.listeners), cell.scores.values) for cell in (a, b))
        method = f"{_unpaired(plan)} on listener means"
        return two_sample(first, second, plan.variance_rule), method, hedges_g(first, second)
    exact = b.key.adaptation == "none" and b.listeners == 1
    estimate = crossed_difference(a.steady, b.steady, exact)
    if any(cell.key.adapted and cell.listeners < 2 for cell in (a, b)):
        estimate = Estimate(estimate.value, note=ONE_RUN)
    spread = math.sqrt((a.scores.values.var() + b.scores.values.var()) / 2)
    effect = [
        value / spread if estimate.se > 0 else math.nan for value in (estimate.value, *estimate.interval)
    ]
    if comparison == "supervision":
        return estimate, "runs and items random", effect
    return estimate, ("runs, " if b.key.adapted else "") + CROSSED, effect


def _by_position(pairing: Pairing, plan: Plan) -> Iterator[tuple[int, Estimate, str, tuple[int, int]]]:
    comparison, a, b = pairing
    for position in np.intersect1d(a.positions, b.positions):
        first = _means_at(a, position, by_item=a.key.kind == "model")
        second = _means_at(b, position, by_item=b.key.kind == "model")
        if comparison == "human-vs-model":
            estimate = one_sample(first, b.scores.values[b.positions == position].mean())
            method = "one-sample t against the model's mean"
        else:
            estimate = two_sample(first, second, plan.variance_rule)
            method = _unpaired(plan) + (" over test sentences" if comparison == "supervision" else "")
        yield int(position), estimate, method, (len(first), len(second))


def _means_at(cell: Cell, position: float, by_item: bool) -> Floats:
    here = cell.positions == position
    units = cell.scores.items if by_item else cell.scores.listeners
    return means_by(codes(units[here]), cell.scores.values[here])


def _same_items(a: Cell, b: Cell) -> bool:
    return shared_fraction(a.scores.items, b.scores.items) >= 0.5


def _same_listeners(a: Cell, b: Cell) -> bool:
    return shared_fraction(a.scores.listeners, b.scores.listeners) >= 0.5


def _unpaired(plan: Plan) -> str:
    return "Welch's t" if plan.variance_rule == "welch" else "Student's or Welch's t by Bartlett's test"


def _family(pairing: Pairing) -> str:
    comparison, a, b = pairing
    parts = [comparison, f"feedback {a.key.feedback}" if comparison == "human-vs-model" else ""]
    parts += [b.key.model, b.key.adaptation if comparison == "human-vs-model" else ""]
    parts += dict.fromkeys([a.key.recipe, b.key.recipe, a.key.selection, b.key.selection])
    return ", ".join(filter(None, parts))


def _row(pairing: Pairing, estimate: Estimate, method: str, family: str) -> dict[str, Any]:
    comparison, a, b = pairing
    low, high = estimate.interval
    both = {
        name: " vs ".join(dict.fromkeys(filter(None, (getattr(a.key, name), getattr(b.key, name)))))
        for name in ("recipe", "selection")
    }
    return both | {
        "comparison": comparison,
        "feedback": a.key.feedback if comparison in ("human-vs-model", "conditions") else "",
        "condition": a.key.condition,
        "condition_b": b.key.condition if comparison == "conditions" else "",
        "model": b.key.model,
        "adaptation": b.key.adaptation if comparison == "human-vs-model" else "",
        "group": a.key.group,
        "group_b": b.key.group,
        "block": a.key.block,
        "block_b": b.key.block,
        "estimate": estimate.value,
        "ci_low": low,
        "ci_high": high,
        "t": estimate.t,
        "df": estimate.df,
        "p": estimate.p,
        "family": family,
        "method": method,
        "note": estimate.note,
    }


def _corrected(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=COLUMNS)
    for raw in ("p", "p_tost"):
        table[f"{raw}_fdr"] = table[raw].astype(float).groupby(table["family"]).transform(benjamini_hochberg)
    return table
