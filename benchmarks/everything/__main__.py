"""python -m benchmarks.everything [PATTERN...]

This process imports nothing heavy, because a child's peak memory starts at its parent's.
"""

import argparse
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import everything
from benchmarks.everything.commands import CASES
from benchmarks.everything.processes import call, time_command
from benchmarks.everything.results import SCALES, Workspace, markdown


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everything", description=everything.__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN", help="a regular expression for the cases, such as ^study")
    add("--work", type=Path, metavar="FOLDER", help="keep inputs and results here, and resume from them")
    add("--again", action="store_true", help="time the chosen cases afresh")
    add("--no-models", action="store_true", help="leave out the commands that run a speech model")
    options = parser.parse_args()
    chosen = "|".join(options.patterns)
    commands = [c for c in CASES if re.search(chosen, c.name) and not (c.runs_model and options.no_models)]

    with TemporaryDirectory() as scratch:
        spaces = [Workspace((options.work or Path(scratch)).resolve(), scale) for scale in SCALES]
        call(Path(scratch), "coverage.require_every_case")
        for space in spaces:
            if options.again:
                space.forget(chosen)
            if not space.is_filled:
                call(space.home, "install.fill", str(space.root), space.scale)
            with space.spare_home() as home:
                call(home, "serving.time_routes", str(space.root), space.scale, chosen)
            for case in commands:
                if case.name not in space.results():
                    time_command(case, space)
        print(markdown(*spaces, chosen))


main()
