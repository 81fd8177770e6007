"""From a score for each 20 ms frame to its length in the output."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

from inference.aix import RATE
from inference.audio.wsola import TimeMap

Frames = NDArray[np.float64]

FRAME = RATE // 50
# Of a frame's own length. The longest is 1: nothing is slower than it was spoken.
SHORTEST = 0.01


def frame_widths(samples: int) -> Frames:
    """Ones, except for a last frame that is cut short."""
    return np.minimum(samples - np.arange(0, samples, FRAME), FRAME) / FRAME


def shares(scores: Frames) -> Frames:
    """How much of each frame is kept."""
    return SHORTEST + (1 - SHORTEST) * expit(scores)


def bias_for(scores: Frames, widths: Frames, total: float) -> float:
    """What to add to every score so that the output is `total` frames long, or as near as can be."""
    low, high = -40 - scores.max(), 40 - scores.min()

    def excess(bias: float) -> float:
        return float(shares(scores + bias) @ widths - total)

    if excess(high) <= 0 or excess(low) >= 0:
        return float(high if excess(high) <= 0 else low)
    return float(brentq(excess, low, high))


def shares_at(scores: Frames, widths: Frames, speed: float) -> Frames:
    return shares(scores + bias_for(scores, widths, widths.sum() / speed))


def time_map(kept: Frames, widths: Frames) -> TimeMap:
    ends = np.cumsum(np.column_stack([widths, kept * widths]), axis=0)
    return np.vstack([[0.0, 0.0], ends * (FRAME / RATE)])
