"""How long a plan will take, known before it starts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from inference.adaptation.material import Material, Sentence
from inference.adaptation.plan import RECIPES, Plan, Settings

if TYPE_CHECKING:
    from inference.adaptation.experiment import Experiment

REPLAYS = 4.5


@dataclass(frozen=True)
class Pace:
    """Seconds of work for each second of speech."""

    test: float
    epoch: float


# Rough figures for wav2vec2-base on two cores of an AMD EPYC, for pages that cannot load a model.
TWO_CORES = {"replay": Pace(0.06, 0.17), "paper": Pace(0.06, 0.3)}


def estimate_seconds(material: Material, plan: Plan, pace: Pace) -> tuple[float, float]:
    """The least and the most, which differ where the winning setting is not known yet."""
    # The degraded speech's length, relative to the recordings', summed over conditions.
    lengths = sum(1 / (material.speeds[condition] or 1) for condition in plan.conditions)
    learnt = fmean(s.seconds for s in material.training) * (plan.clear + lengths * (plan.degraded - 1))

    def run(settings: Settings, mode: str, tested: Sequence[Sentence], positions: Sequence[int]) -> float:
        readings = (mode == "self") * (REPLAYS if RECIPES[settings.recipe].reconsiders else 1)
        tests = len(positions) * lengths * sum(sentence.seconds for sentence in tested)
        return tests * pace.test + learnt * (settings.epochs_in(mode) * pace.epoch + readings * pace.test)

    choosing = 0.0
    if plan.selection != "default":
        tested = material.validation if plan.selection == "validation" else material.test
        choosing = sum(
            run(s, m, tested, plan.selecting_positions) for s in plan.candidates for m in plan.modes
        )
    finals = [
        sum(run(s, mode, material.test, plan.positions) for mode in plan.modes) for s in plan.candidates
    ]
    return choosing + len(plan.seeds) * min(finals), choosing + len(plan.seeds) * max(finals)


def measure_pace(experiment: "Experiment") -> Pace:
    """Times a few sentences on this machine, with weights that are thrown away."""
    from inference.adaptation.listener import new_listener

    learner, plan = experiment.learner, experiment.plan
    heard = [experiment.bench.hear(s, plan.conditions[0]) for s in experiment.material.test[-3:]]
    learner.transcribe(heard[:1])
    started = time.perf_counter()
    learner.transcribe(heard)
    test = (time.perf_counter() - started) / sum(one.seconds for one in heard)
    with new_listener(learner, Settings(plan.candidates[0].recipe, 1, 1e-9), "self", 0) as listener:
        # The first update also pays for the optimiser's memory.
        for _ in range(2):
            started = time.perf_counter()
            listener.learn([(heard[-1], [])], "pace", lambda: None)
        return Pace(test, (time.perf_counter() - started) / heard[-1].seconds)


def in_words(least: float, most: float) -> str:
    return _span(least) if _span(least) == _span(most) else f"{_span(least)} to {_span(most)}"


def _span(seconds: float) -> str:
    unit, size = ("day", 86400) if seconds > 172800 else ("hour", 3600) if seconds > 7200 else ("minute", 60)
    count = max(1, round(seconds / size))
    return f"{count} {unit}{'s' * (count != 1)}"
