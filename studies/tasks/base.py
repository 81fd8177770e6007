from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from inference.errors import UserError
from inference.params import Param

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.ordering.plan import Cell
    from studies.simulation.listener import Listener
    from studies.visits.script import ScriptBlock, Trial

Answer = dict[str, Any]
MOST_PLAYS = 99


class Task:
    """Its browser half is static/participant/tasks/NAME.js, with templates/participant/tasks/NAME.html."""

    name: str
    title: str
    params: tuple[Param, ...]
    """`plays` is the number of times that each clip may be started. Without it there is no limit."""
    shown: tuple[str, ...] = ("question",)
    """The parameters that the browser is told, beside `plays`. It learns no other."""
    uses_text = False
    """Answers are scored against the sentence's text, so no listener may hear a sentence twice."""
    answer_seconds = 3.0
    """A typical time to answer, for estimating a visit's length."""
    adaptive = False
    """Each trial's conditions come from `adapt`, so that none can be fetched ahead."""
    trap_answers: tuple[str, ...] = ()
    """What a trap trial may ask for. A task with none has no trap or gold trials."""

    def cells(self, conditions: Sequence[Condition]) -> list[Cell]:
        """What a trial can present, from the block's conditions."""
        return [[[condition.pk]] for condition in conditions]

    def problems(self, conditions: Sequence[Condition]) -> Iterator[str]:
        """Why the task cannot run on these conditions. Each goes on from “block X”."""
        yield from ()

    def clean(self, answer: Mapping[str, Any], trial: Trial) -> Answer:
        """The answer as it is stored. Raises UserError if the browser could not have sent it."""
        raise NotImplementedError

    def status(self, answer: Answer) -> str:
        return "answered"

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        """Response-table columns for one trial. `answer` is empty if the clip was not heard."""
        raise NotImplementedError

    def imagine(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        """A simulated listener's answer. `trial` is what the API tells the simulated pool."""
        raise NotImplementedError

    def simulate(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        """Simulated listeners pass every trap and gold trial, so that no exclusion bends their truth."""
        return trial.get("right_answer") or self.imagine(listener, trial)

    def right_answer(self, expected: str, played: Sequence[Condition], text: str) -> Answer:
        """The answer that `expected` stands for, or UserError. For a trap, `played` is empty."""
        raise NotImplementedError

    def passes(self, answer: Answer, right: Answer, trial: Trial) -> bool:
        return answer == right

    def adapt(self, block: ScriptBlock, answers: Sequence[Answer]) -> list[Condition]:
        """What to play after these answers in the block. Unheard trials are not among them."""
        raise NotImplementedError

    def result(self, answered: Sequence[tuple[Trial, Answer]]) -> dict[str, Any] | None:
        """What the last page tells the listener about one block of an adaptive task."""
        return None


def plays_param(default: int) -> Param:
    help = "How many times a listener may play each clip."
    return Param("plays", int, help, default, low=1, high=MOST_PLAYS)


def question_param(default: str) -> Param:
    return Param("question", str, f"Replaces “{default}”.", "")


def whole_number(value: Any, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise UserError(f"A rating is a whole number from {low} to {high}.")
    return value
