"""Writes a report's folder: the page, figures, tables and exports."""

from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.exports.bundle import write_bundle
from analysis.exports.codebook import codebook
from analysis.exports.latex import latex_table
from analysis.exports.values import plain_rows
from analysis.exports.workbook import write_workbook
from analysis.figures.rendering import render
from analysis.report.document import Document, compose
from analysis.report.page import render_page
from analysis.report.parts import Picture, Table
from analysis.results import Results
from inference.progress import Progress, no_progress
from inference.tabular import write_csv

MANIFEST = ".listenlab-report"


def write_report(results: Results, folder: Path, progress: Progress = no_progress) -> Document:
    """Replaces the files of an earlier report in the folder, and touches no others."""
    folder.mkdir(parents=True, exist_ok=True)
    progress(0, 3, "Computing statistics")
    document = compose(results)
    with TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
        _write(results, document, Path(draft), progress)
        _move_in(Path(draft), folder)
    return document


def report_files(folder: Path) -> list[Path]:
    """The files that the last report in this folder wrote."""
    names = (
        set((folder / MANIFEST).read_text("utf-8").splitlines()) if (folder / MANIFEST).is_file() else set()
    )
    found = (path for pattern in ("*", "*/*") for path in folder.glob(pattern))
    return [path for path in found if path.relative_to(folder).as_posix() in names]


def _write(results: Results, document: Document, folder: Path, progress: Progress) -> None:
    for name in ("tables", "figures", "latex"):
        (folder / name).mkdir()
    progress(1, 3, "Writing tables")
    tables = results.tables | {"codebook": codebook(results.tables)}
    for name, table in tables.items():
        write_csv(folder / "tables" / f"{name}.csv", list(table.columns), plain_rows(table))
    write_workbook(folder / "tables.xlsx", tables)
    write_bundle(folder / "bundle.zip", results)
    svgs = {}
    for part in document.parts:
        if isinstance(part, Table) and part.name:
            (folder / "latex" / f"{part.name}.tex").write_text(
                latex_table(part, document.stamp), "utf-8", "replace"
            )
        elif isinstance(part, Picture):
            progress(2, 3, "Drawing figures")
            files = render(part.draw, document.stamp)
            svgs[part.name] = files["svg"]
            for suffix, data in files.items():
                (folder / "figures" / f"{part.name}.{suffix}").write_bytes(data)
    (folder / "report.html").write_text(
        render_page(document, svgs, results.description.language), "utf-8", "replace"
    )


def _move_in(draft: Path, folder: Path) -> None:
    for stale in report_files(folder):
        stale.unlink()
    names = sorted(path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file())
    (folder / MANIFEST).write_text("\n".join(names), "utf-8")
    for part in draft.iterdir():
        if part.is_dir():
            (folder / part.name).mkdir(exist_ok=True)
    for name in names:
        (draft / name).replace(folder / name)
