"""A sentence heard again from memory, not quite as it was. These work on the front end's frames."""

from random import Random

import torch
from torch.nn import functional

from inference.adaptation.learners import Heard, Learner, WaveformCtcLearner

_LENGTHS = (0.9, 1.15)
_GAP_FRAMES = 2
# Only frames that the text can spare make gaps, so very fast speech gets none.
_FRAMES_PER_LABEL, _SPARE_FRAMES_PER_GAP = 2, 12


def stretched(frames: torch.Tensor, ratio: float) -> torch.Tensor:
    return functional.interpolate(frames.T[None], max(2, round(len(frames) * ratio)), mode="linear")[0].T


def smoothed(frames: torch.Tensor) -> torch.Tensor:
    padded = torch.cat([frames[:1], frames, frames[-1:]])
    return (padded[:-2] + 2 * frames + padded[2:]) / 4


def varied(learner: Learner, heard: Heard, labels: list[int], draws: Random) -> Heard:
    """At another pace and with gaps, so that twenty sentences are not learnt by heart."""
    if not isinstance(learner, WaveformCtcLearner):
        return heard
    frames = stretched(heard.features, draws.uniform(*_LENGTHS))
    mean = frames.mean(0)
    for _ in range((len(frames) - _FRAMES_PER_LABEL * len(labels)) // _SPARE_FRAMES_PER_GAP):
        start = draws.randrange(len(frames))
        frames[start : start + _GAP_FRAMES] = mean
    replay = Heard(frames, heard.seconds)
    return replay if learner.fits(replay, labels) else heard
