"""Time the twelve default runs against a plain transformers loop with the same updates and tests.

    python benchmarks/adaptation_speed.py CORPUS [--sample]

--sample times one test and a few updates on each side, and multiplies them by their number in the
twelve runs. It takes minutes where the whole comparison takes over an hour. Run it on an idle machine.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from adaptation import CONDITIONS
from transformers import AutoModelForCTC, AutoProcessor

from inference.adaptation import MODES, RECIPES, Material, Plan, Sentence, packing
from inference.adaptation.experiment import Experiment
from inference.adaptation.from_corpus import corpus_material
from inference.adaptation.learners import Heard, WaveformCtcLearner, learner_for
from inference.adaptation.listener import new_listener
from inference.adaptation.plasticity import Plastic, low_rank
from inference.adaptation.teacher import own_target
from inference.corpora import open_corpus
from inference.recognisers import default_recogniser, load_recogniser
from inference.recognisers.ctc import CtcRecogniser
from inference.steps import parse_chain

MODEL, RECIPE, PLAN = default_recogniser("en"), RECIPES["replay"], Plan(CONDITIONS)
SAMPLED_UPDATES = 2
spent: Counter[str] = Counter()


@contextmanager
def timed(name: str, times: float = 1) -> Iterator[None]:
    started = time.perf_counter()
    yield
    spent[name] += times * (time.perf_counter() - started)


class Unpacked(WaveformCtcLearner):
    @torch.no_grad()
    def logits(self, sentences: Sequence[Heard]) -> list[torch.Tensor]:
        return [self._logits(heard.features) for heard in sentences]


class PlainLoop:
    """The whole model on one waveform at a time. It borrows only the adapters and the choice of replay.

    It leaves out the variation of supervised sentences, which can only flatter it.
    """

    def __init__(self) -> None:
        self.processor = AutoProcessor.from_pretrained(MODEL)
        self.model = AutoModelForCTC.from_pretrained(MODEL, apply_spec_augment=False).requires_grad_(False)
        self.model.freeze_feature_encoder()
        parts = self.model, self.processor.feature_extractor, self.processor.tokenizer
        self.teacher = Unpacked(CtcRecogniser(MODEL, "", *parts), "en")

    @contextmanager
    def fresh(self, mode: str) -> Iterator[None]:
        with low_rank(self.model.wav2vec2.encoder.layers, RECIPE.rank) as plastic:
            self.plastic: Plastic = plastic
            self.optimiser = torch.optim.Adam(plastic.trained, RECIPE.learning_rate[mode])
            yield

    def inputs(self, clip: np.ndarray) -> torch.Tensor:
        return self.processor(clip, sampling_rate=16000, return_tensors="pt").input_values

    @torch.no_grad()
    def test(self, clips: list[np.ndarray]) -> list[str]:
        return [self.processor.decode(self.model(self.inputs(clip)).logits[0].argmax(-1)) for clip in clips]

    def update(self, lessons: list, clip: np.ndarray, text: str, mode: str) -> None:
        own = mode == "self"
        labels = (
            own_target(self.teacher, self.teacher.hear(clip), RECIPE) if own else self.teacher.spell(text)
        )
        lessons.append((clip, torch.tensor([labels])))
        self.model.train()
        for epoch in range(RECIPE.epochs[mode]):
            clip, target = Random(len(lessons) + epoch).choice(lessons) if epoch else lessons[-1]
            loss = self.model(self.inputs(clip), labels=target).loss
            if loss.isfinite():
                loss.backward()
                torch.nn.utils.clip_grad_norm_(self.plastic.trained, RECIPE.max_gradient_norm)
                self.optimiser.step()
                self.optimiser.zero_grad()
        self.model.eval()
        self.plastic.consolidate(RECIPE.averaging)


def clips(material: Material, sentences: Sequence[Sentence], condition: str | None) -> list[np.ndarray]:
    return [material.audio(sentence, condition).mono(16000) for sentence in sentences]


def whole(material: Material) -> None:
    plain, by_name = PlainLoop(), {sentence.name: sentence for sentence in material.training}
    with TemporaryDirectory() as folder, timed("Listenlab"):
        outcomes = list(Experiment(load_recogniser(MODEL), material, PLAN, Path(folder)).run())
    for outcome in outcomes:
        sentences = [by_name[name] for name in outcome.trained_on]
        with timed("Plain loop"), plain.fresh(outcome.mode):
            tested = clips(material, material.test, outcome.condition)
            for condition, part in (
                (None, sentences[: PLAN.clear]),
                (outcome.condition, sentences[PLAN.clear :]),
            ):
                lessons: list = []
                for sentence, clip in zip(part, clips(material, part, condition), strict=True):
                    if condition:
                        plain.test(tested)
                    plain.update(lessons, clip, sentence.text, outcome.mode)
            plain.test(tested)


def sampled(material: Material) -> None:
    """One condition of full length stands for four, and one sped up for two."""
    plain, learner = PlainLoop(), learner_for(load_recogniser(MODEL), "en")
    sentences = material.training[len(material.training) // 2 :][:SAMPLED_UPDATES]
    updates = PLAN.degraded - 1
    # How many such updates each mode makes: ours, then the plain loop's, which repeats the clear phase.
    cases = [(None, 0, PLAN.clear, 6 * PLAN.clear)]
    cases += [(name, n, n * updates, n * updates) for name, n in ((CONDITIONS[4], 4), (CONDITIONS[2], 2))]
    for condition, conditions, ours, theirs in cases:
        for mode in MODES:
            with plain.fresh(mode), new_listener(learner, PLAN.candidates[0], mode, 0) as listener:
                for sentence, clip in zip(sentences, clips(material, sentences, condition), strict=True):
                    with timed("Listenlab", ours / SAMPLED_UPDATES):
                        heard = learner.hear(clip)
                        own = mode == "self"
                        labels = own_target(learner, heard, RECIPE) if own else learner.spell(sentence.text)
                        listener.learn([(heard, labels)], "", lambda: None)
                    with timed("Plain loop", theirs / SAMPLED_UPDATES):
                        plain.update([], clip, sentence.text, mode)
                if condition and mode == "supervised":
                    tested = clips(material, material.test, condition)
                    with timed("Listenlab", conditions):
                        kept = [learner.hear(clip) for clip in tested]
                        for one in kept:
                            one.stem = packing.stem(learner.encoder, one.features)
                    tests = conditions * len(MODES) * PLAN.degraded
                    with timed("Listenlab", tests):
                        learner.transcribe(kept)
                    with timed("Plain loop", tests):
                        plain.test(tested)
        print(condition or "clear", {name: round(seconds) for name, seconds in spent.items()}, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", action="store_true")
    options = parser.parse_args()
    with open_corpus(options.corpus) as corpus:
        material = corpus_material(corpus, {name: parse_chain(name) for name in CONDITIONS}, PLAN)
        (sampled if options.sample else whole)(material)
    for name, seconds in spent.items():
        print(f"{name}: {seconds:.0f} s")
    print(f"Ratio: {spent['Listenlab'] / spent['Plain loop']:.2f}")


if __name__ == "__main__":
    main()
