"""WSOLA's compiled inner loop. Signals are flat, with their channels interleaved.

It is a module of its own so that only rendering pays for importing numba. Plain loops and
arrays made by the caller keep the one-off compilation short.
"""

import numba
import numpy as np

from inference.audio.clip import Samples

_compiled = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@_compiled
def _best_match(template: Samples, region: Samples, channels: int) -> int:
    """The frame of `region` from which it has the highest normalised correlation."""
    best, best_score = 0, -np.inf
    for frame in range((len(region) - len(template)) // channels + 1):
        candidate = region[frame * channels :]
        product, energy = np.float32(0), np.float32(1e-20)
        for index in range(len(template)):
            product += template[index] * candidate[index]
            energy += candidate[index] * candidate[index]
        score = np.float64(product) * abs(product) / energy
        if score > best_score:
            best, best_score = frame, score
    return best


@_compiled
def _shrink(signal: Samples, into: Samples, channels: int, stride: int) -> None:
    """Sum each `stride` frames into one."""
    for channel in range(channels):
        for frame in range(len(into) // channels):
            total = np.float32(0)
            for step in range(stride):
                total += signal[np.uint64((frame * stride + step) * channels + channel)]
            into[np.uint64(frame * channels + channel)] = total


@_compiled
def splice(
    source: Samples,
    output: Samples,
    channels: int,
    position: int,
    targets: np.ndarray,
    fade: Samples,
    search: int,
    stride: int,
) -> int:
    """Fill one hop of `output` per target, going on from `position`. Returns the last position."""
    hop = len(fade)
    window = 2 * hop
    template = np.empty(window // stride * channels, np.float32)
    region = np.empty((window + 2 * search) // stride * channels, np.float32)
    for number in range(len(targets)):
        leaving = source[position * channels : (position + window) * channels]
        start = position
        if abs(position + hop - targets[number]) > search:
            earliest = targets[number] - hop - search
            _shrink(leaving, template, channels, stride)
            _shrink(source[earliest * channels :], region, channels, stride)
            rough = _best_match(template, region, channels) * stride
            low = earliest + max(rough - stride, 0)
            high = earliest + min(rough + stride, 2 * search)
            start = low + _best_match(leaving, source[low * channels : (high + window) * channels], channels)
        entering, mixed = source[start * channels :], output[number * hop * channels :]
        for channel in range(channels):
            for frame in range(hop):
                index = np.uint64(frame * channels + channel)
                mixed[index] = leaving[index] + fade[frame] * (entering[index] - leaving[index])
        position = start + hop
    return position
