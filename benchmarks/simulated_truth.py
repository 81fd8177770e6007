"""How often a report's intervals cover what is true of `listenlab simulate`'s listeners.

python benchmarks/simulated_truth.py [--studies 150]
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean
from typing import Any

from analysis.inputs.description import Description
from analysis.results import Results
from inference.response_table import from_rows
from studies.ordering import BlockPlan, plan_group
from studies.simulation import truth
from studies.simulation.listener import Listener
from studies.tasks import TASKS

VOCODED = {"name": "vocode-4", "steps": "vocode:channels=4", "speed": 1.0, "role": ""}
SPEEDS = [{"name": f"speed-{rate}", "steps": "", "speed": rate, "role": ""} for rate in (1.5, 2.0)]
SENTENCE = "my sister keeps her bicycle in this garden"


def answers(
    seed: int, task: str, conditions: list[dict], listeners: int, items: int, trials: int
) -> Iterator[dict]:
    cells = [[[index]] for index in range(len(conditions))]
    block = BlockPlan(1, trials, tuple((item, 0) for item in range(items)), cells)
    for number, plan in enumerate(plan_group([block], "cyclic", listeners, seed)):
        listener = Listener(seed, number)
        for position, planned in enumerate(plan, 1):
            condition = conditions[planned.conditions[0]]
            trial: dict[str, Any] = {"item": f"s{planned.item}", "position": position, "feedback": False}
            trial |= {"reference": SENTENCE, "language": "en", "conditions": [condition], "catch": ""}
            answer = TASKS[task].simulate(listener, trial)
            outcome = answer if task == "acr" else {"reference": SENTENCE, "response": answer["text"]}
            place = {"listener": str(number), "item": trial["item"], "position": position}
            yield place | {"condition": condition["name"], "task": task} | outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=150)
    true_curve = [100 * truth.share_correct(VOCODED, position, False) for position in range(1, 21)]
    covered = defaultdict(list)
    for seed in range(parser.parse_args().studies):
        typed = Results(
            from_rows(answers(seed, "transcription", [VOCODED], 30, 30, 20), "typed"), Description()
        )
        row = typed.tables["conditions"].query("measure == 'words_correct_pct'").iloc[0]
        covered["Words correct"].append(row.ci_low <= mean(true_curve) <= row.ci_high)
        curve = typed.tables["curves"].query("measure == 'words_correct_pct'").iloc[0]
        for name, value in (("tau", truth.TAU), ("gain", true_curve[-1] - true_curve[0])):
            covered[name].append(curve[f"{name}_low"] <= value <= curve[f"{name}_high"])
        rated = Results(from_rows(answers(seed, "acr", SPEEDS, 50, 40, 40), "rated"), Description())
        row = rated.tables["conditions"].set_index("condition").loc[SPEEDS[0]["name"]]
        covered["MOS"].append(row.ci_low <= truth.mean_opinion_score(SPEEDS[0], seed) <= row.ci_high)
    for name, hits in covered.items():
        print(f"{name}: {100 * sum(map(bool, hits)) / len(hits):.1f} % of {len(hits)} studies")


if __name__ == "__main__":
    main()
