"""Measure how much the default recogniser gains in the six conditions of Sun et al. 2024.

    python benchmarks/adaptation.py CORPUS [--seeds 0 1 2] [--also-at 2 4 7 11]

Runs are saved in --work as they finish, so the command can be stopped and given again. The tables
cover every run saved there, including those of earlier commands.
"""

import argparse
import json
import resource
import time
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from tempfile import gettempdir
from typing import Any

from inference.adaptation import MODES, RECIPES, Plan
from inference.adaptation.experiment import Experiment
from inference.adaptation.from_corpus import corpus_material
from inference.adaptation.plan import DEFAULT_RECIPE, LAST_POSITIONS, Settings
from inference.adaptation.sitting import METHOD_VERSION
from inference.adaptation.store import key_of
from inference.corpora import open_corpus
from inference.recognisers import default_recogniser, load_recogniser
from inference.steps import parse_chain

CONDITIONS = (
    "vocode:channels=8",
    "vocode:channels=4",
    "pvoc:rate=2.5",
    "pvoc:rate=3",
    "reverse:ms=50",
    "reverse:ms=62",
)
ENDS = (1, 16, 17, 18, 19, 20)


def measure(options: argparse.Namespace, folder: Path) -> None:
    recogniser = load_recogniser(default_recogniser("en"))
    chains = {condition: parse_chain(condition) for condition in options.conditions}
    shared: dict[str, Any] = {"candidates": (Settings(options.recipe),)}
    shared["tested_positions"] = tuple(sorted({*ENDS, *options.also_at}))
    with open_corpus(options.corpus) as corpus:
        material = corpus_material(corpus, chains, Plan(tuple(chains)))
        references = {sentence.name: sentence.text for sentence in material.test}
        for seed in options.seeds:
            plan = Plan(tuple(chains), tuple(options.modes), (seed,), **shared)
            started = time.process_time()
            for outcome in Experiment(recogniser, material, plan, options.work / "runs").run():
                record = asdict(outcome) | {"curve": outcome.accuracies(references, "en")}
                name = key_of(outcome.condition, outcome.mode, seed)
                (folder / f"{name}.json").write_text(json.dumps(record))
                seconds, started = time.process_time() - started, time.process_time()
                first, last = outcome.first_and_last(material)
                run = f"{outcome.condition}, {outcome.mode}, seed {seed}"
                print(f"{run}: {first:.1f} to {last:.1f} ({seconds:.0f} s of CPU)", flush=True)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


def report(folder: Path) -> None:
    cells = defaultdict(list)
    for record in sorted((json.loads(p.read_text()) for p in folder.glob("*.json")), key=lambda r: r["seed"]):
        cells[record["mode"], record["condition"]].append(record)
    print("\n| Mode | Condition | Seeds | First | Last five | Gain | Each seed's gain | Skipped updates |")
    print("|---|---|---|---|---|---|---|---|")
    for mode in MODES:
        for condition in (condition for condition in CONDITIONS if (mode, condition) in cells):
            records = cells[mode, condition]
            curves = [list(record["curve"].values()) for record in records]
            firsts, lasts = [c[0] for c in curves], [fmean(c[-LAST_POSITIONS:]) for c in curves]
            gains = [last - first for first, last in zip(firsts, lasts, strict=True)]
            print(
                f"| {MODES[mode]} | `{condition}` | {len(records)} | {fmean(firsts):.1f} | "
                f"{fmean(lasts):.1f} | {fmean(gains):+.1f} | {', '.join(f'{g:+.1f}' for g in gains)} | "
                f"{sum(len(record['skipped']) for record in records)} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seeds", nargs="*", type=int, default=[0, 1, 2], help="none: only the tables")
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=CONDITIONS)
    parser.add_argument("--modes", nargs="+", choices=list(MODES), default=list(MODES))
    parser.add_argument("--recipe", choices=list(RECIPES), default=DEFAULT_RECIPE)
    parser.add_argument(
        "--also-at", nargs="+", type=int, choices=range(2, 16), default=[], help="more positions, for curves"
    )
    parser.add_argument("--work", type=Path, default=Path(gettempdir(), "listenlab-adaptation"))
    options = parser.parse_args()
    folder = options.work / key_of(options.corpus.resolve(), METHOD_VERSION, RECIPES[options.recipe])
    folder.mkdir(parents=True, exist_ok=True)
    if options.seeds:
        measure(options, folder)
    report(folder)
    print(f"\nRuns are in {folder}")


if __name__ == "__main__":
    main()
