"""The report's tables as LaTeX, for the packages array, booktabs and longtable."""

import re

from analysis.report.parts import Table

_MAY_BREAK = "\u200b"
_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": "$<$", ">": "$>$", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "−": "$-$", "±": r"$\pm$"}
    | {"×": r"$\times$", "·": r"$\cdot$", "τ": r"$\tau$", "ρ": r"$\rho$", "α": r"$\alpha$", "\u00a0": "~"}
    | {_MAY_BREAK: r"\allowbreak{}"}
    | dict.fromkeys(map(chr, [*range(32), 127]), " ")
)
# Characters that fit on a line in each size, with the gaps between columns, on a page with 25 mm margins.
_SIZES = {r"\footnotesize": 100, r"\scriptsize": 112, r"\tiny": 140}
_GAP = 1.5


def escape(text: str) -> str:
    return _with_breaks(text).translate(_ESCAPES)


def _with_breaks(text: str) -> str:
    """A long name may break after its punctuation, and an interval not at all."""
    text = re.sub(r"\S{20,}", lambda name: re.sub("(?<=[:/_,])", _MAY_BREAK, name[0]), text)
    return re.sub(r"(?<=[0-9],) (?=−?[0-9])|(?<=<) ", "\u00a0", text)


def latex_table(table: Table, stamp: str = "") -> str:
    def line(cells: list[str], strong: bool = False) -> str:
        return " & ".join(rf"\textbf{{{text}}}" if strong else text for text in map(escape, cells)) + r" \\"

    caption = escape(" ".join(filter(None, [table.caption, table.note, stamp and f"{stamp}."])))
    size, columns = _layout(table)
    lines = [
        r"% Needs \usepackage{array,booktabs,longtable}",
        rf"{{{size}\setlength{{\tabcolsep}}{{2.5pt}}\setlength{{\LTcapwidth}}{{\linewidth}}",
        rf"\begin{{longtable}}{{{columns}}}",
        rf"\caption{{{caption}}}\label{{tab:{table.name}}} \\",
        *(r"\toprule", line(table.header), r"\midrule", r"\endfirsthead"),
        *(r"\toprule", line(table.header), r"\midrule", r"\endhead"),
        *(line(row, index in table.strong) for index, row in enumerate(table.rows)),
        *(r"\bottomrule", r"\end{longtable}}"),
    ]
    return "\n".join(lines) + "\n"


def _layout(table: Table) -> tuple[str, str]:
    """The font size and the columns. Where the cells are too wide for a line, the widest wrap."""
    columns = list(zip(table.header, *table.rows, strict=True))
    whole = [max(map(len, cells)) + _GAP for cells in columns]
    words = (re.split(f"[ {_MAY_BREAK}]", _with_breaks(" ".join(cells))) for cells in columns)
    least = [max(map(len, own)) + _GAP for own in words]
    size = next((size for size, room in _SIZES.items() if sum(least) <= room), r"\tiny")
    if sum(whole) <= _SIZES[size]:
        return size, "".join("r" if numeric else "l" for numeric in table.numeric)
    for cap in range(_SIZES[size], -1, -1):
        widths = [max(low, min(high, cap)) for low, high in zip(least, whole, strict=True)]
        if sum(widths) <= _SIZES[size]:
            break
    return size, "".join(
        rf">{{\ragged{'left' if numeric else 'right'}\arraybackslash}}"
        rf"p{{\dimexpr{0.999 * width / sum(widths):.4f}\linewidth-2\tabcolsep}}"
        for numeric, width in zip(table.numeric, widths, strict=True)
    )
