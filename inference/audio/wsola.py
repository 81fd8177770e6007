"""WSOLA: changes timing along a time map and keeps pitch. Every change of speed renders here.

The output is made hop by hop. Each hop fades from the sound that would have come next into the
sound, near where the map points, that resembles it most. All channels are cut at the same places.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from inference.audio import Audio
from inference.audio.clip import Samples

# Rows of (source seconds, output seconds), rising from (0, 0) and linear between rows.
TimeMap = NDArray[np.float64]

HOP_SECONDS = 0.010
SEARCH_SECONDS = 0.006
METHOD = (
    f"waveform-similarity overlap-add (WSOLA; {2000 * HOP_SECONDS:g} ms Hann window, "
    f"±{1000 * SEARCH_SECONDS:g} ms search)"
)
# The search runs near this sample rate first, then narrows down at the audio's own.
_COARSE_RATE = 8000
# A piece is bounded at both ends, since a long pause can shrink to almost nothing.
_HOPS_PER_PIECE, _SOURCE_SECONDS_PER_PIECE = 1000, 20


def constant_map(duration: float, speed: float) -> TimeMap:
    return np.array([[0.0, 0.0], [duration, duration / speed]])


def output_frames(time_map: TimeMap, rate: int) -> int:
    return max(1, round(time_map[-1, 1] * rate))


def render(audio: Audio, time_map: TimeMap) -> Audio:
    pieces = render_blocks([audio.samples], audio.rate, time_map)
    return Audio(np.concatenate(list(pieces)), audio.rate, time_map)


def render_blocks(blocks: Iterable[Samples], rate: int, time_map: TimeMap) -> Iterator[Samples]:
    """Render consecutive (frames, channels) blocks, holding only what the next piece needs.

    The samples do not depend on how the source was cut, and total `output_frames`. A source
    that ends before its map does is continued with silence.
    """
    from inference.audio.wsola_kernel import splice

    hop, search = max(1, round(HOP_SECONDS * rate)), round(SEARCH_SECONDS * rate)
    reach = 2 * hop + search
    fade = (np.sin(np.pi / 2 * (np.arange(hop) + 0.5) / hop) ** 2).astype(np.float32)
    source_times, output_times = np.ascontiguousarray(time_map.T, dtype=np.float64) * rate
    source = _Tape(iter(blocks), lead=reach)
    total, start, position = output_frames(time_map, rate), 0, 0
    while start < total:
        ends = np.arange(start, min(start + hop * _HOPS_PER_PIECE, total), hop) + hop
        # The last hop may overhang the map; it goes on at normal speed.
        wanted = np.interp(ends, output_times, source_times) + np.maximum(ends - output_times[-1], 0)
        targets = np.rint(wanted[wanted <= wanted[0] + _SOURCE_SECONDS_PER_PIECE * rate]).astype(np.int64)
        first = min(position, int(targets[0])) - reach
        samples = source.read(first, int(targets[-1]) + reach + search)
        piece = np.empty((len(targets) * hop, samples.shape[1]), np.float32)
        stride = max(1, rate // _COARSE_RATE)
        arguments = (samples.shape[1], position - first, targets - first, fade, search, stride)
        position = first + splice(samples.reshape(-1), piece.reshape(-1), *arguments)
        yield piece[: total - start]
        start += len(piece)


class _Tape:
    """Blocks as one signal with silence on both sides, forgetting what is well behind."""

    def __init__(self, blocks: Iterator[Samples], lead: int) -> None:
        self._blocks = blocks
        self._held = next(blocks, np.zeros((0, 1), np.float32))
        self._start = 0
        self._lead = lead

    def read(self, start: int, stop: int) -> Samples:
        parts, end = [self._held], self._start + len(self._held)
        while end < stop and (block := next(self._blocks, None)) is not None:
            parts.append(block)
            end += len(block)
        held = np.concatenate(parts) if len(parts) > 1 else self._held
        # The next read may begin up to `lead` earlier than this one.
        forget = min(max(start - self._lead - self._start, 0), len(held))
        self._held, self._start = held[forget:], self._start + forget
        window = np.zeros((stop - start, held.shape[1]), np.float32)
        low, high = max(start, self._start), min(stop, end)
        if low < high:
            window[low - start : high - start] = self._held[low - self._start : high - self._start]
        return window
