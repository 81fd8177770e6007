from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from studies.tasks.base import Answer, plays_param, question_param
from studies.tasks.scales import REFERENCE, CategoryRating, reference_pairs, reference_problems

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.ordering.plan import Cell
    from studies.simulation.listener import Listener
    from studies.visits.script import Trial


class ComparisonCategoryRating(CategoryRating):
    """The stored answer judges the second clip against the first. Rows judge it against the reference."""

    name = "ccr"
    title = "Comparison with a reference, −3 to +3 (CCR)"
    params = (
        question_param("How is the quality of the second clip, compared with the first?"),
        plays_param(3),
    )
    low, high = -3, 3
    trap_answers = ("-3", "-2", "2", "3")

    def cells(self, conditions: Sequence[Condition]) -> list[Cell]:
        return [[pair, pair[::-1]] for pair in reference_pairs(conditions)]

    def problems(self, conditions: Sequence[Condition]) -> Iterator[str]:
        return reference_problems(conditions)

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        sign = _sign(trial.conditions)
        reference, judged = trial.conditions[::sign]
        rating = sign * answer["rating"] if answer else None
        return [
            {
                "condition": judged.name,
                "versus": reference.name,
                "played": 2 if sign > 0 else 1,
                "rating": rating,
            }
        ]

    def right_answer(self, expected: str, played: Sequence[Condition], text: str) -> Answer:
        return {"rating": _sign(played) * super().right_answer(expected, played, text)["rating"]}

    def imagine(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        return self.nearest(listener.advantage(trial, trial["conditions"][1], trial["conditions"][0]))


def _sign(played: Sequence[Condition]) -> int:
    return -1 if played and played[0].role != REFERENCE else 1


TASK = ComparisonCategoryRating()
