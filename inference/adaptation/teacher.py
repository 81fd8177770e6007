"""The target of an update without feedback. Nothing here is given the true text."""

from dataclasses import dataclass

import torch

from inference.adaptation.learners import CtcLearner, Heard, Learner
from inference.adaptation.plan import Recipe
from inference.adaptation.replays import smoothed, stretched

# Lengths of a replay over that of the sentence. Each longer one is tried only while they help.
SHORTER = 0.85
LONGER = (1.5, 2.2, 3.0)


@dataclass(frozen=True)
class Reading:
    labels: list[int]
    confidence: float


def own_target(learner: Learner, heard: Heard, recipe: Recipe) -> list[int]:
    if not isinstance(learner, CtcLearner):
        return learner.spell(learner.transcribe([heard])[0])
    # Replays need features that come in frames, which a few models' raw waveforms do not.
    if recipe.reconsiders and heard.features.ndim == 2:
        return _surest_replay(learner, heard).labels
    return _read(learner, heard, [heard.features])[0].labels


def _surest_replay(learner: CtcLearner, heard: Heard) -> Reading:
    """A model's own transcript only confirms its habits. Heard again in other ways, its errors differ."""
    frames = heard.features
    readings = _read(learner, heard, [frames, smoothed(frames), stretched(frames, SHORTER)])
    for ratio in LONGER:
        (slower,) = _read(learner, heard, [stretched(frames, ratio)])
        if slower.confidence <= max(reading.confidence for reading in readings):
            break
        readings.append(slower)
    fitting = [reading for reading in readings if learner.fits(heard, reading.labels)]
    return max(fitting, key=lambda reading: reading.confidence)


def _read(learner: CtcLearner, heard: Heard, replays: list[torch.Tensor]) -> list[Reading]:
    readings = []
    for logits in learner.logits([Heard(replay, heard.seconds) for replay in replays]):
        probabilities, path = logits.softmax(-1).max(-1)
        written = probabilities[path != learner.recogniser.blank]
        confidence = float(written.mean()) if len(written) else 0
        readings.append(Reading(learner.recogniser.labels(logits), confidence))
    return readings
