"""The baseline that podcast players use: shorten the pauses, then play at a constant speed."""

import numpy as np
from scipy.ndimage import maximum_filter1d

from inference.aix import RATE
from inference.audio import Audio
from inference.audio.wsola import TimeMap, constant_map

FRAME = RATE // 50
BELOW_SPEECH_DB = 30
# Kept on each side of speech, for weak consonants and the closures of stops.
MARGIN_FRAMES = 3
PAUSE_KEPT = 0.05


def silence_map(audio: Audio, speed: float) -> TimeMap:
    samples = audio.mono(RATE)
    frames = len(samples) // FRAME
    if not frames:
        return constant_map(audio.duration, speed)
    power = np.square(samples[: frames * FRAME], dtype=float).reshape(frames, FRAME).mean(axis=1)
    loud = power >= np.quantile(power, 0.95) * 10 ** (-BELOW_SPEECH_DB / 10)
    speech = maximum_filter1d(loud, 2 * MARGIN_FRAMES + 1)
    # Where the pauses alone can give the speed, they are cut no more than it takes.
    spare = (frames / speed - speech.sum()) / max(frames - speech.sum(), 1)
    ends = np.cumsum(np.where(speech, 1.0, max(spare, PAUSE_KEPT)))
    output = np.r_[0, ends] * (audio.duration / speed / ends[-1])
    return np.column_stack([np.linspace(0, audio.duration, frames + 1), output])
