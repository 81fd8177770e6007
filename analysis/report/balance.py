"""How even the design came out."""

from collections.abc import Iterator

from analysis.report.parts import Fold, Part, Table, Text
from analysis.report.wording import count, number
from analysis.results import Results
from analysis.summaries.balance import CROSSINGS

MOST_ROWS = 60


def balance_parts(results: Results) -> Iterator[Part]:
    table = results.tables.get("balance")
    if table is None:
        return
    judged, uneven = table["balanced"].notna().sum(), int(table["balanced"].eq(False).sum())
    text = "The table gives no crossing of items, positions and conditions to check."
    if judged and not uneven:
        text = (
            "The design is balanced: within each block of each group, items, positions and conditions meet "
            "equally often."
        )
    elif judged:
        text = "The design is not fully balanced" + (
            f" in {uneven} of {count(judged, 'block')}" if judged > 1 else ""
        )
        text += (
            ": some items, positions or conditions meet more often than others, as when a square is "
            "unfinished or the numbers do not divide evenly. Means are plain averages; intervals and "
            "comparisons allow for the items that were heard."
        )
    if repeats := table["repeats"].sum():
        text += (
            f" In {count(repeats, 'trial')}, a listener met the same item in the same condition again; all "
            "are kept."
        )
    yield Text(text)
    rows = []
    for row in table.head(MOST_ROWS).to_dict("records"):
        shown = {
            "Group": row["group"],
            "Block": row["block"],
            "Task": row["task"] if table["task"].nunique() > 1 else "",
        }
        shown |= {"Listeners": number(row["listeners"], 0), "Items": number(row["items"], 0)}
        for first, second in CROSSINGS:
            ends = (number(row.get(f"{first}_{second}_{end}"), 0) for end in ("min", "max"))
            shown[f"{first.capitalize()} × {second}"] = "–".join(dict.fromkeys(ends))
        rows.append(shown)
    counts = Table.of("How many trials each pairing has: the fewest and the most.", rows, "balance")
    yield counts if len(rows) <= 6 else Fold("Counts for each group and block", [counts])
