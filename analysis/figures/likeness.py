"""People's scores against a model's: by condition, with the calibration, and by item."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from analysis.figures.style import FAINT, canvas, looks, name_axes
from analysis.outcomes.outcome import Outcome
from analysis.report.wording import Namer
from analysis.summaries.likeness import Likeness


def likeness_figure(outcome: Outcome, name: Namer, likenesses: Sequence[Likeness]) -> Figure:
    styles, measure = looks(cell.key for cell in outcome.cells), outcome.primary
    several = len({likeness.model_key for likeness in likenesses}) > 1
    used = [styles[likeness.model_key if several else likeness.person_key] for likeness in likenesses]
    legend = {
        f"{name.title(likeness.person_key)} and {name(likeness.model_key)}": style._asdict()
        for likeness, style in zip(likenesses, used, strict=True)
    }
    figure, (conditions, items) = canvas(2, 2, 2.6, legend, gaps=(0.7, 0))
    for likeness, (color, marker, dashes) in zip(likenesses, used, strict=True):
        model, people = likeness.means(likeness.shared)
        conditions.plot(
            model, people, color=color, marker=marker, linestyle="", markersize=4.5, clip_on=False
        )
        if measure.limits == (0, 100) and (fit := likeness.calibration()):
            x = np.linspace(model.min(), model.max(), 60)
            conditions.plot(x, fit.predict(x)[0], color=color, linestyle=dashes, linewidth=0.9)
        means = likeness.item_means()[1]
        centred = means[["model", "people"]] - means.groupby("condition")[["model", "people"]].transform(
            "mean"
        )
        dots = {"markersize": 2.5, "alpha": 0.5, "markeredgewidth": 0, "rasterized": len(centred) > 2000}
        items.plot(centred["model"], centred["people"], color=color, marker=marker, linestyle="", **dots)  # type: ignore[arg-type]
    if np.isfinite(measure.limits).all():
        conditions.plot(measure.limits, measure.limits, color=FAINT, zorder=0)
        conditions.set(xlim=measure.limits, ylim=measure.limits)
    items.axhline(0, color=FAINT, zorder=0)
    items.axvline(0, color=FAINT, zorder=0)
    name_axes(conditions, "Model", "Listeners", f"Conditions: {measure.axis.lower()}")
    name_axes(items, "Model", "Listeners", "Items: points from their condition's mean")
    return figure
