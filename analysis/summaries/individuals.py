"""items.csv, listeners.csv and agreement.csv: people's scores, seen item by item and person by person."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.stats.arrays import codes, pair_codes
from analysis.stats.correlation import krippendorff_alpha, split_half

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome


def people_trials(outcome: "Outcome") -> pd.DataFrame:
    """With `relative`: the score less its cell's mean, so that hard conditions do not make hard items."""
    cell_of = np.zeros(len(outcome.trials), dtype=int)
    for index, cell in enumerate(outcome.cells):
        cell_of[cell.rows] = index
    trials = outcome.trials.assign(cell=cell_of, value=outcome.trials[outcome.primary.name])
    trials["relative"] = trials["value"] - trials.groupby("cell")["value"].transform("mean")
    return trials[trials["kind"] == "human"]


def items(outcome: "Outcome") -> pd.DataFrame:
    return _by(outcome, "item_code", ["item", "corpus", "speaker", "reference"])


def listeners(outcome: "Outcome") -> pd.DataFrame:
    return _by(outcome, "unit", ["listener", "group", "slot"])


def _by(outcome: "Outcome", code: str, labels: list[str]) -> pd.DataFrame:
    groups = outcome.people.groupby(code)
    table = groups[labels].first()
    table = table.assign(n=groups.size(), mean=groups["value"].mean(), relative=groups["relative"].mean())
    if outcome.has_text:
        table["gave_up_pct"] = 100 * groups["gave_up"].mean()
    return table.assign(measure=outcome.primary.name).sort_values("relative", kind="stable")


def agreement(outcome: "Outcome") -> pd.DataFrame:
    people = outcome.people
    if people["unit"].nunique() < 2:
        return pd.DataFrame()
    values, units = people["value"].to_numpy(), people["unit"].to_numpy()
    conditions = codes(people["condition"].to_numpy(dtype=str))
    stimuli = pair_codes(conditions, people["item_code"].to_numpy())
    # A listener who rates a stimulus twice is still one voice.
    once = pd.Series(values).groupby([stimuli, units]).mean()
    rated = once.index.get_level_values(0).to_numpy()
    rows = [
        (
            "krippendorff_alpha",
            "single scores of a stimulus",
            stimuli,
            krippendorff_alpha(once.to_numpy(np.float64), rated),
        ),
        ("split_half", "stimulus means", stimuli, split_half(values, units, stimuli)),
        ("split_half", "condition means", conditions, split_half(values, units, conditions)),
    ]
    table = pd.DataFrame(
        {"statistic": name, "over": over, "n": int(of.max()) + 1, "value": value}
        for name, over, of, value in rows
    )
    return table.dropna().assign(listeners=len(np.unique(units)), measure=outcome.primary.name)
