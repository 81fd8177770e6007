"""What `report` and `analyze` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from inference.command import Command

if TYPE_CHECKING:
    from analysis.results import Results


class ReportCommand(Command):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the report's folder")

    def results(self, options: dict[str, Any]) -> "Results":
        raise NotImplementedError

    def run(self, **options: Any) -> None:
        results, out = self.results(options), options["out"]

        from analysis.report.publish import write_report

        document = write_report(results, out)
        self.stdout.write("\n".join([*document.warnings, document.summary, f"Wrote {out / 'report.html'}"]))
