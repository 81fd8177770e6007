"""How fast the speech is in each condition."""

import re

import pandas as pd

from analysis.inputs.description import Description

_IN_NAME = re.compile(r"(?:speed|pvoc|aix):rate=([0-9]*\.?[0-9]+)|([0-9]*\.?[0-9]+) ?[x×]")


def speeds_of(trials: pd.DataFrame, description: Description) -> dict[str, float]:
    """From the table's column, or else the description, or else a name such as speed:rate=2 or 1.5x."""
    names = (_IN_NAME.fullmatch(name) for name in trials["condition"].unique())
    speeds = {found[0]: float(found[1] or found[2]) for found in names if found}
    speeds |= {name: facts.speed for name, facts in description.conditions.items() if facts.speed}
    given = trials.groupby("condition")["speed"].mean()
    speeds |= {str(name): speed for name, speed in given.dropna().items()}
    return {name: round(speeds[name], 6) for name in given.index if name in speeds}


def is_sweep(speeds: dict[str, float], conditions: int) -> bool:
    """Whether speed is what tells the conditions apart, as it is not among assorted degradations."""
    distinct = len({round(speed, 2) for speed in speeds.values()})
    kinds = {re.sub(r"[0-9.]+", "", name) for name, speed in speeds.items() if speed == 1}
    return distinct >= 3 and len(kinds) <= 2 and 3 * distinct >= conditions
