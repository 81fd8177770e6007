from dataclasses import replace
from io import StringIO
from itertools import count
from random import Random

import numpy as np
import pytest
import torch
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.adaptation import PAPER_GRID, RECIPES, Plan, Sentence, Settings, sitting
from inference.adaptation.estimate import TWO_CORES, estimate_seconds
from inference.adaptation.experiment import Experiment
from inference.adaptation.from_corpus import corpus_material
from inference.adaptation.learners import learner_for
from inference.adaptation.listener import new_listener
from inference.adaptation.material import split_spare, usable
from inference.adaptation.replays import varied
from inference.adaptation.teacher import own_target
from inference.audio import Audio, read_audio, write_wav
from inference.corpora import open_corpus
from inference.errors import UserError
from inference.recognisers import load_recogniser
from inference.response_table import read_responses
from inference.scoring import score
from inference.steps import parse_chain
from tests.tiny_models import KINDS, save_tiny_model

CHAINS = {"reversed": parse_chain("reverse"), "fast": parse_chain("pvoc:rate=4")}
REPLAY, PAPER = Settings("replay", 2, 0.02), Settings("paper", 2, 0.01)
PLAN = Plan(("reversed",), ("supervised",), candidates=(REPLAY,), clear=2, degraded=3)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("model"))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for number, letter in enumerate("abcdefghijklmn"):
        noise = np.random.default_rng(number).normal(0, 0.1, 8000 + 100 * number)
        write_wav(folder / f"{letter}.wav", Audio(noise, 16000))
        (folder / f"{letter}.txt").write_text(f"{letter}at sat down")
    return folder


@pytest.fixture
def run(tiny, corpus, tmp_path):
    folders = (tmp_path / str(number) for number in count())

    def run(
        plan=PLAN, *, recogniser=None, folder=None, edit=lambda m: m, progress=lambda *_: None, **changes
    ):
        plan = replace(plan, **changes)
        with open_corpus(corpus) as source:
            material = edit(corpus_material(source, CHAINS, plan, test_sentences=3))
            recogniser = recogniser or load_recogniser(tiny)
            return list(Experiment(recogniser, material, plan, folder or next(folders)).run(progress))

    return run


def test_the_same_seed_gives_the_same_run_and_another_seed_another(run):
    first, second = run(seeds=(1, 2))
    assert run(seeds=(2,)) == [second]
    assert first.trained_on != second.trained_on
    assert first.transcripts != second.transcripts
    assert not set(first.trained_on) & set(first.transcripts["1"])


def test_a_position_is_measured_before_its_update(run, tiny, corpus):
    (outcome,) = run(clear=0)
    clips = [CHAINS["reversed"].apply(read_audio(corpus / f"{name}.wav"), 0) for name in "abc"]
    assert list(outcome.transcripts["1"].values()) == list(load_recogniser(tiny).transcribe_all(clips, "en"))
    assert outcome.transcripts["2"] != outcome.transcripts["1"]
    assert run()[0].transcripts["1"] != outcome.transcripts["1"]


@pytest.mark.parametrize("chosen", [REPLAY, PAPER])
def test_runs_share_the_clear_phase_and_nothing_else(run, tiny, chosen):
    recogniser, plan = load_recogniser(tiny), replace(PLAN, candidates=(chosen,))
    before = {name: tensor.clone() for name, tensor in recogniser.model.state_dict().items()}
    together = run(plan, recogniser=recogniser, conditions=("fast", "reversed"), modes=("self", "supervised"))
    assert together[-1:] == run(plan)
    torch.testing.assert_close(recogniser.model.state_dict(), before, atol=0, rtol=0)


def test_leaving_positions_untested_changes_no_other(run):
    assert run(tested_positions=(3,))[0].transcripts == {"3": run()[0].transcripts["3"]}


@pytest.mark.parametrize("chosen", [REPLAY, PAPER])
def test_a_run_cancelled_again_and_again_ends_as_an_unbroken_one(run, tmp_path, monkeypatch, chosen):
    monkeypatch.setattr(sitting, "CHECKPOINT_SECONDS", 0)
    plan, folder = replace(PLAN, candidates=(chosen,), modes=("self",)), tmp_path / "resumed"

    def cancel_after(calls):
        def progress(done, total, message):
            if next(calls) == 6:
                raise InterruptedError

        return progress

    # Each attempt gets little further than one sentence, so only resuming can reach the end.
    for _ in range(3):
        with pytest.raises(InterruptedError):
            run(plan, folder=folder, progress=cancel_after(count()))
    assert run(plan, folder=folder, progress=cancel_after(count())) == run(plan)
    assert not list(folder.glob("*.pt"))


def test_self_supervision_never_sees_the_true_text(run, tmp_path):
    def mislabel(material):
        return replace(material, training=tuple(replace(s, text="wrong words") for s in material.training))

    both = {"modes": ("self", "supervised"), "folder": tmp_path / "shared"}
    (own, taught), (own_mislabelled, taught_mislabelled) = run(**both), run(**both, edit=mislabel)
    assert own == own_mislabelled
    assert own.transcripts["3"] != own.transcripts["1"]
    assert taught.transcripts != taught_mislabelled.transcripts


def test_sentences_that_fit_are_drawn_first_and_a_skipped_update_is_reported(run):
    def shorten_some(material):
        short = [replace(s, text=s.name) if s.name in "ef" else s for s in material.training]
        return replace(material, training=tuple(short))

    (outcome,) = run(conditions=("fast",), clear=0, degraded=4, edit=shorten_some)
    assert set(outcome.trained_on[:2]) == {"e", "f"}
    assert [(s["position"], s["reason"]) for s in outcome.skipped] == [
        (3, "the text is too long for the audio")
    ]
    assert outcome.transcripts["4"] == outcome.transcripts["3"] != outcome.transcripts["2"]


@pytest.mark.parametrize("selection", ["validation", "test"])
def test_the_setting_that_does_best_is_chosen(run, selection):
    candidates = (Settings("paper", 1, 1e-9), Settings("paper", 15, 0.01), Settings("paper", 1, 1e-8))
    (outcome,) = run(candidates=candidates, selection=selection)
    best = outcome.candidates[str(Settings("paper", outcome.epochs, outcome.learning_rate))]
    assert best == max(outcome.candidates.values()) > min(outcome.candidates.values())
    assert outcome.selection == selection
    on_test = np.mean(list(outcome.accuracies({n: f"{n}at sat down" for n in "abc"}, "en").values()))
    assert (best == pytest.approx(on_test)) == (selection == "test")


@pytest.mark.parametrize("kind", KINDS)
def test_each_architecture_hears_as_its_recogniser_does_and_learns(tmp_path, kind):
    recogniser = load_recogniser(save_tiny_model(tmp_path, kind), "cpu")
    learner = learner_for(recogniser, "en")
    clips = [np.random.default_rng(n).normal(0, 0.1, n).astype("f") for n in (9000, 160_000, 170_000, 5000)]
    heard = [learner.hear(clip) for clip in clips]
    before = learner.transcribe(heard)
    assert before == [recogniser.transcribe(Audio(clip, 16000), "en") for clip in clips]
    lesson = heard[0], learner.spell("A cat’s 2.")
    assert recogniser.text(lesson[1]) == "A CAT'S TWO"
    untaught = learner.loss(*lesson)
    with new_listener(learner, Settings("replay", 8, 0.02), "supervised", 0) as listener:
        assert listener.learn([lesson], "seed", lambda: None)
        assert learner.loss(*lesson) < untaught
    assert learner.transcribe(heard) == before


def test_whisper_learns_in_its_encoder_alone(shared_data):
    learner = learner_for(load_recogniser("openai/whisper-tiny"), "zh")
    heard = learner.hear(read_audio(shared_data / "mandarin/BAC009S0150W0126.flac").mono(16000))
    lesson = heard, learner.spell("一点五倍以上是安全的")
    untaught = learner.loss(*lesson)
    with new_listener(learner, Settings("paper", 1, 2e-5), "supervised", 0) as listener:
        listener.learn([lesson], "seed", lambda: None)
        assert learner.loss(*lesson) < untaught
        trained = [name for name, weight in learner.model.named_parameters() if weight.requires_grad]
        assert all(name.startswith("model.encoder.layers.") for name in trained)


def test_replays_recover_fast_speech_that_the_plain_transcript_loses(shared_data):
    learner = learner_for(load_recogniser("facebook/wav2vec2-base-960h"), "en")
    clear = read_audio(shared_data / "english-eval/2300/131720/2300-131720-0014.flac")
    heard = learner.hear(parse_chain("pvoc:rate=3").apply(clear, 0).mono(16000))
    text = "mister edison was a leader far ahead of the time"
    plain, replayed = (
        score(text, learner.recogniser.text(own_target(learner, heard, RECIPES[name]))).accuracy
        for name in ("paper", "replay")
    )
    assert replayed > max(80, plain + 5)


@settings(max_examples=50)
@given(st.lists(st.integers(0, 60), max_size=120), st.sampled_from(["default", "validation"]))
def test_no_text_is_in_two_sets(numbers, selection):
    plan = PLAN if selection == "default" else PLAN.with_grid(selection)
    texts = [f"{'Word' if index % 2 else 'word,'} {number}" for index, number in enumerate(numbers)]
    spare = usable([Sentence(str(i), text, str(i), 1) for i, text in enumerate(texts)], "en", ["WORD SEVEN"])
    if len(set(numbers) - {7}) < (5 if selection == "default" else 10):
        with pytest.raises(UserError, match="adaptation needs"):
            split_spare(spare, plan)
        return
    validation, training = split_spare(spare, plan)
    used = [7, *(numbers[int(sentence.name)] for sentence in validation + training)]
    assert len(used) == len(set(used))
    assert len(training) >= 5
    assert bool(validation) == (selection == "validation")


def test_the_estimate_grows_with_the_work(corpus):
    with open_corpus(corpus) as source:
        material = corpus_material(source, CHAINS, PLAN, 3)
    one, _ = estimate_seconds(material, PLAN, TWO_CORES["replay"])
    assert estimate_seconds(material, replace(PLAN, seeds=(1, 2)), TWO_CORES["replay"]) == (2 * one, 2 * one)
    least, most = estimate_seconds(material, PLAN.with_grid("test"), TWO_CORES["paper"])
    assert len(PAPER_GRID) == 15
    assert 500 * one < least < most


def adapt(corpus, tiny, out, *options):
    printed = StringIO()
    small = ["--clear", 1, "--degraded", 2, "--test-sentences", 3, "--model", tiny, "--mode", "self"]
    call_command("adapt", corpus, "--steps", "reverse", *small, "--out", out, *options, stdout=printed)
    return printed.getvalue()


def test_adapt_writes_the_degraded_block_as_a_response_table(corpus, tiny, tmp_path):
    adapt(corpus, tiny, tmp_path / "new/table.csv", "--steps", "lowpass", "vocode", "--runs", 2, "--seed", 7)
    columns = read_responses(tmp_path / "new/table.csv").columns
    assert len(columns["item"]) == 2 * 2 * 2 * 3
    assert set(columns["condition"]) == {"reverse:ms=50", "lowpass:hz=3500 vocode:channels=8"}
    expected = {"position": {1, 2}, "run": {"7", "8"}, "kind": {"model"}, "adaptation": {"self"}}
    expected |= {"feedback": {"no"}, "recipe": {"replay"}, "selection": {"default"}}
    assert {name: set(columns[name]) for name in expected} == expected


def test_adapt_can_stop_at_the_estimate(corpus, tiny, tmp_path):
    assert "takes about" in adapt(corpus, tiny, tmp_path / "table.csv", "--grid", "--estimate")
    assert not (tmp_path / "table.csv").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--degraded", 20], "needs 21 different sentences"),
        (["--grid", "--epochs", 3], "--grid chooses"),
        (["--learning-rate", "nan"], "learning rate must be"),
        (["--runs", 0], "number of runs"),
        (["--language", "zh"], "cannot write the language"),
    ],
)
def test_adapt_names_what_is_wrong(corpus, tiny, tmp_path, options, message):
    with pytest.raises(CommandError, match=message):
        adapt(corpus, tiny, tmp_path / "table.csv", *options)


def test_each_mode_has_its_own_default_settings_and_a_given_one_holds_for_both():
    assert Settings().in_mode("self").epochs < Settings().in_mode("supervised").epochs
    assert {Settings(epochs=2).in_mode(mode).epochs for mode in ("self", "supervised")} == {2}
    assert Settings("paper").in_mode("supervised") == Settings("paper", 5, 2e-5)


@pytest.mark.parametrize("letters", [5, 24, 49])
def test_a_varied_sentence_still_fits_its_text_and_leaves_the_original(tiny, letters):
    learner = learner_for(load_recogniser(tiny), "en")
    heard = learner.hear(np.random.default_rng(0).normal(0, 0.1, 16000).astype("f"))
    labels, original = learner.spell(("ab" * 30)[:letters]), heard.features.clone()
    replays = [varied(learner, heard, labels, Random(seed)) for seed in range(20)]
    assert all(learner.fits(replay, labels) for replay in replays)
    assert len({len(replay.features) for replay in replays}) > 3
    assert heard.features.equal(original)
