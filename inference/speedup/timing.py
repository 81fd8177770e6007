"""The first pass: a time map for the whole file, and its speed curve."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from inference import aix
from inference.audio import Audio, Samples
from inference.audio.wsola import TimeMap, constant_map
from inference.errors import UserError
from inference.progress import Progress, no_progress
from inference.speedup.media import Media


@dataclass(frozen=True)
class Timing:
    time_map: TimeMap
    peak: float
    """Of the source's sound. Rendering only cross-fades, so the result's is no higher."""

    @property
    def source_seconds(self) -> float:
        return float(self.time_map[-1, 0])

    @property
    def output_seconds(self) -> float:
        return float(self.time_map[-1, 1])

    @property
    def speed(self) -> float:
        return self.source_seconds / self.output_seconds

    def constant(self, speed: float) -> "Timing":
        return Timing(constant_map(self.source_seconds, speed), self.peak)

    def curve(self) -> NDArray[np.float64]:
        """Rows of (source seconds, output seconds, speed until the next row)."""
        source, output = np.diff(self.time_map, axis=0).T
        speeds = source / np.maximum(output, 1e-9)
        return np.column_stack([self.time_map, np.append(speeds, speeds[-1])])


class Reading:
    """One pass over the sound, which measures it and reports progress as blocks are taken."""

    def __init__(self, media: Media, progress: Progress) -> None:
        self.media, self.progress = media, progress
        self.seconds = self.peak = 0.0

    def blocks(self) -> Iterator[Audio]:
        if self.media.sound is None:
            self.seconds = self.media.picture.end if self.media.picture else 0
            return
        frames = 0
        for block in self.media.sound_blocks():
            self.progress(
                int(self.seconds), int(max(self.media.stated_duration, self.seconds)) + 1, "Seconds heard"
            )
            audio = Audio(block, self.media.sound.rate)
            frames += audio.frames
            self.seconds, self.peak = frames / audio.rate, max(self.peak, audio.peak)
            yield audio

    def speech(self, rate: int) -> Iterator[Samples]:
        resampler = soxr.ResampleStream(rate, aix.RATE, 1)
        for audio in self.blocks():
            yield resampler.resample_chunk(audio.mono(rate))
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def constant_timing(media: Media, speed: float, progress: Progress = no_progress) -> Timing:
    reading = Reading(media, progress)
    for _ in reading.blocks():
        pass
    return Timing(constant_map(reading.seconds, speed), reading.peak)


def aix_timing(
    media: Media,
    speed: float | None,
    progress: Progress = no_progress,
    *,
    adjuster: Path | None = None,
    clarity: float = aix.CLARITY,
) -> Timing:
    if media.sound is None:
        raise UserError(f"{media.name}: has no sound for AIx Speed to listen to.")
    reading = Reading(media, progress)
    time_map = aix.plan(reading.speech(media.sound.rate), speed, adjuster=adjuster, clarity=clarity)
    # Resampling rounds the length by part of a sample.
    return Timing(time_map * (reading.seconds / time_map[-1, 0]), reading.peak)
