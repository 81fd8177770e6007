from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from analysis.inputs.plan import PRIMARY_MEASURES, VARIANCE_RULES, Plan
from analysis.management.base import ReportCommand
from analysis.management.options import add_table_options, read_with_options
from inference.errors import UserError

if TYPE_CHECKING:
    from analysis.results import Results


class Command(ReportCommand):
    help = "Write a report from any response table: CSV, TSV, XLSX, JSON, or a report's bundle.zip."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("table", type=Path, metavar="TABLE")
        super().add_arguments(parser)
        add_table_options(parser)
        parser.add_argument("--title", help="the report's title (default: the file's name)")
        plan = parser.add_argument_group("analysis plan")
        plan.add_argument("--primary-measure", choices=PRIMARY_MEASURES, help="for transcription")
        plan.add_argument(
            "--contrast",
            nargs=2,
            action="append",
            dest="contrasts",
            metavar=("A", "B"),
            help="compare these two conditions; repeat for more (default: every pair)",
        )
        plan.add_argument("--margin", type=float, help="test equivalence within this many points")
        plan.add_argument(
            "--variance-rule", choices=VARIANCE_RULES, help="for unpaired tests (default: welch)"
        )
        plan.add_argument("--seed", type=int, help="of the bootstrap (default: 0)")

    def results(self, options: dict[str, Any]) -> "Results":
        path, out = options["table"], options["out"]
        table, description = read_with_options(path, options)
        planned = description.plan.to_dict()
        plan = Plan.from_dict(
            planned | {name: options[name] for name in planned if options[name] is not None}
        )
        named = {name for pair in options["contrasts"] or [] for name in pair}
        if unknown := sorted(named - set(table.columns["condition"])):
            raise UserError(f"{path.name}: no condition is called {unknown[0]!r}")
        if path.resolve() in {(out / name).resolve() for name in ("bundle.zip", "tables.xlsx")} or (
            path.resolve().parent == (out / "tables").resolve()
        ):
            raise UserError(f"{path.name}: the report could overwrite this file; choose another --out")

        from analysis.results import Results

        return Results(table, replace(description, plan=plan, title=options["title"] or description.title))
