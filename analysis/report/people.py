"""Who took part, and who was set aside and why."""

from collections.abc import Iterator

import pandas as pd

from analysis.report.parts import Part, Table, Text
from analysis.report.wording import Namer, count, known, listing, number, p_is, with_interval
from analysis.results import Results
from analysis.stats.student import ALPHA
from analysis.summaries.people import FATES, drop_out_p

MOST_ROWS = 60


def people_parts(results: Results, name: Namer) -> Iterator[Part]:
    table = results.tables.get("participation")
    if table is None:
        yield Text(
            "The table holds no answers from people." if len(results.trials) else "No one has answered yet."
        )
    else:
        total = table[["started", *FATES]].sum()
        fates = {
            "under_way": "still under way",
            "unfinished": "did not finish",
            "excluded": "excluded",
            "second_finisher": "finished a slot that was already filled",
            "other": "set aside for other reasons",
        }
        aside = listing(f"{total[fate]:,} {text}" for fate, text in fates.items() if total[fate])
        text = f"{count(total['started'], name.person)} took part, with {total['analysed']:,} in the analysis"
        text += f" ({aside})." if aside else "."
        if not aside:
            text = f"{count(total['started'], name.person)} took part, and no one was excluded."
        if others := results.description.not_started:
            text += f" Not counted here: {listing(f'{n:,} {what}' for what, n in others.items())}."
        if empty := table.loc[table["analysed"] == 0, "group"].replace("", None).dropna().tolist():
            text += (
                f" No one is analysed in {listing(empty)}, so nothing is reported for "
                f"{'it' if len(empty) == 1 else 'them'}."
            )
        if known(p := drop_out_p(table)):
            verdict = "differed" if p < ALPHA else "did not differ significantly"
            text += f" Drop-out {verdict} between groups (permutation test, {p_is(p)})."
        yield Text(text)
        if len(table) > 1 or aside:
            yield _participation_table(table)
    if len(aside_rows := results.trials[results.trials["set_aside"] != ""]):
        reasons = (
            aside_rows.groupby("set_aside")["unit"]
            .agg(["nunique", "size"])
            .sort_values("size", ascending=False)
        )
        rows = [
            {"Reason": str(reason), "Listeners": number(row["nunique"], 0), "Trials": number(row["size"], 0)}
            for reason, row in reasons.head(MOST_ROWS).iterrows()
        ]
        yield Table.of(
            "Trials that were set aside.",
            rows,
            "set-aside",
            "set-aside.csv has every one. They count as missing, never as 0.",
        )


def _participation_table(table: pd.DataFrame) -> Table:
    rows = []
    for row in table.head(MOST_ROWS).to_dict("records"):
        counts = {
            fate.replace("_", " ").capitalize(): number(row[fate], 0)
            for fate in FATES
            if fate == "analysed" or table[fate].any()
        }
        drop_out = (
            with_interval(row["drop_out_pct"], row["ci_low"], row["ci_high"], 0)
            if table["unfinished"].any()
            else ""
        )
        rows.append(
            {
                "Group": row["group"] or "all",
                "Slots": number(row["slots"], 0),
                "Started": number(row["started"], 0),
            }
            | counts
            | {"Drop-out (%)": drop_out}
        )
    return Table.of(
        "Listeners by group"
        + (", with Wilson 95 % intervals for drop-out" if table["unfinished"].any() else "")
        + ".",
        rows,
        "participation",
    )
