from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from inference.errors import UserError
from studies.ordering.orders import item_orders, rows_in_square
from studies.tasks.base import Answer, Task, question_param, whole_number
from studies.tasks.scales import REFERENCE, reference_problems

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.ordering.plan import Cell
    from studies.simulation.listener import Listener
    from studies.visits.script import Trial

# As ITU-R BS.1534 recommends, counting the hidden reference and the anchors.
MOST_SIGNALS = 12


class Mushra(Task):
    """Clip 0 is the open reference. The others are every condition, the reference among them."""

    name = "mushra"
    title = "Several at once, with a hidden reference, 0 to 100 (MUSHRA)"
    params = (question_param("Rate the quality of each sound against the reference"),)
    answer_seconds = 45.0

    def cells(self, conditions: Sequence[Condition]) -> list[Cell]:
        n = len(conditions)
        orders = item_orders("williams", n, rows_in_square("williams", n), Random(0)) if n > 1 else []
        reference = [condition.pk for condition in conditions if condition.role == REFERENCE][:1]
        return (
            [[[*reference, *(conditions[index].pk for index in order)] for order in orders]] if orders else []
        )

    def problems(self, conditions: Sequence[Condition]) -> Iterator[str]:
        yield from reference_problems(conditions)
        if len(conditions) > MOST_SIGNALS:
            yield f"has {len(conditions)} conditions; MUSHRA takes {MOST_SIGNALS}, anchors included."

    def clean(self, answer: Mapping[str, Any], trial: Trial) -> Answer:
        ratings = answer.get("ratings")
        if not isinstance(ratings, list) or len(ratings) != len(trial.conditions) - 1:
            raise UserError("An answer has one rating for each sound.")
        return {"ratings": [whole_number(rating, 0, 100) for rating in ratings]}

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        reference, *rated = trial.conditions
        ratings = answer.get("ratings") or [None] * len(rated)
        return [
            {
                "condition": one.name,
                "role": one.role,
                "versus": reference.name,
                "played": place,
                "rating": rating,
            }
            for place, (one, rating) in enumerate(zip(rated, ratings, strict=True), 1)
        ]

    def imagine(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        return {"ratings": [listener.grade(trial, condition) for condition in trial["conditions"][1:]]}


TASK = Mushra()
