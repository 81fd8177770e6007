from __future__ import annotations

import hashlib
import json
import math
from dataclasses import dataclass, replace

import numpy as np

from inference.audio import Audio
from inference.audio.wsola import TimeMap
from inference.steps.base import Assets, Context, Step, Values, file_digest, local_assets


@dataclass(frozen=True)
class Call:
    """A step with a checked value for each of its parameters."""

    step: Step
    values: Values

    def __str__(self) -> str:
        """Always shows the first parameter, and the others where they differ from the default."""
        shown = [
            f"{param.name}={spell(self.values[param.name])}"
            for index, param in enumerate(self.step.params)
            if self.values.get(param.name) not in (None, "")
            and (index == 0 or self.values[param.name] != param.default)
        ]
        return f"{self.step.name}:{','.join(shown)}" if shown else self.step.name

    def identity(self, assets: Assets) -> list[object]:
        """Everything that decides the output. A file counts by its content, not its name."""
        values = {}
        for param in self.step.params:
            value = self.values.get(param.name)
            is_file = param.asset and value
            values[param.name] = file_digest(assets(param.asset, str(value))) if is_file else spell(value)
        return [self.step.name, self.step.version, values, self.step.weights(self.values)]


@dataclass(frozen=True)
class Chain:
    calls: tuple[Call, ...] = ()

    def __str__(self) -> str:
        return " ".join(map(str, self.calls))

    @property
    def speed(self) -> float | None:
        """Input duration over output duration, or None if a model picks it."""
        speeds = [call.step.speed(call.values) for call in self.calls]
        known = [speed for speed in speeds if speed is not None]
        return float(math.prod(known)) if len(known) == len(speeds) else None

    def apply(self, audio: Audio, seed: int, assets: Assets = local_assets) -> Audio:
        for position, call in enumerate(self.calls):
            context = Context(np.random.default_rng([position, seed % 2**256]), assets)
            result = call.step.apply(replace(audio, time_map=None), call.values, context)
            if call.step.keeps_rms:
                result = result.at_rms(audio.rms)
            audio = replace(result, time_map=compose(audio.time_map, result.time_map))
        return audio

    def fingerprint(self, assets: Assets = local_assets) -> str:
        identities = [call.identity(assets) for call in self.calls]
        return hashlib.sha256(json.dumps(identities, sort_keys=True).encode()).hexdigest()

    def describe(self) -> str:
        sentences = [call.step.describe(call.values) for call in self.calls]
        return " ".join(sentences) or "The recordings were not processed."


def spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    text = str(value)
    return f'"{text}"' if any(char.isspace() or char in ",=:" for char in text) else text


def compose(first: TimeMap | None, second: TimeMap | None) -> TimeMap | None:
    """The time map of one change of timing followed by another."""
    if first is None or second is None:
        return second if first is None else first
    between = np.union1d(first[:, 1], second[:, 0])
    source = np.interp(between, first[:, 1], first[:, 0])
    return np.column_stack([source, np.interp(between, second[:, 0], second[:, 1])])
