import argparse
import json
from typing import Any

from inference import command
from inference.errors import UserError
from studies.building.design import Design
from studies.models import Pool, Study
from studies.recruiting.links import sign_pass
from studies.simulation.run import Simulation

MAX_PARTICIPANTS, MAX_CONCURRENCY = 100_000, 2000


class Command(command.Command):
    help = "Fill a study's simulated pool through a running server's API. Real slots are not touched."
    needs_database = True

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="the server's address")
        parser.add_argument("--participants", type=int, required=True, help="how many must finish")
        parser.add_argument("--concurrency", type=int, default=4, help="how many take part at once")
        parser.add_argument("--drop-out", type=float, default=0, help="the share of arrivals who leave early")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--no-audio", action="store_true", help="do not download the clips")

    def run(self, **options: Any) -> None:
        if not 0 <= options["drop_out"] < 1:
            raise UserError("--drop-out is a share from 0 to below 1, such as 0.2")
        for name, most in (("participants", MAX_PARTICIPANTS), ("concurrency", MAX_CONCURRENCY)):
            if not 1 <= options[name] <= most:
                raise UserError(f"--{name} must be from 1 to {most}")
        study = Study.named(options["slug"])
        if not Design(study).is_built:
            raise UserError(f"“{study.slug}” is not built: run `listenlab study build {study.slug}`")
        simulation = Simulation(
            options["url"],
            study.slug,
            sign_pass(study, Pool.SIMULATED),
            seed=options["seed"],
            drop_out=options["drop_out"],
            fetch_audio=not options["no_audio"],
        )
        with self.progress("Simulated listeners") as progress:
            summary = simulation.run(options["participants"], options["concurrency"], progress)
        self.stdout.write(json.dumps(summary))
