"""What the conditions do to one recording: spectrograms, and the speed from moment to moment."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.lib.stride_tricks import sliding_window_view

from analysis.figures.style import INK, canvas, look, name_axes
from inference.audio import Audio

RATE, WINDOW, HOP = 16_000, 256, 80
LONGEST_SECONDS = 12
RANGE_DB = 60
SPEED_LIMITS = (0.7, 10)


def spectrogram_figure(examples: Mapping[str, Audio]) -> Figure:
    columns = 2 if len(examples) in (2, 4) else min(len(examples), 3)
    figure, panels = canvas(len(examples), columns, 1.05, gaps=(0.3, 0.38))
    levels = {name: _decibels(audio) for name, audio in examples.items()}
    top = max(level.max() for level in levels.values())
    longest = max(level.shape[1] for level in levels.values()) * HOP / RATE
    for index, (axes, (name, level)) in enumerate(zip(panels, levels.items(), strict=True)):
        edges = (0, level.shape[1] * HOP / RATE, 0, RATE / 2000)
        axes.imshow(
            level, cmap="gray_r", vmin=top - RANGE_DB, vmax=top, origin="lower", extent=edges, aspect="auto"
        )
        leftmost, lowest = index % columns == 0, index + columns >= len(panels)
        axes.set(xlim=(0, longest), yticks=[0, 4, 8] if leftmost else [], **{} if lowest else {"xticks": []})
        name_axes(axes, "Time (s)" if lowest else "", "kHz" if leftmost else "", name)
    return figure


def _decibels(audio: Audio) -> np.ndarray:
    samples = np.pad(audio.mono(RATE)[: LONGEST_SECONDS * RATE], WINDOW // 2)
    frames = sliding_window_view(samples, WINDOW)[::HOP] * np.hanning(WINDOW)
    return 20 * np.log10(np.abs(np.fft.rfft(frames)).T + 1e-9)


def local_speeds(audio: Audio) -> tuple[np.ndarray, np.ndarray]:
    """Edges in source seconds, and the speed between each two."""
    if audio.time_map is None:
        return np.array([0, audio.duration]), np.ones(1)
    source, output = np.diff(audio.time_map, axis=0).T
    return audio.time_map[:, 0], source / np.maximum(output, 1e-9)


def varies_speed(audio: Audio) -> bool:
    speeds = local_speeds(audio)[1]
    return len(speeds) > 4 and bool(np.quantile(speeds, 0.9) > 1.05 * np.quantile(speeds, 0.1))


def speed_curve_figure(examples: Mapping[str, Audio]) -> Figure:
    """The waveform is the first example's, put back on the source's time."""
    legend = {name: look(index)._asdict() | {"marker": ""} for index, name in enumerate(examples)}
    figure, (wave, speed) = canvas(2, 1, 1.1, legend, gaps=(0, 0.12))
    for index, audio in enumerate(examples.values()):
        edges, speeds = local_speeds(audio)
        color, _, dashes = look(index)
        speed.stairs(
            speeds.clip(*SPEED_LIMITS), edges, baseline=None, color=color, linestyle=dashes, linewidth=1.1
        )
        speed.axhline(edges[-1] / audio.duration, color=color, linewidth=0.6, linestyle=":")
    first = next(iter(examples.values()))
    assert first.time_map is not None
    samples = first.mono(RATE)
    peaks = np.abs(samples[: len(samples) // HOP * HOP]).reshape(-1, HOP).max(axis=1)
    times = np.interp((np.arange(len(peaks)) + 0.5) * HOP / RATE, first.time_map[:, 1], first.time_map[:, 0])
    wave.fill_between(times, -peaks, peaks, color=INK, alpha=0.6, linewidth=0)
    end = min(first.time_map[-1, 0], LONGEST_SECONDS)
    wave.set(xlim=(0, end), xticks=[], yticks=[])
    speed.set(xlim=(0, end), yscale="log", ylim=(SPEED_LIMITS[0], SPEED_LIMITS[1] * 1.1))
    speed.set_yticks([1, 2, 4, 10], ["1", "2", "4", "≥ 10"])
    speed.minorticks_off()
    name_axes(wave, y="Speech")
    name_axes(speed, "Time in the original recording (s)", "Speed (×)")
    return figure
