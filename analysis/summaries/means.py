"""conditions.csv, curves.csv and positions.csv: what each cell scored."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis.outcomes.cells import Cell, Key
from analysis.outcomes.measures import Measure
from analysis.stats.crossed import crossed_mean
from analysis.summaries.errors import chance_floors
from analysis.tasks import TaskAnalysis

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

ONE_RUN = "describes this one run only"
CONDITION_COLUMNS = ["kind", "feedback", "condition", "n", "mean", "ci_low", "ci_high"]


def identify(key: Key, measure: Measure) -> dict[str, Any]:
    return key._asdict() | {"measure": measure.name}


def mean_of(cell: Cell, measure: Measure, analysis: TaskAnalysis) -> dict[str, Any]:
    estimate = crossed_mean(cell.steady, exact_listener=cell.key.kind == "model")
    low, high = np.clip(analysis.interval(cell, estimate), *measure.limits).tolist()
    return {
        "n": len(cell.rows),
        "mean": float(cell.scores.values.mean()),
        "ci_low": low,
        "ci_high": high,
        "se": estimate.se,
        "df": estimate.df,
        "sd": float(cell.scores.values.std(ddof=1)) if len(cell.rows) > 1 else math.nan,
        "listeners": cell.listeners,
        "items": cell.items,
        "note": estimate.note or (ONE_RUN if cell.key.adapted and cell.listeners == 1 else ""),
    }


def conditions(outcome: "Outcome") -> pd.DataFrame:
    floors = chance_floors(outcome) if outcome.has_text else {}
    gave_up = outcome.trials["gave_up"].to_numpy()
    knows_giving_up = outcome.has_text or gave_up.any()
    rows = [
        identify(cell.key, measure)
        | outcome.mean(cell, measure)
        | ({"chance": floors[cell.key].get(measure.name)} if floors else {})
        | ({"gave_up_pct": 100 * gave_up[cell.rows].mean()} if knows_giving_up else {})
        | ({"speed": outcome.speeds.get(cell.key.condition)} if outcome.speeds else {})
        for measure, cells in outcome.cells_by_measure.items()
        for cell in cells
    ]
    table = pd.DataFrame(rows)
    return table[CONDITION_COLUMNS + [name for name in table if name not in CONDITION_COLUMNS]]


def curves(outcome: "Outcome") -> pd.DataFrame:
    rows = []
    for measure in outcome.measures:
        for cell, curve in outcome.curves(measure).items():
            row: dict[str, Any] = {name: getattr(cell.key, name) for name in CONDITION_COLUMNS[:3]}
            row |= {name: curve.values[name] for name in ("A", "B", "tau", "first", "last")}
            row |= {"reliable": curve.reliable, "reason": curve.reason, "tau_bound": curve.tau_bound}
            row |= {"gain": curve.values["gain"]}
            for name in curve.values:
                row[f"{name}_low"], row[f"{name}_high"] = curve.intervals.get(name, (math.nan, math.nan))
            rows.append(row | {"listeners": cell.listeners} | identify(cell.key, measure))
    return pd.DataFrame(rows)


def positions(outcome: "Outcome") -> pd.DataFrame:
    rows = []
    for measure in outcome.measures:
        for cell, curve in outcome.curves(measure).items():
            band = np.full((2, len(curve.means)), np.nan) if curve.band is None else curve.band
            counts = np.unique(cell.positions, return_counts=True)[1]
            series = (
                curve.positions,
                counts,
                curve.means,
                *band.clip(*measure.limits),
                curve.fit.at(curve.positions),
            )
            names = "position", "n", "mean", "ci_low", "ci_high", "fitted"
            rows += [
                identify(cell.key, measure) | dict(zip(names, values, strict=True))
                for values in zip(*series, strict=True)
            ]
    return pd.DataFrame(rows)
