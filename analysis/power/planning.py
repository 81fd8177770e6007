"""The power planner: how many listeners a design needs, from a pilot's variances or from given ones."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from analysis.outcomes.outcome import Outcome
from analysis.power.question import QUESTION
from analysis.report.wording import count
from analysis.results import Results
from analysis.stats.crossed import Scores, variance_components
from analysis.stats.power import Experiment, Spread, listeners_needed, power
from inference.errors import UserError
from inference.params import clean_params
from inference.progress import Progress, no_progress

ASSUMED = Spread(listener_sd=6, item_sd=10, trial_sd=25)
SMALL_PILOT = 20


def answer(
    question: Mapping[str, Any], pilot: Results | None = None, progress: Progress = no_progress
) -> dict[str, Any]:
    """As JSON: `listeners` per group (None if out of reach), `sentences`, `spread` and `sizes`."""
    asked = clean_params(QUESTION, {name: value for name, value in question.items() if value is not None})
    given = {name: asked[name] for name in Spread._fields if asked.get(name) is not None}
    base, source = _base(pilot, given)
    spread = base._replace(**given)
    if asked["trials"] > asked["items"]:
        raise UserError(
            f"{asked['trials']} trials need at least as many items, but items is {asked['items']}"
        )
    experiment = Experiment(
        asked["design"], asked["effect"], asked["trials"], asked["items"], spread, asked["comparisons"]
    )
    done: list[int] = []

    def simulate(size: int) -> float:
        progress(len(done), len(done) + 2, f"Simulating studies of {size} listeners")
        done.append(size)
        return power(experiment, size, asked["simulations"], asked["seed"])

    needed, tried = listeners_needed(experiment, asked["power"], simulate)
    each = "" if experiment.design == "within" else " in each group"
    goal = f"a true difference of {experiment.effect:g} points in {100 * asked['power']:g} % of studies"
    verdict = f"About {needed} listeners{each} find {goal}."
    if needed is None:
        verdict = f"Even {max(tried):,} listeners{each} do not find {goal}. Use more items or trials."
    sentences = [
        verdict,
        f"That is with {count(experiment.trials, 'trial')} per condition from "
        f"{count(experiment.items, 'item')}, and a two-sided test at {experiment.alpha:.2g}.",
        source,
        "Scores are simulated as normal, with no floor or ceiling. Add listeners for those who drop out.",
    ]
    sizes = [
        {"listeners": size, "power": found, "se": math.sqrt(found * (1 - found) / asked["simulations"])}
        for size, found in tried.items()
    ]
    return {"listeners": needed, "sentences": sentences, "spread": spread._asdict(), "sizes": sizes}


def _base(pilot: Results | None, given: Mapping[str, float]) -> tuple[Spread, str]:
    if pilot is None:
        if given.keys() >= set(Spread._fields[:3]):
            return ASSUMED, "The SDs are those that were given."
        if given.keys() & set(Spread._fields[:3]):
            raise UserError("without a pilot, give all of listener_sd, item_sd and trial_sd, or none")
        return ASSUMED, "The SDs are assumptions for a score from 0 to 100. For ratings, give SDs or a pilot."
    outcome = next((one for one in pilot.outcomes if len(one.people)), None)
    if outcome is None:
        raise UserError(f"{pilot.table.name}: the pilot has no analysed answers from listeners")
    listeners = outcome.people["unit"].nunique()
    who = count(listeners, "listener" if pilot.pool == "real" else f"{pilot.pool} listener")
    source = (
        f"The SDs{' that were not given' if given else ''} come from a pilot of {who} "
        f"({outcome.primary.label})."
    )
    if listeners < SMALL_PILOT:
        source += " So small a pilot gives rough SDs; try larger ones too."
    return pilot_spread(outcome), source


def pilot_spread(outcome: Outcome) -> Spread:
    """A variance within conditions holds a main effect and a slope; one across them, less of the slope."""
    people = [cell for cell in outcome.cells if cell.key.kind == "human" and cell.listeners > 1]
    # An opening block of clear speech is at ceiling, and would hide the spread that matters.
    cells = [cell for cell in people if not cell.opening] or people
    if not cells:
        raise UserError("the pilot needs two listeners in one condition")
    own = [variance_components(cell.steady) for cell in cells]
    listener, item, noise = np.average(own, axis=0, weights=[len(cell.rows) for cell in cells])
    if noise <= 0:
        raise UserError("the pilot's scores do not vary")
    centred = (cell.steady._replace(values=cell.steady.values - cell.steady.values.mean()) for cell in cells)
    across = variance_components(Scores(*map(np.concatenate, zip(*centred, strict=True))))

    def slope(total: float, main: float, labels: list[np.ndarray]) -> float:
        met = sum(len(np.unique(part)) for part in labels) / len(np.unique(np.concatenate(labels)))
        return float(np.clip((total - main) * met / (met - 1), 0, total)) if met >= 1.5 else 0.0

    listener_slope = slope(listener, across.listener, [cell.scores.listeners for cell in cells])
    item_slope = slope(item, across.item, [cell.scores.items for cell in cells])
    variances = listener - listener_slope, item - item_slope, noise, listener_slope, item_slope
    return Spread(*map(math.sqrt, variances))
