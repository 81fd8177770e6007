"""How often each comparing task's 95 % interval covers the truth of simulated listeners.

Each study has the size of its template. One condition of each is judged, so the studies are independent.
"""

import argparse
from collections.abc import Callable, Iterator
from typing import Any

from analysis.results import Results
from inference.response_table import from_rows
from studies.ordering import BlockPlan, plan_group
from studies.simulation import truth
from studies.simulation.listener import Listener
from studies.tasks import TASKS

REFERENCE = {"name": "original", "steps": "", "speed": 1, "role": "reference"}
SLIGHT = {"name": "slight", "steps": "noise:snr=20", "speed": 1, "role": ""}
STRONG = {"name": "strong", "steps": "noise:snr=0", "speed": 1, "role": ""}

# Task: (listeners, sentences, cells, the rating in an answer, its true mean).
DESIGNS: dict[str, tuple[int, int, int, Callable[..., float], Callable[..., float]]] = {
    "ccr": (32, 32, 4, lambda answer: answer["rating"], truth.mean_comparison_score),
    "dcr": (32, 32, 4, lambda answer: answer["rating"], truth.mean_degradation_score),
    "ab": (30, 30, 3, lambda answer: 100 * (answer["choice"] == "second"), truth.percent_preferred),
    "mushra": (
        30,
        10,
        1,
        lambda answer: answer["ratings"][0],
        lambda one, _, seed: truth.mean_grade(one, seed),
    ),
}


def covered(task: str, condition: dict[str, Any], studies: int) -> Iterator[bool]:
    listeners, sentences, cells, rating, true_mean = DESIGNS[task]
    block = BlockPlan(
        0, sentences, tuple((item, 0) for item in range(sentences)), [[[c]] for c in range(cells)]
    )
    plans = plan_group([block], "cyclic", listeners, seed=0)
    for seed in range(studies):
        rows = []
        for number, plan in enumerate(plans):
            listener = Listener(seed, number)
            for item in (planned.item for planned in plan if planned.conditions == [0]):
                trial = {"item": item, "conditions": [REFERENCE, condition], "params": {"ties": False}}
                score = rating(TASKS[task].simulate(listener, trial))
                rows.append(
                    {"listener": number, "item": item, "condition": "a", "task": task, "rating": score}
                )
        (outcome,) = Results(from_rows(rows)).outcomes
        mean = outcome.mean(outcome.cells[0])
        yield mean["ci_low"] <= true_mean(condition, REFERENCE, seed) <= mean["ci_high"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=150, help="for each task and condition")
    studies = parser.parse_args().studies
    for task in DESIGNS:
        shares = {one["name"]: 100 * sum(covered(task, one, studies)) / studies for one in (SLIGHT, STRONG)}
        print(task, *(f"{name}: {share:.1f} %" for name, share in shares.items()), sep="\t", flush=True)
