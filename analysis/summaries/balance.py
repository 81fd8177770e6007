"""balance.csv: whether the design came out even."""

import math
from typing import Any

import pandas as pd

from analysis.outcomes.cells import natural

CROSSINGS = (("item", "position"), ("item", "condition"), ("condition", "position"))


def balance(analysed: pd.DataFrame) -> pd.DataFrame:
    """For each block of each group, the fewest and the most trials in which two things meet."""
    people = analysed[analysed["kind"] == "human"].assign(item=lambda trials: trials["item_code"])
    rows = []
    for (group, block, task), trials in people.groupby(["group", "block", "task"], sort=False):
        row: dict[str, Any] = {"group": group, "block": block, "task": task, "n": len(trials)}
        row |= {"listeners": trials["unit"].nunique(), "items": trials["item"].nunique()}
        spreads = []
        for first, second in CROSSINGS:
            levels = trials[first].nunique(), trials[second].nunique()
            if min(levels) > 1:
                counts = trials.groupby([first, second]).size()
                fewest = counts.min() if len(counts) == math.prod(levels) else 0
                row |= {f"{first}_{second}_min": fewest, f"{first}_{second}_max": counts.max()}
                spreads.append(counts.max() - fewest)
        row["repeats"] = int(trials.duplicated(["unit", "condition", "item"]).sum())
        row["balanced"] = not any(spreads) if spreads else None
        rows.append((natural(str(group)), trials["trial"].fillna(0).min(), row))
    return pd.DataFrame([row for *_, row in sorted(rows, key=lambda entry: entry[:2])])
