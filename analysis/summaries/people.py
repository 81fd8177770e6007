"""participation.csv: who took part, and who left."""

import math

import numpy as np
import pandas as pd

from analysis.inputs.description import Description, GroupFacts
from analysis.outcomes.cells import natural
from analysis.stats.student import wilson_interval
from inference.response_table import SetAside

FATES = ("analysed", "under_way", "unfinished", "excluded", "second_finisher", "other")
_NEVER_ANALYSED: list[str] = [SetAside.PRACTICE, SetAside.CATCH, SetAside.APPROACH]
_BY_REASON: dict[str, str] = {
    SetAside.UNFINISHED: "unfinished",
    SetAside.EXCLUDED: "excluded",
    SetAside.SECOND_FINISHER: "second_finisher",
}


def reason_kind(reason: str) -> str:
    """The standard reason that it starts with, or else what stands before a colon."""
    text = reason.strip().lower()
    return next(
        (kind.value for kind in SetAside if text.startswith(kind)), text.partition(":")[0].strip() or text
    )


def reason_kinds(trials: pd.DataFrame) -> "pd.Series[str]":
    reasons = trials["set_aside"]
    return reasons.map({text: reason_kind(text) for text in set(reasons)})


def fates(trials: pd.DataFrame) -> pd.DataFrame:
    """One row for each person: their group, what became of them, and why."""
    people = trials[(trials["kind"] == "human") & (trials["set_aside"] != "other pool")]
    known = {"": "analysed", **dict.fromkeys(_NEVER_ANALYSED, "practice"), **_BY_REASON}
    fate = reason_kinds(people).map(lambda reason: known.get(reason, "other"))
    rank = fate.map([*FATES, "practice"].index)
    table = people.assign(fate=fate.replace("practice", "unfinished"), rank=rank).sort_values(
        "rank", kind="stable"
    )
    return table.drop_duplicates("unit").sort_index()[["unit", "listener", "group", "fate", "set_aside"]]


def participation(people: pd.DataFrame, description: Description) -> pd.DataFrame:
    rows = []
    for group in dict.fromkeys([*description.groups, *sorted(set(people["group"]), key=natural)]):
        facts = description.groups.get(group, GroupFacts())
        own = people.loc[people["group"] == group, "fate"]
        counts = {fate: int((own == fate).sum()) for fate in FATES}
        started = max(facts.started or 0, len(own))
        counts["unfinished"] += started - len(own)
        counts["under_way"] = min(facts.under_way, counts["unfinished"])
        counts["unfinished"] -= counts["under_way"]
        rate, low, high = math.nan, math.nan, math.nan
        if settled := started - counts["under_way"]:
            rate = counts["unfinished"] / settled
            low, high = wilson_interval(counts["unfinished"], settled)
        row = {"group": group, "slots": facts.slots, "started": started} | counts
        rows.append(row | {"drop_out_pct": 100 * rate, "ci_low": 100 * low, "ci_high": 100 * high})
    return pd.DataFrame(rows)


def drop_out_p(table: pd.DataFrame, draws: int = 10_000) -> float:
    """Whether groups differ in drop-out: chi-squared by permutation, because counts are small."""
    table = table.assign(started=table["started"] - table.get("under_way", 0))
    table = table[table["started"] > 0]
    started, left = table["started"].to_numpy(), table["unfinished"].to_numpy()
    if len(table) < 2 or left.sum() in (0, started.sum()):
        return math.nan
    expected = started * left.sum() / started.sum()
    drawn = np.random.default_rng(0).multivariate_hypergeometric(started, left.sum(), draws)
    observed, null = (((counts - expected) ** 2 / expected).sum(axis=-1) for counts in (left, drawn))
    return float((1 + (null >= observed - 1e-9).sum()) / (1 + draws))
