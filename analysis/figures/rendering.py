"""A figure as files."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from analysis.figures.fonts import cjk_font, text_font
from analysis.figures.style import FAINT, FONT_SIZE


def render(draw: Callable[[], Figure], label: str = "") -> dict[str, bytes]:
    """The figure as SVG, PDF and PNG. `label` is stamped on it, so that it travels with the file."""
    settings: Any = {
        "font.family": [text_font(), "DejaVu Sans", cjk_font() or "sans-serif"],
        "font.size": FONT_SIZE,
        "axes.titlesize": FONT_SIZE,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "grid.color": FAINT,
        "grid.linewidth": 0.5,
        "lines.linewidth": 1.2,
        "lines.markersize": 3.5,
        "text.parse_math": False,
        "text.usetex": False,
        "pdf.fonttype": 42,
        "svg.hashsalt": "listenlab",
        # Without a CJK font here, the reader's browser can still draw the text of the SVG.
        "svg.fonttype": "path" if cjk_font() else "none",
    }
    options: dict[str, dict[str, Any]] = {
        "svg": {"metadata": {"Date": None}, "dpi": 150},
        "pdf": {"metadata": {"CreationDate": None}, "dpi": 200},
        "png": {"dpi": 200, "pil_kwargs": {"compress_level": 2}},
    }
    files = {}
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = draw()
        if label:
            above = 0.03 / figure.get_figheight()
            figure.text(0.995, above, label, ha="right", va="bottom", size=6.5, color="#8a4b00")
        for suffix, extra in options.items():
            buffer = io.BytesIO()
            figure.savefig(buffer, format=suffix, **extra)
            files[suffix] = buffer.getvalue()
    return files
