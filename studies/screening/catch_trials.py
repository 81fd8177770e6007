"""Trap and gold trials: their right answers, and how a listener did on them."""

from collections import Counter
from dataclasses import dataclass

from studies.models import Block, Participant
from studies.tasks.base import Answer
from studies.visits.script import Trial


@dataclass(frozen=True)
class CatchResults:
    """A trial whose clip did not play to its end counts neither as met nor as failed."""

    traps: int
    traps_failed: int
    golds: int
    golds_failed: int


def catch_results(participant: Participant) -> CatchResults:
    marks = Counter(participant.responses.filter(passed__isnull=False).values_list("block__catch", "passed"))
    trap, gold = Block.Catch.TRAP.value, Block.Catch.GOLD.value
    return CatchResults(
        traps=marks[trap, True] + marks[trap, False],
        traps_failed=marks[trap, False],
        golds=marks[gold, True] + marks[gold, False],
        golds_failed=marks[gold, False],
    )


def told_answer(trial: Trial) -> str | None:
    """What the screen asks for in a trap trial, unless the recording says it itself."""
    if trial.block.catch != Block.Catch.TRAP or trial.item.expected_in(trial.block.catch):
        return None
    answers = trial.block.task.trap_answers
    return trial.block.expected or answers[(trial.item.pk + trial.number) % len(answers)]


def right_answer(trial: Trial) -> Answer | None:
    if not trial.block.catch:
        return None
    expected = trial.item.expected_in(trial.block.catch) or told_answer(trial) or trial.block.expected
    played = trial.conditions if trial.block.catch == Block.Catch.GOLD else []
    return trial.block.task.right_answer(expected, played, trial.item.text)


def passed(trial: Trial, answer: Answer) -> bool | None:
    right = right_answer(trial)
    return None if right is None else trial.block.task.passes(answer, right, trial)
