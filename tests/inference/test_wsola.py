import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.audio import Audio, wsola
from tests.inference.signals import run, strongest_hz, tone, voice, white


@st.composite
def time_maps(draw, seconds):
    speeds = draw(st.lists(st.sampled_from([0.25, 0.7, 1, 1.3, 2, 4, 100]), min_size=1, max_size=6))
    source = np.linspace(0, seconds, len(speeds) + 1)
    return np.column_stack([source, np.r_[0, np.cumsum(np.diff(source) / speeds)]])


@settings(max_examples=25)
@given(
    data=st.data(),
    rate=st.sampled_from([100, 8000, 11025, 44100]),
    channels=st.integers(1, 3),
    seconds=st.sampled_from([0.01, 0.1, 1.0, 25.0]),
)
def test_cutting_the_source_into_blocks_changes_no_sample(data, rate, channels, seconds):
    audio = white(seconds, rate, channels)
    time_map = data.draw(time_maps(audio.duration))
    cuts = sorted(data.draw(st.lists(st.integers(0, audio.frames), max_size=30)))
    whole = wsola.render(audio, time_map)
    streamed = np.concatenate(list(wsola.render_blocks(np.split(audio.samples, cuts), rate, time_map)))
    assert np.array_equal(streamed, whole.samples)
    assert whole.samples.shape == (max(1, round(time_map[-1, 1] * rate)), channels)
    assert whole.peak <= audio.peak * 1.0001


def test_normal_speed_changes_no_sample():
    audio = white(11, 22050, channels=2)
    assert np.array_equal(wsola.render(audio, wsola.constant_map(11, 1)).samples, audio.samples)


@pytest.mark.parametrize("rate", [8000, 16000, 44100, 96000])
@pytest.mark.parametrize("speed", [0.25, 1.3, 2, 4])
def test_a_tone_keeps_its_pitch_and_has_no_seam(rate, speed):
    audio = tone(173, 11 * speed, rate)  # longer than one piece
    result = wsola.render(audio, wsola.constant_map(audio.duration, speed))
    inner = result.samples[rate // 5 : -rate // 5, 0]
    assert strongest_hz(Audio(inner[:rate], rate)) == pytest.approx(173, abs=2)
    assert np.abs(np.diff(inner)).max() < 1.02 * np.abs(np.diff(audio.samples[:, 0])).max()
    assert np.abs(inner[: 10 * rate]).reshape(-1, rate // 100).max(axis=1).min() > 0.099


def test_sounds_land_where_the_map_says():
    time = np.arange(16000 * 30) / 16000
    starts = np.arange(1, 30, 2)
    beeps = np.sin(2 * np.pi * 300 * time) * (np.abs(time % 2 - 1.1) < 0.1)
    time_map = np.array([[0, 0], [10, 20], [20, 23], [30, 30.0]])
    loud = np.flatnonzero(np.abs(wsola.render(Audio(beeps, 16000), time_map).samples) > 0.5) / 16000
    onsets = loud[np.diff(loud, prepend=-1) > 0.2]
    assert onsets == pytest.approx(np.interp(starts, *time_map.T), abs=0.025)


def test_channels_in_opposite_phase_are_cut_as_well_as_one():
    mono = voice(rate=48000)
    pair = run("speed:rate=2", Audio(np.hstack([mono.samples, -mono.samples]), 48000))
    assert np.array_equal(pair.samples[:, 0], -pair.samples[:, 1])
    assert np.corrcoef(pair.samples[:, 0], run("speed:rate=2", mono).samples[:, 0])[0, 1] > 0.99


@pytest.mark.parametrize("speed", [0.5, 2, 100])
def test_the_source_is_read_only_as_it_is_needed(speed):
    pulled = []

    def an_hour():
        for second in range(3600):
            pulled.append(second)
            yield np.zeros((8000, 2), np.float32)

    first = next(wsola.render_blocks(an_hour(), 8000, wsola.constant_map(3600, speed)))
    assert len(pulled) <= speed * len(first) / 8000 + 2 < 30
