import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file

from inference import aix
from inference.aix import checking, timing
from inference.aix.adjuster import Adjuster
from inference.aix.pieces import LONGEST_FRAMES, pieces
from inference.aix.planner import load_planner
from inference.audio import Audio, read_audio, wsola
from inference.audio.files import audio_files
from inference.errors import UserError
from inference.scoring import corpus_error_rates, score
from inference.steps import parse_chain
from tests.inference.signals import run, tone, white


@pytest.fixture(scope="module")
def sentences(shared_data):
    clips = [read_audio(path) for path in audio_files(shared_data / "english-train")[::20]]
    return sorted(clips, key=lambda clip: clip.duration)[4:10]


@pytest.fixture
def encoder():
    return load_planner(aix.SHIPPED_ADJUSTER).encoder


def speed_between(time_map, start, end):
    return (end - start) / np.diff(np.interp([start, end], *time_map.T))[0]


@given(st.integers(0, 99), st.integers(1, 50_000), st.floats(1, 4), st.sampled_from([0, 1, 30]))
def test_any_scores_meet_the_speed_and_slow_nothing_down(seed, samples, speed, spread):
    widths = timing.frame_widths(samples)
    scores = spread * np.random.default_rng(seed).standard_normal(len(widths))
    kept = timing.shares_at(scores, widths, speed)
    assert timing.time_map(kept, widths)[-1] * aix.RATE == pytest.approx([samples, samples / speed])
    assert kept.min() > 0 and kept.max() <= 1
    assert (np.diff(kept[np.argsort(scores)]) >= 0).all()


@settings(max_examples=15)
@given(st.lists(st.integers(0, 40 * 16000), max_size=8))
def test_long_speech_is_cut_in_its_pauses_whatever_the_blocks(cuts):
    samples = white(40).samples[:, 0].copy()
    for pause in (9, 21, 33):
        samples[pause * 16000 : pause * 16000 + 6000] = 0
    found = list(pieces(np.split(samples, sorted(cuts))))
    assert np.array_equal(np.concatenate(found), samples)
    assert np.cumsum([len(piece) / 16000 for piece in found]) == pytest.approx(
        [9.2, 21.2, 33.2, 40], abs=0.15
    )
    assert all(len(piece) <= LONGEST_FRAMES * timing.FRAME for piece in found)


def test_it_is_understood_better_than_constant_speed(sentences, encoder):
    def hear(steps):
        return [encoder.recogniser.transcribe(run(steps, audio), "en") for audio in sentences]

    original = hear("")
    constant, adaptive = (
        corpus_error_rates(score(*pair) for pair in zip(original, hear(steps), strict=True)).cer
        for steps in ("speed:rate=2.5", "aix:rate=2.5")
    )
    assert adaptive < 0.8 * constant


def test_the_step_keeps_rate_channels_and_level_and_meets_its_speed(sentences):
    audio = Audio(np.outer(sentences[0].mono(44100), [1, 0.5]), 44100)
    result = run("aix:rate=1.7", audio)
    assert (result.rate, result.channels, result.frames) == (44100, 2, round(audio.frames / 1.7))
    assert result.rms == pytest.approx(audio.rms, rel=1e-4)
    assert result.time_map[-1] == pytest.approx([audio.duration, audio.duration / 1.7])
    assert run("aix:rate=1", audio).samples == pytest.approx(audio.samples, abs=1e-6)


def test_a_pause_is_dropped_but_music_plays_evenly(sentences):
    speech = sentences[0]
    chord = Audio(sum(tone(hz, 4).samples for hz in (262, 330, 392)), 16000).at_rms(speech.rms)
    time_map = aix.plan([chord.mono(16000), np.zeros(32000, np.float32), speech.mono(16000)], 2)
    assert [speed_between(time_map, at, at + 0.5) for at in (1, 2, 3)] == pytest.approx([2, 2, 2])
    assert speed_between(time_map, 4.5, 5.5) > 10


def test_a_slow_speaker_gets_more_speed_and_clarity_gives_less(sentences):
    def speed(steps, audio):
        return audio.duration / run(steps, audio).duration

    audio = sentences[0]
    drawled = wsola.render(audio, wsola.constant_map(audio.duration, 0.7))
    usual = speed("aix", audio)
    assert speed("aix:clarity=1", audio) < usual < speed("aix:clarity=0", audio)
    assert speed("aix", drawled) > 1.15 * usual


def test_the_check_wins_back_lost_words(sentences, encoder):
    samples = sentences[-1].mono(16000)
    hearing = encoder.hear(samples)
    rushed = hearing.prior + timing.bias_for(hearing.prior, hearing.widths, hearing.widths.sum() / 3)

    def lost(scores):
        heard = encoder.logits(checking.render(samples, timing.shares(scores))).argmax(-1).numpy()
        return len(
            checking.lost_words(*(checking.words_in(p, 0, encoder.space) for p in (hearing.labels, heard)))
        )

    checked = checking.slow_lost_words(encoder, samples, hearing, rushed)
    assert lost(checked) < lost(rushed) / 2
    assert (checked >= rushed).all() and (checked == rushed).any()


def test_only_the_lost_word_is_blamed():
    original = checking.words_in(np.array([0, 5, 5, 0, 5, 4, 4, 0, 6, 7, 4, 8, 0]), blank=0, space=4)
    heard = checking.words_in(np.array([5, 0, 5, 4, 6, 4, 8]), blank=0, space=4)
    assert checking.lost_words(original, heard) == [checking.Word((6, 7), first=8, last=9)]


@pytest.mark.parametrize("audio", [Audio(np.zeros(8000), 8000), white(0.004), Audio(np.ones(1), 96000)])
def test_silence_and_slivers_keep_to_the_speed(audio):
    assert run("aix:rate=2", audio).frames == max(1, audio.frames // 2)
    assert np.isfinite(run("aix", audio).samples).all()


def test_rate_and_clarity_exclude_each_other():
    assert (parse_chain("aix").speed, parse_chain("aix:rate=2").speed) == (None, 2)
    with pytest.raises(UserError, match="either rate or clarity"):
        parse_chain("aix:rate=2,clarity=1")


def test_a_file_that_is_no_adjuster_is_named(tmp_path):
    (tmp_path / "text").write_text("hello")
    save_file({"weight": torch.zeros(3)}, tmp_path / "other")
    spoilt = Adjuster.load(aix.SHIPPED_ADJUSTER)
    spoilt.head.project.weight.data[0, 0] = torch.nan
    spoilt.save(tmp_path / "spoilt")
    for name in ("text", "other", "spoilt"):
        with pytest.raises(UserError, match=f"{name}: not an adjuster"):
            run(f"aix:adjuster={tmp_path / name}", white())
