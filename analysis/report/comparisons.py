"""The part of a results section that gives the overall tests."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from analysis.figures.levels import pairs_figure
from analysis.outcomes.outcome import Outcome
from analysis.report.comparison_findings import TOPICS, sides
from analysis.report.parts import Fold, Heading, Part, Picture, Table, Text
from analysis.report.wording import Namer, listing, number, p_value, with_interval
from analysis.stats.student import ALPHA
from analysis.summaries.pairings import MOST_CELLS_TO_PAIR

MOST_OPEN_ROWS, MOST_ROWS = 15, 120


def comparison_parts(outcome: Outcome, name: Namer) -> Iterator[Part]:
    tests, contrasts = outcome.overall(outcome.primary), outcome.description.plan.contrasts
    too_many = not contrasts and sum(cell.key.kind == "human" for cell in outcome.cells) > MOST_CELLS_TO_PAIR
    if len(tests) or too_many:
        yield Heading("Comparisons")
    if too_many:
        yield Text(
            f"Pairs are not compared among more than {MOST_CELLS_TO_PAIR} conditions. Name the contrasts "
            "that matter in the analysis plan."
        )
    for _, family in tests.groupby("family", sort=False):
        if len(family) <= MOST_OPEN_ROWS:
            yield _tests_table(outcome, name, family)
        elif len(family) <= MOST_ROWS:
            yield Fold(
                f"{TOPICS[family['comparison'].iloc[0]]}: all {len(family)} comparisons",
                [_tests_table(outcome, name, family)],
                printed=True,
            )
        else:
            yield Text(f"tests.csv has all {len(family):,} comparisons, with their estimates and intervals.")
        if len(family) > 45 and family["comparison"].iloc[0] == "conditions":
            caption = (
                "Which conditions differ, after Benjamini-Hochberg correction over all pairs. White pairs "
                "were not tested."
            )
            yield Picture("pairs", caption, partial(pairs_figure, outcome))


def _tests_table(outcome: Outcome, name: Namer, family: pd.DataFrame) -> Table:
    pairings, positions = outcome.pairings(outcome.primary), outcome.by_position(outcome.primary)
    records, digits = family.to_dict("records"), outcome.primary.digits
    first, rows = pairings[records[0]["pairing"]], []
    for test in records:
        pairing = pairings[test["pairing"]]
        row = {"Condition": pairing.a.label}
        if pairing.comparison == "conditions":
            row = {
                "Pair": " − ".join(sides(pairing, name)),
                "Feedback": test["feedback"] if family["feedback"].nunique() > 1 else "",
            }
        row |= {
            "Difference": with_interval(test["estimate"], test["ci_low"], test["ci_high"], digits),
            "Effect size": with_interval(test["effect_size"], test["effect_low"], test["effect_high"], 2),
            "t": number(test["t"], 2),
            "df": number(test["df"], 1).removesuffix(".0"),
            "p": p_value(test["p"]),
            "Adjusted p": p_value(test["p_fdr"]),
            "Equivalence p": p_value(test["p_tost_fdr"]),
            "n": f"{test['n']:,} / {test['n_b']:,}",
        }
        if len(own := positions.loc[positions["pairing"] == test["pairing"], "p_fdr"].dropna()):
            row["Positions that differ"] = f"{(own < ALPHA).sum()} / {len(own)}"
        rows.append(row | {"Note": test["note"]})
    subject = (
        "Differences between conditions"
        if first.comparison == "conditions"
        else " minus ".join([name.title(first.a.key), name(first.b.key)])
    )
    note = (
        f"Test: {listing(family['method'].unique())}. Bold rows are significant after correction within "
        "this table."
    )
    if outcome.margin:
        note += f" The equivalence test has a margin of ±{outcome.margin:g}, and is corrected likewise."
    strong = (index for index, test in enumerate(records) if test["p_fdr"] < ALPHA)
    return Table.of(
        f"{subject}: {outcome.primary.label}, with 95 % intervals.",
        rows,
        f"tests-{first.comparison}",
        note,
        strong,
    )
