"""What the browser is told. No condition, file name, correct text or sign of a gold trial is in it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from studies.models import Play, Pool
from studies.screening.catch_trials import right_answer, told_answer
from studies.visits.script import Trial
from studies.visits.visit import Visit


def trial_state(visit: Visit) -> dict[str, Any]:
    feedback = visit.feedback_trial
    return {
        "answered": visit.participant.answered,
        "total": len(visit.plan),
        "trials": [_trial(visit, trial) for trial in visit.upcoming],
        "feedback": _feedback(visit, feedback) if feedback else None,
        "results": list(_results(visit)) if visit.participant.finished_at else [],
    }


def _results(visit: Visit) -> Iterator[dict[str, Any]]:
    for block in (visit.script.blocks[pk] for pk in dict.fromkeys(planned[0] for planned in visit.plan)):
        answers = visit.answers(block) if block.task.adaptive and not block.practice else []
        if answers and (result := block.task.result(answers)):
            yield {"task": block.task.name} | result


def _audio_url(trial: Trial, key: str) -> str:
    return f"/api/visit/audio/{trial.number}/{key}"


def _trial(visit: Visit, trial: Trial) -> dict[str, Any]:
    block = trial.block
    is_current = trial.number == visit.participant.answered + 1
    plays = visit.plays(trial.number) if is_current else Counter()
    state = {
        "number": trial.number,
        "task": block.task.name,
        "params": {name: block.params[name] for name in ("plays", *block.task.shown) if name in block.params},
        "told": right_answer(trial) if told_answer(trial) else None,
        "practice": block.practice,
        "feedback": block.feedback,
        "section": {"instructions": block.instructions} if trial.opens_section else None,
        "clips": [
            {
                "url": _audio_url(trial, key),
                "started": plays[clip, Play.Event.STARTED],
                "ended": plays[clip, Play.Event.ENDED],
            }
            for clip, key in enumerate(visit.sound_keys(trial))
        ],
    }
    # Only a signed pass leads to these pools.
    if visit.participant.pool != Pool.REAL:
        state["truth"] = _truth(trial)
    return state


def _truth(trial: Trial) -> dict[str, Any]:
    return {
        "block": trial.block.name,
        "position": trial.position,
        "item": trial.item.recording.name,
        "language": trial.item.recording.corpus.language,
        "reference": trial.item.text,
        "conditions": [
            {"name": c.name, "steps": c.steps, "speed": c.speed, "role": c.role} for c in trial.conditions
        ],
        "catch": trial.block.catch,
        "right_answer": right_answer(trial),
    }


def _feedback(visit: Visit, trial: Trial) -> dict[str, Any]:
    return {
        "number": trial.number,
        "text": trial.item.text,
        "answer": visit.participant.responses.get(trial=trial.number).answer,
        "clips": [{"url": _audio_url(trial, key)} for key in visit.sound_keys(trial, feedback=True)],
    }
