"""Least squares of z = A − B·exp(−i/τ). Given τ the fit is linear, so τ is searched and needs no guess."""

import math
from typing import NamedTuple

import numpy as np

from analysis.stats.arrays import Floats, negligible

TAU_LIMITS = (0.05, 500.0)
TAUS = np.geomspace(*TAU_LIMITS, 400)


class Exponential(NamedTuple):
    """Held as A − drop·exp(−(i − start)/τ), because B overflows when a fast curve starts late."""

    A: float
    drop: float
    tau: float
    start: float

    @property
    def B(self) -> float:
        if not self.drop:
            return 0.0
        return self.drop * math.exp(self.start / self.tau) if self.start / self.tau < 600 else math.nan

    def at(self, positions: Floats) -> Floats:
        if not self.drop:
            return np.full(np.shape(positions), self.A)
        return self.A - self.drop * np.exp((self.start - positions) / self.tau)


def fit_many(positions: Floats, series: Floats, taus: Floats = TAUS) -> tuple[Floats, Floats, Floats]:
    """A, drop and τ for each row of `series`, with τ the best of `taus`."""
    shapes = np.exp((positions[0] - positions) / taus[:, None])
    centred = shapes - shapes.mean(axis=1, keepdims=True)
    norms = np.linalg.norm(centred, axis=1)
    directions, deviations = centred / norms[:, None], series - series.mean(axis=1, keepdims=True)
    # In batches that stay in the processor's cache.
    batches = np.array_split(deviations, len(series) // 64 + 1)
    best = np.concatenate([np.abs(batch @ directions.T).argmax(axis=1) for batch in batches])
    drop = -(deviations * directions[best]).sum(axis=1) / norms[best]
    return series.mean(axis=1) + drop * shapes.mean(axis=1)[best], drop, taus[best]


def fit_exponential(positions: Floats, means: Floats) -> Exponential:
    """`positions` ascend. A series that is exactly flat has no τ (NaN)."""
    if negligible(float(np.ptp(means)), means):
        return Exponential(float(means.mean()), 0.0, math.nan, float(positions[0]))
    taus = TAUS
    for _ in range(3):
        level, drop, tau = (float(part[0]) for part in fit_many(positions, means[None], taus))
        step = taus[1] / taus[0]
        taus = np.geomspace(max(tau / step, TAU_LIMITS[0]), min(tau * step, TAU_LIMITS[1]), 101)
    return Exponential(level, drop, tau, float(positions[0]))
