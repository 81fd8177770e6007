from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from studies.tasks.base import Answer, plays_param, question_param
from studies.tasks.scales import CategoryRating, reference_pairs, reference_problems

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.ordering.plan import Cell
    from studies.simulation.listener import Listener
    from studies.visits.script import Trial


class DegradationCategoryRating(CategoryRating):
    """The reference always plays first."""

    name = "dcr"
    title = "Degradation from a reference, 1 to 5 (DCR)"
    params = (question_param("How degraded is the second clip, compared with the first?"), plays_param(3))

    def cells(self, conditions: Sequence[Condition]) -> list[Cell]:
        return [[pair] for pair in reference_pairs(conditions)]

    def problems(self, conditions: Sequence[Condition]) -> Iterator[str]:
        return reference_problems(conditions)

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        reference, judged = trial.conditions
        return [
            {"condition": judged.name, "versus": reference.name, "played": 2, "rating": answer.get("rating")}
        ]

    def imagine(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        return self.nearest(
            self.high + listener.advantage(trial, trial["conditions"][1], trial["conditions"][0])
        )


TASK = DegradationCategoryRating()
