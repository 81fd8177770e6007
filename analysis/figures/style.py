"""One look for every figure: colour-blind-safe, told apart by shape too, and laid out in inches.

Layout is by hand because matplotlib's own draws each figure several more times.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from analysis.outcomes.cells import Key

WIDTH = 7.0
FONT_SIZE = 8
INK, FAINT = "#222222", "#e4e4e4"
# The palette of Okabe and Ito.
_COLOURS = ("#0072B2", "#D55E00", "#555555", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = ("o", "s", "D", "^", "v", "P", "X", "*")
_DASHES = ("-", "--", ":", "-.")


class Look(NamedTuple):
    color: str
    marker: str
    linestyle: str


def look(index: int) -> Look:
    return Look(_COLOURS[index % 8], _MARKERS[(index + index // 8) % 8], _DASHES[index % 4])


def looks(keys: Iterable[Key]) -> dict[Key, Look]:
    """The usual kinds of listener look the same in every report."""
    found: dict[Key, int] = {}
    spare = iter(range(5, 10**6))
    for who in dict.fromkeys(key.who for key in keys):
        usual = {"none": 2, "self": 3, "supervised": 4}.get(who.adaptation, int(who.feedback == "yes"))
        found[who] = next(spare) if usual in found.values() else usual
    return {who: look(index) for who, index in found.items()}


def short(text: str, most: int = 44) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-most // 2 + 1 :]}"


def inches(text: str, size: float = FONT_SIZE) -> float:
    font = font_manager.FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text, font, False)[0] / 72


def canvas(
    panels: int,
    columns: int,
    panel_height: float,
    legend: dict[str, dict[str, Any]] | None = None,
    left: float = 0.6,
    gaps: tuple[float, float] = (0.15, 0.38),
) -> tuple[Figure, list[Axes]]:
    """Panels in rows, under a legend whose entries are the properties of a line."""
    legend = legend or {}
    names = [short(name, 70) for name in legend]
    across = max(1, int(WIDTH / (max(map(inches, names), default=0) + 0.6)))
    rows = -(-panels // columns)
    top, bottom = 0.3 + 0.19 * -(-len(legend) // across), 0.58
    height = top + bottom + rows * panel_height + (rows - 1) * gaps[1]
    panel_width = (WIDTH - left - 0.15 - (columns - 1) * gaps[0]) / columns
    figure = Figure((WIDTH, height))
    axes = []
    for index in range(panels):
        row, column = divmod(index, columns)
        x, y = (
            left + column * (panel_width + gaps[0]),
            height - top - panel_height - row * (panel_height + gaps[1]),
        )
        axes.append(figure.add_axes((x / WIDTH, y / height, panel_width / WIDTH, panel_height / height)))
    if legend:
        handles = [Line2D([], [], **properties) for properties in legend.values()]
        figure.legend(handles, names, loc="upper center", ncols=across, frameon=False, borderaxespad=0.1)
    return figure, axes


def name_axes(axes: Axes, x: str = "", y: str = "", title: str = "") -> None:
    """At fixed places, which spares matplotlib from measuring every tick label."""
    width, height = axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi
    axes.set(xlabel=x, ylabel=y)
    axes.xaxis.set_label_coords(0.5, -0.27 / height)
    axes.yaxis.set_label_coords(-0.38 / width, 0.5)
    axes.set_title(short(title, int(width * 15)), y=1, pad=4, loc="left")
