"""Condition means with intervals, against a name or against speed, and which pairs differ."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from analysis.figures.style import FAINT, canvas, inches, look, looks, name_axes, short
from analysis.outcomes.cells import Cell, sort_into
from analysis.outcomes.outcome import Outcome
from analysis.report.wording import Namer
from analysis.stats.student import ALPHA

MOST_NAMED_ROWS = 120


def ranked(outcome: Outcome, cells: Sequence[Cell]) -> list[str]:
    """Labels in the design's order while they are few, and from best to worst when they are many."""
    first = {label: same[0] for label, same in sort_into(cells, lambda cell: cell.label).items()}
    if len(first) <= 12 or outcome.sweeps_speed:
        return list(first)
    return sorted(first, key=lambda label: -outcome.mean(first[label])["mean"])


def means_figure(outcome: Outcome, name: Namer) -> Figure:
    cells, styles = outcome.shown(), looks(cell.key for cell in outcome.cells)
    rows = {label: place for place, label in enumerate(ranked(outcome, cells))}
    named = len(rows) <= MOST_NAMED_ROWS
    labels = [short(label) for label in rows] if named else []
    size = 8 if len(rows) <= 30 else 6.5
    pitch = (0.25 if len(rows) <= 30 else 0.125) + 0.075 * (min(len(styles), 8) - 1)
    legend = {name.title(who): style._asdict() | {"linestyle": "-"} for who, style in styles.items()}
    if list(legend) == ["Listeners"]:
        legend = {}
    left = max((inches(label, size) for label in labels), default=0.4) + 0.2
    figure, (axes,) = canvas(1, 1, max(0.9, pitch * len(rows)) if named else 6, legend, left)
    for index, (who, own) in enumerate(sort_into(cells, lambda cell: cell.key.who).items()):
        y = np.array([rows[cell.label] for cell in own]) + (index - (len(styles) - 1) / 2) * 0.7 / len(styles)
        mean, low, high = _columns([outcome.mean(cell) for cell in own], "mean", "ci_low", "ci_high")
        axes.hlines(y, low, high, color=styles[who].color, linewidth=1.2)
        axes.plot(mean, y, **styles[who]._replace(linestyle="")._asdict(), clip_on=False)
    for place in range(0, len(labels), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="#f4f4f4", linewidth=0, zorder=0)
    axes.set_yticks(range(len(labels)), labels, size=size)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    if np.isfinite(outcome.primary.limits).all():
        axes.set_xlim(outcome.primary.limits)
    axes.grid(axis="x")
    name_axes(axes, outcome.primary.axis, "" if named else "Conditions, from highest to lowest")
    return figure


def speed_figure(outcome: Outcome, name: Namer) -> Figure:
    cells = [cell for cell in outcome.cells if cell.key.condition in outcome.speeds]
    lines = sort_into(cells, lambda cell: (cell.key.who, ""))
    if any(len({outcome.speeds[cell.key.condition] for cell in own}) < len(own) for own in lines.values()):
        # Several ways to reach one speed: a line for each, named as its conditions are without their numbers.
        lines = sort_into(
            cells, lambda c: (c.key.who, re.sub(r"(:rate=)?[0-9.]+[x×]?", "", c.label).strip(" -_"))
        )
    usual = looks(cell.key for cell in outcome.cells)
    styles = {line: look(index) if line[1] else usual[line[0]] for index, line in enumerate(lines)}
    legend = {
        name.title(who) + (f", {way}" if way else ""): style._asdict() for (who, way), style in styles.items()
    }
    figure, panels = canvas(1 + outcome.has_text, 1 + outcome.has_text, 2.4, legend, gaps=(0.65, 0))
    for line, own in lines.items():
        own = sorted(own, key=lambda cell: outcome.speeds[cell.key.condition])
        x = [outcome.speeds[cell.key.condition] for cell in own]
        series = [_columns([outcome.mean(cell) for cell in own], "mean", "ci_low", "ci_high")]
        if outcome.has_text:
            rates = outcome.tables["error-rates"].iloc[[outcome.cells.index(cell) for cell in own]]
            series.insert(0, rates[["wer", "wer_low", "wer_high"]].to_numpy().T)
        for axes, (mean, low, high) in zip(panels, series, strict=True):
            axes.vlines(x, low, high, color=styles[line].color, linewidth=0.8)
            axes.plot(x, mean, **styles[line]._asdict(), clip_on=False)
    for axes, label in zip(panels[::-1], [outcome.primary.axis, "Word error rate (%)"], strict=False):
        if np.isfinite(outcome.primary.limits).all():
            axes.set_ylim(outcome.primary.limits)
        axes.axvline(1, color=FAINT, zorder=0)
        axes.grid(axis="y")
        name_axes(axes, "Speed (× the original)", label)
    return figure


def pairs_figure(outcome: Outcome) -> Figure:
    """For each row, the columns that it is significantly above or below."""
    tests, pairings = outcome.overall(outcome.primary), outcome.pairings(outcome.primary)
    tests = tests[tests["comparison"] == "conditions"]
    cells = sorted(
        {cell for i in tests["pairing"] for cell in pairings[i][1:]},
        key=lambda c: (-outcome.mean(c)["mean"], c.key),
    )  # type: ignore[union-attr]
    place = {cell: index for index, cell in enumerate(cells)}
    grid = np.full((len(cells), len(cells)), np.nan)
    for index, estimate, p in zip(tests["pairing"], tests["estimate"], tests["p_fdr"], strict=True):
        if not np.isnan(p):
            a, b = (place[cell] for cell in (pairings[index].a, pairings[index].b))
            grid[a, b] = np.sign(estimate) * (p < ALPHA)
            grid[b, a] = -grid[a, b]
    shades = {"Row is lower": "#F3C98B", "Not significant": "#ececec", "Row is higher": "#0072B2"}
    legend = {
        text: {"color": shade, "marker": "s", "linestyle": "", "markersize": 7}
        for text, shade in shades.items()
    }
    size = min(8, 400 / len(cells))
    labels = [f"{short(cell.label)}  {rank}" for rank, cell in enumerate(cells, 1)]
    left = max(inches(label, size) for label in labels) + 0.2
    figure, (axes,) = canvas(1, 1, min(6.85 - left, 0.22 * len(cells)), legend, left)
    edges = (0.5, len(cells) + 0.5, len(cells) + 0.5, 0.5)
    palette = ListedColormap(list(shades.values()))
    axes.imshow(grid, cmap=palette, vmin=-1, vmax=1, extent=edges, aspect="auto", interpolation="none")
    axes.set_yticks(range(1, len(cells) + 1), labels, size=size)
    axes.set_xticks([1, *range(5, len(cells) + 1, 5)])
    axes.tick_params(axis="y", length=0)
    name_axes(axes, "The other condition, by its rank")
    return figure


def _columns(rows: Sequence[dict[str, Any]], *names: str) -> np.ndarray:
    return np.array([[row[name] for row in rows] for name in names])
