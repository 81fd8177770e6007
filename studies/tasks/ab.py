from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

from inference.errors import UserError
from inference.params import Param
from studies.tasks.base import Answer, Task, plays_param, question_param

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.ordering.plan import Cell
    from studies.simulation.listener import Listener
    from studies.visits.script import Trial

PLACES = ("first", "second")
TIE = "neither"


class Preference(Task):
    """A row's condition is the pair, “a over b”. Its rating is 100 for a, 0 for b and 50 for a tie."""

    name = "ab"
    title = "Preference between two (AB)"
    params = (
        question_param("Which clip sounds better?"),
        Param("ties", bool, "Offer “No preference”.", False),
        plays_param(3),
    )
    shown = ("question", "ties")
    trap_answers = PLACES

    def cells(self, conditions: Sequence[Condition]) -> list[Cell]:
        return [[pair, pair[::-1]] for pair in combinations([condition.pk for condition in conditions], 2)]

    def clean(self, answer: Mapping[str, Any], trial: Trial) -> Answer:
        choices = (*PLACES, TIE) if trial.block.params["ties"] else PLACES
        if answer.get("choice") not in choices:
            raise UserError(f"A choice is one of {', '.join(choices)}.")
        return {"choice": answer["choice"]}

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        earlier, later = sorted(trial.conditions, key=lambda condition: condition.pk)
        place = trial.conditions.index(later)
        rating = {PLACES[place]: 100, PLACES[1 - place]: 0, TIE: 50}[answer["choice"]] if answer else None
        return [
            {
                "condition": f"{later} over {earlier}",
                "versus": earlier.name,
                "played": place + 1,
                "rating": rating,
            }
        ]

    def right_answer(self, expected: str, played: Sequence[Condition], text: str) -> Answer:
        names = [condition.name for condition in played]
        if names and expected in names:
            return {"choice": PLACES[names.index(expected)]}
        if not names and expected.lower() in PLACES:
            return {"choice": expected.lower()}
        raise UserError(f"it must be {' or '.join(names or PLACES)}, not “{expected}”")

    def imagine(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        advantage = listener.advantage(trial, trial["conditions"][1], trial["conditions"][0])
        return {
            "choice": TIE if trial["params"]["ties"] and listener.is_tie(advantage) else PLACES[advantage > 0]
        }


TASK = Preference()
