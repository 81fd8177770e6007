"""The part of a results section that follows scores over positions."""

from collections.abc import Iterator, Sequence
from functools import partial

from analysis.figures.curves import Panel, curves_figure
from analysis.outcomes.cells import Cell, sort_into
from analysis.outcomes.outcome import Outcome
from analysis.report.parts import Heading, Part, Picture, Table, Text
from analysis.report.wording import Namer, number, with_interval
from analysis.stats.curve import Curve
from analysis.stats.student import ALPHA

PANELS_PER_FIGURE = 12
MOST_PANELS = 36
_KEY = (
    "Points are means, bands their 95 % bootstrap intervals, and lines the fitted curves "
    "(thin where the fit is not reliable)."
)


def adaptation_parts(outcome: Outcome, name: Namer) -> Iterator[Part]:
    curves = outcome.main_curves
    if not curves:
        return
    yield Heading("Adaptation")
    drawn = set()
    for file, caption, panels in _compared(outcome, name):
        drawn |= {(cell.key.who, cell.key.condition) for panel in panels for cell in panel.cells}
        yield from _pictures(outcome, name, file, caption, panels)
    rest = [cell for cell in curves if (cell.key.who, cell.key.condition) not in drawn]
    panels = [
        Panel(label, [*cells, *_unadapted(outcome, cells[0])])
        for label, cells in sort_into(rest, lambda cell: cell.label).items()
    ]
    yield from _pictures(outcome, name, "curves", f"{outcome.primary.axis} by position. {_KEY}", panels)
    yield _curves_table(outcome, name, curves)
    if len(curves) < len(outcome.curves(outcome.primary)):
        yield Text("The curves of the opening block are in curves.csv.", minor=True)


def _compared(outcome: Outcome, name: Namer) -> Iterator[tuple[str, str, list[Panel]]]:
    """A figure for each family of comparisons that has tests by position."""
    tests, pairings = outcome.by_position(outcome.primary), outcome.pairings(outcome.primary)
    main = {cell.key.condition for cell in outcome.main_curves}
    for _, family in outcome.overall(outcome.primary).groupby("family", sort=False):
        panels = []
        for index in family["pairing"]:
            comparison, a, b = pairings[index]
            own = tests[tests["pairing"] == index] if comparison != "conditions" else ()
            if len(own) and a.key.condition in main and outcome.curve(a) and outcome.curve(b):
                marks = tests.loc[(tests["pairing"] == index) & (tests["p_fdr"] < ALPHA), "position"].tolist()
                panels.append(
                    Panel(
                        a.label, [a, b, *_unadapted(outcome, a)][: 3 if b.key.kind == "human" else 2], marks
                    )
                )
        if panels:
            a, b = panels[0].cells[:2]
            caption = f"{name.title(a.key)} against {name(b.key)}. {_KEY} "
            marked = any(len(panel.significant) for panel in panels)
            caption += (
                "Asterisks mark positions that differ" if marked else "No position differs significantly"
            )
            caption += " after Benjamini-Hochberg correction"
            caption += "; these tests describe these runs of the model only." if b.key.adapted else "."
            file = f"people-and-model-{b.key.adaptation}" if comparison == "human-vs-model" else comparison
            yield file, caption, panels


def _unadapted(outcome: Outcome, cell: Cell) -> list[Cell]:
    same = (other for other in outcome.cells if other.key.condition == cell.key.condition)
    return [other for other in same if other.key.adaptation == "none" and not outcome.curve(other)][:1]


def _pictures(
    outcome: Outcome, name: Namer, file: str, caption: str, panels: Sequence[Panel]
) -> Iterator[Part]:
    for start in range(0, min(len(panels), MOST_PANELS), PANELS_PER_FIGURE):
        yield Picture(
            file, caption, partial(curves_figure, outcome, name, panels[start : start + PANELS_PER_FIGURE])
        )
    if len(panels) > MOST_PANELS:
        yield Text(f"{MOST_PANELS} of {len(panels)} conditions are drawn; positions.csv has all.", minor=True)


def _curves_table(outcome: Outcome, name: Namer, curves: dict[Cell, Curve]) -> Table:
    rows = []
    for cell, curve in curves.items():

        def shown(value: str, digits: int = 1, curve: Curve = curve) -> str:
            low, high = curve.intervals.get(value, (None, None))
            return with_interval(curve.values[value], low, high, digits)

        row = {"Who": name.title(cell.key), "Condition": cell.label}
        if curve.reliable:
            row |= {"A": number(curve.values["A"]), "B": number(curve.values["B"]), "τ": shown("tau", 2)}
        else:
            row |= {"A": "–", "B": "–", "τ": curve.tau_bound or "–"}
        row |= {"First": shown("first"), "Last": shown("last"), "Gain": shown("gain")}
        rows.append(row | {"Not reliable because": curve.reason})
    note = (
        "A is the asymptote, and τ the time constant in trials. First, last and gain are fitted values. "
        "Where a fit is not reliable, its A, B and τ mean little and are left to curves.csv. Intervals are "
        "not corrected for multiplicity."
    )
    caption = (
        f"Fits of A − B·exp(−i/τ) to {outcome.primary.label} at position i, with 95 % bootstrap intervals."
    )
    return Table.of(caption, rows, "curves", note)
