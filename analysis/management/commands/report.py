from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analysis.jobs import study_results
from inference.command import Command as Base
from studies.models import Pool, Study


class Command(Base):
    help = "Write a study's report, with its figures, tables and exports."
    needs_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the report's folder")
        parser.add_argument(
            "--pool", choices=Pool.values, default="real", help="whose answers (default: real)"
        )

    def run(self, **options: Any) -> None:
        study, out = Study.named(options["slug"]), options["out"]

        from analysis.report.publish import write_report

        document = write_report(study_results(study, options["pool"]), out)
        self.stdout.write("\n".join([*document.warnings, document.summary, f"Wrote {out / 'report.html'}"]))
