"""Speech in, time map out."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path

import numpy as np

from inference.aix import FASTEST, SLOWEST, timing
from inference.aix.adjuster import Adjuster
from inference.aix.checking import slow_lost_words
from inference.aix.encoder import Encoder, Hearing
from inference.aix.pieces import frame_powers, other_sound, pieces
from inference.audio.clip import Samples
from inference.audio.wsola import TimeMap
from inference.errors import UserError
from inference.recognisers.cores import on_each_core
from inference.steps import file_digest

# For audio with no speech in it, when no speed is given.
SPEED_WITHOUT_SPEECH = 1.5


class Planner:
    def __init__(self, adjuster: Adjuster, encoder: Encoder) -> None:
        self.adjuster = adjuster
        self.encoder = encoder
        self._last: tuple[Samples, Hearing] | None = None

    def plan(self, speech: Iterable[Samples], speed: float | None, clarity: float) -> TimeMap:
        if speed is not None and not SLOWEST <= speed <= FASTEST:
            raise UserError(f"The speed must be from {SLOWEST:g} to {FASTEST:g}, not {speed:g}.")
        if not 0 <= clarity <= 1:
            raise UserError(f"Clarity must be from 0 to 1, not {clarity:g}.")
        bias = self.adjuster.tradeoff.bias(clarity) if speed is None else None
        remaining = pieces(speech)
        first = list(islice(remaining, 2))
        # A single piece is quickest with every core to itself.
        each = on_each_core if len(first) > 1 else map
        parts = list(each(partial(self._score, bias=bias), chain(first, remaining)))
        if not parts:
            raise UserError("There is no sound to speed up.")
        scores, widths, powers, lettered = (np.concatenate(column) for column in zip(*parts, strict=True))

        # Music goes at the average speed, evenly; the model shares out the rest of the time.
        spoken = ~other_sound(powers, lettered)
        if not spoken.any():
            return timing.time_map(np.full(len(scores), 1 / (speed or SPEED_WITHOUT_SPEECH)), widths)
        scores, spoken_widths = scores[spoken], widths[spoken]
        if speed is None:
            speed = min(spoken_widths.sum() / (timing.shares(scores) @ spoken_widths), FASTEST)
        kept = np.full(len(widths), 1 / speed)
        kept[spoken] = timing.shares_at(scores, spoken_widths, speed)
        return timing.time_map(kept, widths)

    def _score(self, piece: Samples, bias: float | None) -> tuple[np.ndarray, ...]:
        hearing = self._hear(piece)
        scores = hearing.prior + self.adjuster.head.scores(hearing.features)
        if bias is not None:
            scores = slow_lost_words(self.encoder, piece, hearing, scores + bias)
        powers = frame_powers(piece)
        lettered = (hearing.labels != self.encoder.recogniser.blank) & (powers > 0)
        return scores, hearing.widths, powers, lettered

    def _hear(self, piece: Samples) -> Hearing:
        """A recording is often wanted at several speeds in a row."""
        last = self._last
        if last is None or not np.array_equal(last[0], piece):
            last = self._last = piece.copy(), self.encoder.hear(piece)
        return last[1]


def load_planner(path: Path) -> Planner:
    if not path.is_file():
        raise UserError(f"{path}: no such adjuster file.")
    return _load(path, file_digest(path))


@lru_cache(maxsize=2)
def _load(path: Path, digest: str) -> Planner:
    adjuster = Adjuster.load(path)
    encoder = Encoder(adjuster.recogniser, adjuster.revision)
    shapes = {name: value.shape for name, value in encoder.model.state_dict().items()}
    fits = all(shapes.get(name) == value.shape for name, value in adjuster.fine_tuned.items())
    if not fits or adjuster.head.project.in_features != encoder.features:
        raise UserError(f"{path}: this adjuster does not fit its recogniser, {adjuster.recogniser}.")
    encoder.model.load_state_dict(adjuster.fine_tuned, strict=False)
    return Planner(adjuster, encoder)
