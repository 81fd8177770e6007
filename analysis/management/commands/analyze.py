from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analysis.inputs.plan import PRIMARY_MEASURES, VARIANCE_RULES, Plan
from analysis.management.options import add_table_options, column_mapping
from inference.command import Command as Base
from inference.errors import UserError


class Command(Base):
    help = "Write a report from any response table: CSV, TSV, XLSX, JSON, or a report's bundle.zip."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("table", type=Path, metavar="TABLE")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the report's folder")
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

    def run(self, **options: Any) -> None:
        from analysis.inputs.files import read_input

        path, out = options["table"], options["out"]
        table, description = read_input(
            path,
            column_mapping(options["column"]),
            options["language"],
            options["description"],
            options["accuracy_out_of"],
        )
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

        from analysis.report.publish import write_report
        from analysis.results import Results

        results = Results(table, replace(description, plan=plan, title=options["title"] or description.title))
        document = write_report(results, out)
        self.stdout.write("\n".join([*document.warnings, document.summary, f"Wrote {out / 'report.html'}"]))
