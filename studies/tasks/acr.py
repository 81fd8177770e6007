from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from studies.tasks.base import Answer, plays_param, question_param
from studies.tasks.scales import CategoryRating

if TYPE_CHECKING:
    from studies.simulation.listener import Listener
    from studies.visits.script import Trial


class AbsoluteCategoryRating(CategoryRating):
    name = "acr"
    title = "Rating from 1 to 5 (MOS)"
    params = (question_param("How good is the quality of this speech?"), plays_param(3))

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        return [{"condition": trial.conditions[0].name, "rating": answer.get("rating")}]

    def imagine(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        return self.nearest(listener.opinion(trial, trial["conditions"][0]))


TASK = AbsoluteCategoryRating()
