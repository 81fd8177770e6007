"""The paper's objective, 0.1^speed + λ·CTC, which picks the speed when none is given."""

from dataclasses import dataclass

import numpy as np

# λ at clarity 0 and at clarity 1, for a CTC loss in nats per letter. Between, it is geometric.
LIGHTEST, HEAVIEST = 0.03, 20.0
SPEEDS = np.linspace(1.1, 3.0, 20)


def loss_weight(clarity: float) -> float:
    return LIGHTEST * (HEAVIEST / LIGHTEST) ** clarity


@dataclass(frozen=True)
class Tradeoff:
    """Measured in training: the bias for each of `SPEEDS`, and the CTC loss at a few speeds."""

    biases: list[float]
    speeds: list[float]
    losses: list[float]

    def __post_init__(self) -> None:
        if not (np.isfinite(self.bias(0.5)) and min(self.losses) > 0):
            raise ValueError("not a curve")

    def speed(self, clarity: float) -> float:
        """The training corpus's speed where the objective is least. The loss grows exponentially."""
        growth, level = np.polyfit(self.speeds, np.log(self.losses), 1)
        speeds = np.linspace(SPEEDS[0], SPEEDS[-1], 1000)
        return float(speeds[np.argmin(0.1**speeds + loss_weight(clarity) * np.exp(level + growth * speeds))])

    def bias(self, clarity: float) -> float:
        """One bias for everyone, so that a slow speaker gets more speed than a fast one."""
        return float(np.interp(self.speed(clarity), SPEEDS, self.biases))
