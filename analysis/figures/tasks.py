"""Figures that belong to one task."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.figures.style import INK, canvas, inches, look, name_axes, short

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

MOST_TRACKS = 200


def box_figure(outcome: "Outcome") -> Figure:
    rows = outcome.tables["quartiles"].sort_values("median", kind="stable")
    labels, places = [short(label) for label in rows["label"]], np.arange(len(rows))
    figure, (axes,) = canvas(1, 1, max(0.9, 0.28 * len(rows)), left=max(map(inches, labels)) + 0.2)
    axes.hlines(places, rows["lowest"], rows["highest"], color=INK, linewidth=0.6, zorder=1)
    colours = ["#c9c9c9" if role else look(6).color for role in rows["role"]]
    axes.barh(
        places,
        rows["q3"] - rows["q1"],
        0.55,
        rows["q1"],
        color=colours,
        edgecolor=INK,
        linewidth=0.6,
        zorder=2,
    )
    axes.vlines(
        rows["median"], places - 0.275, places + 0.275, color=INK, linewidth=1.6, clip_on=False, zorder=3
    )
    axes.set_yticks(places, labels)
    axes.set_ylim(-0.6, len(rows) - 0.4)
    axes.tick_params(axis="y", length=0)
    if np.isfinite(outcome.primary.limits).all():
        axes.set_xlim(outcome.primary.limits)
    axes.grid(axis="x")
    name_axes(axes, outcome.primary.axis)
    return figure


def tracks_figure(outcome: "Outcome") -> Figure:
    staircases = list(outcome.trials.groupby("condition", sort=False))
    figure, panels = canvas(2 * len(staircases), 2, 2.0, gaps=(0.65, 0.7))
    colour = look(0).color
    for (name, trials), left, right in zip(staircases, panels[::2], panels[1::2], strict=True):
        trials = trials.assign(position=trials["position"].fillna(trials.groupby("unit").cumcount() + 1))
        tracks = [
            own[["position", "rating"]].to_numpy()
            for _, own in trials.sort_values("position").groupby("unit")
        ]
        left.add_collection(LineCollection(tracks[:MOST_TRACKS], color=colour, linewidth=0.6, alpha=0.25))
        left.plot(trials.groupby("position")["rating"].mean(), color=INK, linewidth=1.8)
        left.xaxis.set_major_locator(MaxNLocator(integer=True))
        name_axes(left, "Trial", "Level played", str(name))
        thresholds = np.sort([track[:, 1].mean() for track in tracks])
        right.plot(np.arange(1, len(tracks) + 1), thresholds, "o", color=colour)
        right.xaxis.set_major_locator(MaxNLocator(integer=True))
        right.set_ylim(left.get_ylim())
        name_axes(right, "Listeners, in order", outcome.primary.axis)
        for axes in (left, right):
            axes.grid(axis="y")
    return figure
