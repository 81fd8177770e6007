"""Every table as a sheet of one XLSX file. Text is written as text, so nothing in it is a formula.

The XML is written here because spreadsheet libraries take longer than the whole analysis does.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from analysis.exports.values import plain_values

EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_576, 32_767
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINK = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# What XML cannot hold, and an underscore that would read as the escape for it.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(path: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    sheets = {f"worksheets/sheet{number}.xml": name for number, name in enumerate(tables, 1)}
    kinds = {"workbook.xml": "sheet.main"} | dict.fromkeys(sheets, "worksheet")
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPE}.{kind}+xml"/>' for part, kind in kinds.items()
    )
    tabs = "".join(
        f'<sheet name={quoteattr(name)} sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(tables, 1)
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _links("officeDocument", ["xl/workbook.xml"]),
        "xl/_rels/workbook.xml.rels": _links("worksheet", list(sheets)),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINK}"><sheets>{tabs}</sheets></workbook>',
    }
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=2) as archive:
        for part, xml in parts.items():
            archive.writestr(part, _XML + xml)
        for part, name in sheets.items():
            with archive.open(f"xl/{part}", "w") as file:
                file.writelines(piece.encode() for piece in _sheet(name, tables[name]))


def _links(kind: str, targets: list[str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINK}/{kind}" Target="{target}"/>'
        for n, target in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _sheet(name: str, table: pd.DataFrame) -> Iterator[str]:
    if len(table) >= EXCEL_ROWS:
        table = pd.DataFrame({"note": [f"This table has more rows than Excel holds. See tables/{name}.csv."]})
    # Most of a column's cells repeat.
    columns = (map(lru_cache(10_000, typed=True)(_cell), plain_values(column)) for _, column in table.items())
    yield f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
    yield '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
    yield '</sheetViews><sheetFormatPr defaultColWidth="18" defaultRowHeight="15"/><sheetData>'
    yield f'<row r="1">{"".join(map(_cell, table.columns))}</row>'
    for number, row in enumerate(zip(*columns, strict=True), 2):
        yield f'<row r="{number}">{"".join(row)}</row>'
    yield "</sheetData></worksheet>"


def _cell(value: Any) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, str):
        text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value[:EXCEL_CHARACTERS])
        text = escape(text, {"\r": "&#13;"})
        return f'<c t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    return f'<c t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"<c><v>{value}</v></c>"
