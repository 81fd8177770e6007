from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from inference.errors import UserError
from inference.params import Param
from inference.scoring import score
from studies.tasks.base import Answer, Task, plays_param
from studies.typed import storable

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.simulation.listener import Listener
    from studies.visits.script import Trial

MAX_CHARACTERS = 5000
GOLD_SHARE = 0.5


class Transcription(Task):
    name = "transcription"
    title = "Transcription"
    params: tuple[Param, ...] = (
        Param("countdown", int, "Wait before the clip plays.", 3, low=0, high=10, unit="s"),
        plays_param(1),
    )
    shown = ("countdown",)
    uses_text = True
    answer_seconds = 12.0
    trap_answers: tuple[str, ...] = ("27", "58", "94")

    def clean(self, answer: Mapping[str, Any], trial: Trial) -> Answer:
        text = answer.get("text", "")
        if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
            raise UserError(f"An answer is text of at most {MAX_CHARACTERS} characters.")
        return {"text": storable(text), "not_caught": answer.get("not_caught") is True}

    def status(self, answer: Answer) -> str:
        return "not_caught" if answer["not_caught"] else "answered"

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        condition = trial.conditions[0].name
        return [{"condition": condition, "reference": trial.item.text, "response": answer.get("text", "")}]

    def right_answer(self, expected: str, played: Sequence[Condition], text: str) -> Answer:
        right = expected or text
        if not any(character.isalnum() for character in right):
            raise UserError("it needs a word or a number")
        return {"text": right}

    def passes(self, answer: Answer, right: Answer, trial: Trial) -> bool:
        return share_correct(answer, right["text"], trial) >= (
            GOLD_SHARE if trial.block.catch == "gold" else 1
        )

    def imagine(self, listener: Listener, trial: Mapping[str, Any]) -> Answer:
        text = listener.transcribe(trial, trial["conditions"][0])
        return {"text": text, "not_caught": not text}


def share_correct(answer: Answer, reference: str, trial: Trial) -> float:
    typed = "" if answer["not_caught"] else answer["text"]
    return score(reference, typed, trial.item.recording.corpus.language).percent_words_correct / 100


TASK = Transcription()
