"""One model's passage through the clear and the degraded sentences."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from random import Random
from typing import Any

from inference.adaptation.learners import Heard, Learner
from inference.adaptation.listener import Listener, new_listener
from inference.adaptation.material import Material, Sentence
from inference.adaptation.outcome import Outcome
from inference.adaptation.plan import RECIPES, Plan, Settings
from inference.adaptation.store import Store, key_of
from inference.adaptation.teacher import own_target

# Raise it with any change that alters results, so that saved runs are not reused.
METHOD_VERSION = 1
CHECKPOINT_SECONDS = 30


@dataclass(frozen=True)
class Bench:
    """What all sittings of an experiment share."""

    learner: Learner
    material: Material
    plan: Plan
    store: Store
    hear: Callable[[Sentence, str | None], Heard]


class Sitting:
    def __init__(self, bench: Bench, condition: str, mode: str, seed: int, settings: Settings) -> None:
        self.bench, self.condition, self.mode, self.seed = bench, condition, mode, seed
        self.settings = settings.in_mode(mode)
        self.learner, recogniser = bench.learner, bench.learner.recogniser
        self.order = Random(seed).sample(bench.material.training, len(bench.material.training))
        self.names = {"model": recogniser.name, "condition": condition}
        device = recogniser.model.device.type
        self.blank = {"revision": recogniser.revision, "mode": mode, "seed": seed, "device": device}
        self.blank |= asdict(self.settings)
        method = (METHOD_VERSION, RECIPES[settings.recipe], self.blank, bench.material.language)
        self.clear_key = key_of(method, self.order, bench.plan.clear, bench.material.fingerprints[None])

    def run(
        self, tested: Sequence[Sentence], positions: Sequence[int], tick: Callable[[int], None]
    ) -> Outcome:
        """`tick` is told how many sentences are behind it, often, and may raise to cancel."""
        plan, store = self.bench.plan, self.bench.store
        audio = self.bench.material.fingerprints[self.condition]
        key = key_of(self.clear_key, audio, plan.degraded, tested, positions)
        record = store.result(key)
        if record is None:
            with new_listener(self.learner, self.settings, self.mode, self.seed) as listener:
                record = self._restore(listener, key) or self._clear_phase(listener, tick) | {"targets": []}

                def test(position: int) -> None:
                    if position in positions:
                        texts = self.learner.transcribe([self.bench.hear(s, self.condition) for s in tested])
                        record["transcripts"][str(position)] = {
                            s.name: t for s, t in zip(tested, texts, strict=True)
                        }

                # A listener answers before the feedback, so nothing would show the last update.
                lessons = self._degraded_sentences()[: max(positions) - 1]
                self._phase(
                    listener, key, record, self.condition, lessons, test, lambda n: tick(plan.clear + n)
                )
                test(max(positions))
            del record["targets"]
            store.finish(key, record)
        return Outcome(**self.names, **self.blank, **record)

    def _clear_phase(self, listener: Listener, tick: Callable[[int], None]) -> dict[str, Any]:
        """The same in every condition, so it is done once."""
        empty: dict[str, Any] = {"trained_on": [], "skipped": [], "transcripts": {}, "targets": []}
        record = self._restore(listener, self.clear_key) or empty
        sentences = self.order[: self.bench.plan.clear]
        if len(record["targets"]) < len(sentences):
            self._phase(listener, self.clear_key, record, None, sentences, lambda position: None, tick)
            self._save(listener, self.clear_key, record)
        return record

    def _degraded_sentences(self) -> list[Sentence]:
        """Those whose text fits their frames come first. Both modes get the same, to stay comparable."""
        wanted = self.bench.plan.degraded
        fitting: list[Sentence] = []
        others: list[Sentence] = []
        for sentence in self.order[self.bench.plan.clear :]:
            if len(fitting) < wanted:
                heard = self.bench.hear(sentence, self.condition)
                fits = self.learner.fits(heard, self.learner.spell(sentence.text))
                (fitting if fits else others).append(sentence)
        return (fitting + others)[:wanted]

    def _phase(
        self,
        listener: Listener,
        key: str,
        record: dict[str, Any],
        condition: str | None,
        sentences: Sequence[Sentence],
        before_update: Callable[[int], None],
        tick: Callable[[int], None],
    ) -> None:
        phase, targets, saved_at = (
            "clear" if condition is None else "degraded",
            record["targets"],
            time.monotonic(),
        )
        heard = [self.bench.hear(sentence, condition) for sentence in sentences]
        for index in range(len(targets), len(sentences)):
            tick(index)
            before_update(index + 1)
            target, problem = self._target(listener, sentences[index], heard[index])
            targets.append(None if problem else target)
            if not problem:
                lessons = [
                    (one, labels) for one, labels in zip(heard, targets, strict=False) if labels is not None
                ]
                if not listener.learn(
                    lessons, f"{self.seed} {phase} {index}", lambda: tick(len(targets) - 1)
                ):
                    problem = "the gradient was not finite"
            record["trained_on"].append(sentences[index].name)
            if problem:
                place = {"phase": phase, "position": index + 1, "sentence": sentences[index].name}
                record["skipped"].append(place | {"reason": problem})
            if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                self._save(listener, key, record)
                saved_at = time.monotonic()

    def _target(self, listener: Listener, sentence: Sentence, heard: Heard) -> tuple[list[int], str]:
        """The labels to learn, and the reason if they cannot be."""
        if self.mode == "self":
            labels = own_target(self.learner, heard, listener.recipe)
            problem = "the model heard nothing" if listener.recipe.reconsiders and not labels else ""
        else:
            labels = self.learner.spell(sentence.text)
            problem = "" if labels else "the model cannot write the text"
        return labels, problem if self.learner.fits(heard, labels) else "the text is too long for the audio"

    def _save(self, listener: Listener, key: str, record: dict[str, Any]) -> None:
        self.bench.store.save(key, {"listener": listener.state(), "record": record})

    def _restore(self, listener: Listener, key: str) -> dict[str, Any] | None:
        checkpoint = self.bench.store.checkpoint(key)
        if checkpoint is None:
            return None
        listener.load(checkpoint["listener"])
        return dict(checkpoint["record"])
