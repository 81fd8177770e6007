"""The fonts of the figures."""

from functools import cache
from pathlib import Path

import matplotlib
from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from matplotlib.font_manager import FontEntry, findfont, fontManager

from inference.outputs import draft_of

_CJK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC", "PingFang SC"),
    *("Hiragino Sans GB", "Microsoft YaHei", "WenQuanYi Zen Hei", "Droid Sans Fallback", "Arial Unicode MS"),
)


@cache
def cjk_font() -> str:
    installed = {font.name for font in fontManager.ttflist}
    return next((name for name in _CJK_FONTS if name in installed), "")


@cache
def text_font() -> str:
    """The European letters and signs of matplotlib's own font. Embedding from all of it is slow."""
    path = Path(matplotlib.get_cachedir(), f"listenlab-sans-european-{matplotlib.__version__}.ttf")
    if not path.exists():
        subsetter = Subsetter(
            Options(layout_features=[], legacy_kern=True, hinting=False, notdef_outline=True)
        )
        subsetter.options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
        subsetter.populate(unicodes=[*range(0x20, 0x180), *range(0x391, 0x3CA), *map(ord, "–—‘’“”…−≤≥")])
        with TTFont(findfont("DejaVu Sans")) as font, draft_of(path) as draft:
            subsetter.subset(font)
            # An SVG names its glyphs after their font, and the whole font may stand beside this one.
            for record in font["name"].names:
                record.string = record.toUnicode().replace("DejaVu", "Listenlab")
            font.save(draft)
    fontManager.ttflist.append(FontEntry(fname=str(path), name="Listenlab Sans", weight=400, size="scalable"))
    return "Listenlab Sans"
