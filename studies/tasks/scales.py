"""What the tasks with a scale, and those with a reference, share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from inference.params import Param
from studies.tasks.base import Answer, Task, whole_number

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.visits.script import Trial

REFERENCE = "reference"
# As in ITU-T P.808.
GOLD_TOLERANCE = 1


class CategoryRating(Task):
    low, high = 1, 5
    trap_answers = ("1", "2", "4", "5")

    def clean(self, answer: Mapping[str, Any], trial: Trial) -> Answer:
        return {"rating": whole_number(answer.get("rating"), self.low, self.high)}

    def nearest(self, opinion: float) -> Answer:
        return {"rating": min(self.high, max(self.low, round(opinion)))}

    def right_answer(self, expected: str, played: Sequence[Condition], text: str) -> Answer:
        rating = Param("the rating", int, "", low=self.low, high=self.high, required=True)
        return {"rating": rating.clean(expected.replace("−", "-"))}

    def passes(self, answer: Answer, right: Answer, trial: Trial) -> bool:
        return abs(answer["rating"] - right["rating"]) <= (
            GOLD_TOLERANCE if trial.block.catch == "gold" else 0
        )


def reference_problems(conditions: Sequence[Condition]) -> Iterator[str]:
    if (found := sum(condition.role == REFERENCE for condition in conditions)) != 1:
        yield f"needs one condition whose role is “reference”, and has {found}."


def reference_pairs(conditions: Sequence[Condition]) -> list[tuple[int, int]]:
    """The reference with each other condition, or with itself if there is none, as in a gold trial."""
    references = [condition.pk for condition in conditions if condition.role == REFERENCE][:1]
    others = [condition.pk for condition in conditions if condition.role != REFERENCE] or references
    return [(reference, other) for reference in references for other in others]
