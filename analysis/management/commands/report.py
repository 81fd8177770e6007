from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from analysis.jobs import study_results
from analysis.management.base import ReportCommand
from studies.models import Pool, Study

if TYPE_CHECKING:
    from analysis.results import Results


class Command(ReportCommand):
    help = "Write a study's report, with its figures, tables and exports."
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        super().add_arguments(parser)
        parser.add_argument(
            "--pool", choices=Pool.values, default="real", help="whose answers (default: real)"
        )

    def results(self, options: dict[str, Any]) -> "Results":
        return study_results(Study.named(options["slug"]), options["pool"])
