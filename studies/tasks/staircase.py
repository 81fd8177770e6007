from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from inference.errors import UserError
from inference.params import Param
from inference.response_table import SetAside
from inference.steps import parse_chain
from studies.ordering.staircase import approach, next_level
from studies.tasks.base import Answer
from studies.tasks.transcription import Transcription, share_correct

if TYPE_CHECKING:
    from studies.models import Condition
    from studies.ordering.plan import Cell
    from studies.visits.script import ScriptBlock, Trial

FEWEST_LEVELS = 5


class Ladder(NamedTuple):
    scale: str
    values: dict[Condition, float]
    """From the easiest to the hardest."""


class Staircase(Transcription):
    """A row's condition is the block, and its rating the level played: their mean is the threshold."""

    name = "staircase"
    title = "Adaptive staircase in speed or SNR"
    params = (
        *Transcription.params,
        Param("target", int, "The threshold is where this share of words is right.", 50, 30, 85, unit="%"),
        Param("show_result", bool, "Tell the listener their own speed on the last page.", True),
    )
    adaptive = True
    trap_answers = ()

    def cells(self, conditions: Sequence[Condition]) -> list[Cell]:
        """The plan holds the easiest level, which `adapt` replaces."""
        return [[[easiest.pk]] for easiest in list(ladder(conditions).values or conditions)[:1]]

    def problems(self, conditions: Sequence[Condition]) -> Iterator[str]:
        if len(ladder(conditions).values) < FEWEST_LEVELS:
            yield f"needs {FEWEST_LEVELS} or more conditions, each at another speed or each at another SNR."

    def adapt(self, block: ScriptBlock, answers: Sequence[Answer]) -> list[Condition]:
        levels = list(ladder(block.conditions).values)
        shares = [answer["share"] for answer in answers]
        return [levels[next_level(shares, len(levels), block.params["target"] / 100)]]

    def clean(self, answer: Mapping[str, Any], trial: Trial) -> Answer:
        cleaned = super().clean(answer, trial)
        # Stored, so that a later change in scoring cannot move a track that is under way.
        return cleaned | {"share": share_correct(cleaned, trial.item.text, trial)}

    def rows(self, answer: Answer, trial: Trial) -> list[dict[str, Any]]:
        levels, played = ladder(trial.block.conditions), trial.conditions[0]
        ends = dict(zip((0, len(levels.values) - 1), ("easiest", "hardest"), strict=True))
        return [
            super().rows(answer, trial)[0]
            | {
                "condition": trial.block.name,
                "scale": f"{levels.scale} at {trial.block.params['target']} %",
                "rating": levels.values[played],
                "speed": None,
                "role": ends.get(list(levels.values).index(played), ""),
                "set_aside": "" if _counts(trial) else SetAside.APPROACH.value,
            }
        ]

    def result(self, answered: Sequence[tuple[Trial, Answer]]) -> dict[str, Any] | None:
        block = answered[0][0].block
        levels = ladder(block.conditions)
        speeds = [levels.values[trial.conditions[0]] for trial, _ in answered if _counts(trial)]
        if levels.scale != "speed" or not block.params["show_result"] or not speeds:
            return None
        slowest, *_, fastest = levels.values.values()
        beyond = [
            name
            for name, end in (("slower", slowest), ("faster", fastest))
            if 2 * speeds.count(end) >= len(speeds)
        ]
        return {
            "speed": round(fmean(speeds), 2),
            "target": block.params["target"],
            "beyond": next(iter(beyond), None),
        }


def ladder(conditions: Sequence[Condition]) -> Ladder:
    """Empty unless the conditions all differ in one of the two, and agree in the other."""
    speeds, snrs = ([_level(condition.steps)[axis] for condition in conditions] for axis in (0, 1))
    for scale, varied, fixed, sign in (("speed", speeds, snrs, 1), ("snr", snrs, speeds, -1)):
        values = {
            condition: value for condition, value in zip(conditions, varied, strict=True) if value is not None
        }
        if len(set(values.values())) == len(conditions) and len(set(fixed)) == 1:
            return Ladder(scale, dict(sorted(values.items(), key=lambda level: sign * level[1])))
    return Ladder("", {})


@lru_cache(maxsize=1024)
def _level(steps: str) -> tuple[float | None, float | None]:
    try:
        chain = parse_chain(steps)
    except UserError:  # The design's checks name the wrong step.
        return None, None
    snrs = [call.values["snr"] for call in chain.calls if call.step.name == "noise"]
    return chain.speed, snrs[0] if len(snrs) == 1 else None


def _counts(trial: Trial) -> bool:
    return trial.position > approach(trial.block.trials)


TASK = Staircase()
