"""Scores by position, with fitted curves, error bands, and marks where corrected tests are significant."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.figures.style import INK, canvas, looks, name_axes
from analysis.outcomes.cells import Cell
from analysis.outcomes.outcome import Outcome
from analysis.report.wording import Namer

_MARK: dict[str, Any] = {
    "color": INK,
    "marker": (5, 2, 0),
    "linestyle": "",
    "markersize": 4,
    "markeredgewidth": 0.6,
}


class Panel(NamedTuple):
    title: str
    cells: Sequence[Cell]  # one without a curve is drawn as a level line
    significant: Sequence[float] = ()


def curves_figure(outcome: Outcome, name: Namer, panels: Sequence[Panel]) -> Figure:
    styles = looks(cell.key for cell in outcome.cells)
    legend = {
        name.title(cell.key): styles[cell.key.who]._asdict() | ({} if outcome.curve(cell) else {"marker": ""})
        for panel in panels
        for cell in panel.cells
    }
    if any(len(panel.significant) for panel in panels):
        legend["Significant after correction"] = _MARK
    columns = {1: 1, 2: 2, 4: 2}.get(len(panels), 3)
    figure, every = canvas(len(panels), columns, 2.3 if columns < 3 else 1.55, legend)
    curves = [curve for panel in panels for cell in panel.cells if (curve := outcome.curve(cell))]
    first, last = min(curve.positions[0] for curve in curves), max(curve.positions[-1] for curve in curves)
    ticks = [
        first,
        *(
            x
            for x in MaxNLocator(4, steps=[1, 2, 5, 10], integer=True).tick_values(first, last)
            if first + (last - first) / 8 < x <= last
        ),
    ]
    low, high = outcome.primary.limits
    for index, (axes, panel) in enumerate(zip(every, panels, strict=True)):
        axes.set(xlim=(first - 0.7, last + 0.7), ylim=(low - 2, high + 7), autoscale_on=False)
        axes.hlines([25, 50, 75, 100], first - 0.7, last + 0.7, color="#e9e9e9", linewidth=0.5, zorder=0)
        for cell in panel.cells:
            color, marker, dashes = styles[cell.key.who]
            if (curve := outcome.curve(cell)) is None:
                axes.plot([first, last], [cell.scores.values.mean()] * 2, color=color, linestyle=dashes)
                continue
            if curve.band is not None:
                axes.fill_between(
                    curve.positions, *curve.band.clip(low, high), color=color, alpha=0.16, linewidth=0
                )
            smooth = np.linspace(curve.positions[0], curve.positions[-1], 80)
            weight = {} if curve.reliable else {"linewidth": 0.6}
            axes.plot(smooth, curve.fit.at(smooth), color=color, linestyle=dashes, **weight)  # type: ignore[arg-type]
            axes.plot(curve.positions, curve.means, color=color, marker=marker, linestyle="", markersize=2.2)
        if len(panel.significant):
            axes.plot(panel.significant, [high + 4] * len(panel.significant), **_MARK)
        leftmost, lowest = index % columns == 0, index + columns >= len(panels)
        axes.set_xticks(ticks if lowest else [])
        axes.set_yticks([0, 25, 50, 75, 100] if leftmost else [])
        name_axes(
            axes,
            "Position in the block" if lowest else "",
            outcome.primary.axis if leftmost else "",
            panel.title,
        )
    return figure
