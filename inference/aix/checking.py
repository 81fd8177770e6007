"""The recogniser listens to the result, and the words that it lost are slowed."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from inference.aix import RATE, timing
from inference.aix.encoder import Encoder, Hearing
from inference.aix.timing import Frames
from inference.audio import Audio, wsola
from inference.audio.clip import Samples

# Added to the scores of a lost word: half of its length becomes four fifths.
_SLOWING = 1.4
# Letters are marked a little after their sounds begin.
_FRAMES_BEFORE, _FRAMES_AFTER = 4, 3


@dataclass(frozen=True)
class Word:
    letters: tuple[int, ...]
    first: int
    last: int


def words_in(labels: np.ndarray, blank: int, space: int | None) -> list[Word]:
    """From the best label of each frame. Where no space is written, each letter is a word."""
    frames = np.flatnonzero((labels != blank) & (np.diff(labels, prepend=blank) != 0)).tolist()
    if space in labels:
        groups = [list(run) for gap, run in groupby(frames, lambda frame: labels[frame] == space) if not gap]
    else:
        groups = [[frame] for frame in frames]
    return [Word(tuple(labels[group].tolist()), group[0], group[-1]) for group in groups]


def lost_words(original: list[Word], heard: list[Word]) -> list[Word]:
    edits = Levenshtein.editops([word.letters for word in original], [word.letters for word in heard])
    # An inserted word is blamed on its neighbour.
    places = {min(edit.src_pos, len(original) - 1) for edit in edits}
    return [word for place, word in enumerate(original) if place in places]


def render(samples: Samples, kept: Frames) -> Samples:
    time_map = timing.time_map(kept, timing.frame_widths(len(samples)))
    return wsola.render(Audio(samples, RATE), time_map).samples[:, 0]


def slow_lost_words(encoder: Encoder, samples: Samples, hearing: Hearing, scores: Frames) -> Frames:
    blank, space = encoder.recogniser.blank, encoder.space
    original = words_in(hearing.labels, blank, space)
    if not original:
        return scores
    labels = encoder.logits(render(samples, timing.shares(scores))).argmax(-1).cpu().numpy()
    lost = np.zeros(len(scores))
    for word in lost_words(original, words_in(labels, blank, space)):
        lost[max(word.first - _FRAMES_BEFORE, 0) : word.last + _FRAMES_AFTER + 1] = 1
    return scores + _SLOWING * lost
