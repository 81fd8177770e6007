from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from inference import command
from inference.adaptation import MODES, RECIPES, Material, Plan
from inference.adaptation.estimate import estimate_seconds, in_words, measure_pace
from inference.adaptation.from_corpus import TEST_SENTENCES, corpus_material
from inference.adaptation.outcome import Outcome
from inference.adaptation.plan import DEFAULT_RECIPE, MAX_RUNS, Settings
from inference.errors import UserError
from inference.outputs import check_targets, draft_of
from inference.recognisers import default_recogniser, load_recogniser
from inference.response_table import write_responses
from inference.steps import Chain, parse_chain


class Command(command.Command):
    help = "Let a recogniser adapt to degraded speech, sentence by sentence, and save what it heard."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("corpus", metavar="CORPUS", help="an imported name, a folder, a zip or a manifest")
        add("--steps", nargs="+", action="append", required=True, metavar="STEP",
            help="one condition's chain of steps; repeat the option for more conditions")  # fmt: skip
        add("--mode", nargs="+", choices=list(MODES), required=True, help="one or both")
        add("--out", type=Path, required=True, metavar="TABLE.csv")
        add("--seed", type=int, default=0, metavar="S", help="of the first run (default: 0)")
        add("--runs", type=int, default=1, metavar="N", help="with seeds S, S+1, ... (default: 1)")
        add("--model", metavar="NAME", help="a Hugging Face model or a folder")
        add("--language", default="en", help="of a corpus given as a path (default: en)")
        add("--recipe", choices=list(RECIPES), help=f"(default: {DEFAULT_RECIPE})")
        add("--epochs", type=int, metavar="N", help="steps in each update")
        add("--learning-rate", type=float, metavar="X")
        add("--grid", nargs="?", const="validation", choices=["validation", "test"],
            help="choose among the paper's 15 settings, on validation or test sentences")  # fmt: skip
        add("--clear", type=int, default=Plan.clear, metavar="N", help="clear sentences (default: 10)")
        add("--degraded", type=int, default=Plan.degraded, metavar="N", help="positions (default: 20)")
        add("--test-sentences", type=int, default=TEST_SENTENCES, metavar="N", help="(default: 30)")
        add("--estimate", action="store_true", help="say how long it would take, and stop")

    def run(self, **options: Any) -> None:
        chains = {str(chain): chain for chain in map(parse_chain, options["steps"])}
        plan, out = read_plan(chains, options), options["out"]
        corpus = self.corpus(options["corpus"], options["language"])
        check_targets([out], [Path(options["corpus"]), *(r.path for r in corpus.recordings)])
        out.parent.mkdir(parents=True, exist_ok=True)
        material = corpus_material(corpus, chains, plan, options["test_sentences"])

        from inference.adaptation.experiment import Experiment

        recogniser = load_recogniser(options["model"] or default_recogniser(corpus.language))
        experiment = Experiment(recogniser, material, plan, settings.HOME / "adaptation")
        duration = in_words(*estimate_seconds(material, plan, measure_pace(experiment)))
        self.stdout.write(
            f"From the start, this takes about {duration}. If stopped, it resumes when run again."
        )
        self.stdout.flush()
        if options["estimate"]:
            return
        items = {
            s.name: {"item": s.name, "reference": s.text, "speaker": s.speaker, "corpus": s.corpus}
            for s in material.test
        }
        with self.progress("Adapting") as progress:
            outcomes = list(experiment.run(progress))
        rows = (row | {"speed": material.speeds[o.condition]} for o in outcomes for row in o.rows(items))
        with draft_of(out) as draft:
            write_responses(draft, rows)
        for outcome in outcomes:
            self.summarise(outcome, material, plan)
        self.stdout.write(f"Wrote {out}")

    def summarise(self, outcome: Outcome, material: Material, plan: Plan) -> None:
        (first, late), last = outcome.first_and_last(material), plan.selecting_positions
        chosen = Settings(outcome.recipe, outcome.epochs, outcome.learning_rate)
        self.stdout.write(
            f"{outcome.condition}, {MODES[outcome.mode].lower()}, seed {outcome.seed} ({chosen}): accuracy "
            f"{first:.1f} % at first, {late:.1f} % at positions {last[0]} to {last[-1]}"
        )
        for candidate, accuracy in outcome.candidates.items():
            self.stdout.write(f"  {candidate}: {accuracy:.1f} % on the {outcome.selection} sentences")
        for skip in outcome.skipped:
            self.stdout.write("  Skipped {phase} update {position}, {sentence}: {reason}".format(**skip))


def read_plan(chains: dict[str, Chain], options: dict[str, Any]) -> Plan:
    if "" in chains:
        raise UserError("--steps needs at least one step, such as vocode:channels=8")
    if options["test_sentences"] < 1:
        raise UserError("--test-sentences must be at least 1")
    if options["seed"] < 0:
        raise UserError("--seed must be 0 or more")
    recipe, epochs, rate = options["recipe"], options["epochs"], options["learning_rate"]
    if options["grid"] and (recipe not in (None, "paper") or (epochs, rate) != (None, None)):
        raise UserError(
            "--grid chooses the epochs and learning rate of the recipe “paper”; give none of them"
        )
    plan = Plan(
        tuple(chains),
        tuple(dict.fromkeys(options["mode"])),
        tuple(range(options["seed"], options["seed"] + min(options["runs"], MAX_RUNS + 1))),
        (Settings(recipe or DEFAULT_RECIPE, epochs, rate),),
        clear=options["clear"],
        degraded=options["degraded"],
    )
    return plan.with_grid(options["grid"]) if options["grid"] else plan
