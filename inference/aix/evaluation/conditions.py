"""The ways of speeding up that are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inference import aix
from inference.aix.evaluation import silence
from inference.audio import Audio, wsola
from inference.params import clean_params
from inference.steps import STEPS, Call, Chain

ORIGINAL, CONSTANT, SILENCE, AIX = "original", "constant", "silence", "aix"
BASELINES = (CONSTANT, SILENCE)
TITLES = {
    ORIGINAL: "Unprocessed",
    CONSTANT: "Constant speed",
    SILENCE: "Silence shortened",
    AIX: "AIx Speed",
}


@dataclass(frozen=True)
class Condition:
    """With no speed, AIx Speed picks one for each recording, and the baselines match it."""

    method: str
    speed: float | None

    @property
    def target(self) -> str:
        return "auto" if self.speed is None else f"{self.speed:g}"


UNPROCESSED = Condition(ORIGINAL, 1.0)


def conditions(methods: Sequence[str], speeds: Sequence[float | None]) -> list[Condition]:
    ordered = sorted(set(speeds), key=lambda speed: speed or float("inf"))
    chosen = [method for method in TITLES if method in methods]
    return [UNPROCESSED, *(Condition(method, speed) for speed in ordered for method in chosen)]


@dataclass(frozen=True)
class Processor:
    """Makes each condition's audio with the very steps that studies use."""

    adjuster: Path | None = None
    clarity: float | None = None

    def apply(self, condition: Condition, audio: Audio) -> Audio:
        if condition.method == SILENCE:
            assert condition.speed is not None
            return wsola.render(audio, silence.silence_map(audio, condition.speed)).at_rms(audio.rms)
        return self._chain(condition).apply(audio, seed=0)

    def identity(self, condition: Condition) -> list[object]:
        """Everything that decides the audio."""
        settings = [silence.BELOW_SPEECH_DB, silence.MARGIN_FRAMES, silence.PAUSE_KEPT]
        own = settings if condition.method == SILENCE else []
        return [condition.method, self._chain(condition).fingerprint(), own]

    def _chain(self, condition: Condition) -> Chain:
        if condition.method == ORIGINAL:
            return Chain()
        values: dict[str, object] = {"rate": condition.speed}
        if condition.method == AIX:
            values["adjuster"] = self.adjuster
            values["clarity"] = aix.CLARITY if condition.speed else self.clarity
        step = STEPS["aix" if condition.method == AIX else "speed"]
        return Chain((Call(step, clean_params(step.params, values)),))
