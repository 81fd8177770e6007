import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from analysis.jobs import study_results
from analysis.management.options import add_table_options, read_with_options
from analysis.power.question import QUESTION
from analysis.study.question import design_question
from inference.command import Command as Base
from inference.home import prepare_database
from studies.models import Pool, Study


class Command(Base):
    help = "Find how many listeners a design needs for a given effect, by simulation."

    def add_arguments(self, parser: CommandParser) -> None:
        for param in QUESTION:
            parser.add_argument(
                f"--{param.name.replace('_', '-')}",
                type=param.type,
                choices=param.choices or None,
                required=param.required,
                metavar=None if param.choices else "N",
                help=param.help + ("" if param.default is None else f" Default: {param.default}."),
            )
        parser.add_argument(
            "--study", metavar="SLUG", help="take the design, trials, items and comparisons from it"
        )
        parser.add_argument(
            "--pilot", metavar="TABLE|SLUG", help="take the SDs from a table or a study's answers"
        )
        add_table_options(parser)
        parser.add_argument("--json", action="store_true", help="print JSON")

    def run(self, **options: Any) -> None:
        from analysis.power.planning import answer
        from analysis.results import Results

        question = design_question(_study(options["study"])) if options["study"] else {}
        question |= {param.name: options[param.name] for param in QUESTION if options[param.name] is not None}
        pilot = None
        if options["pilot"] and Path(options["pilot"]).suffix:
            pilot = Results(*read_with_options(Path(options["pilot"]), options))
        elif options["pilot"]:
            pilot = study_results(_study(options["pilot"]), Pool.REAL)
        found = answer(question, pilot)
        spread = ", ".join(f"{name} {value:.3g}" for name, value in found["spread"].items())
        sizes = (f"{row['listeners']:9}  {row['power']:.2f} ± {row['se']:.2f}" for row in found["sizes"])
        text = "\n".join([*found["sentences"], spread, "", "listeners  power ± SE", *sizes])
        self.stdout.write(json.dumps(found) if options["json"] else text)


def _study(slug: str) -> Study:
    prepare_database()
    return Study.named(slug)
