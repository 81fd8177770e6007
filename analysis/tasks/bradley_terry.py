"""One scale for several systems, from their preferences in pairs."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from analysis.stats.arrays import Floats, codes, sums_by

REPLICATES = 1000
# Added to each side of every pair that met, so that a system that never loses has a finite strength.
PRIOR_WINS = 0.5


def strengths(wins: Floats) -> Floats:
    """Log-odds that sum to 0, by Newton's method. wins[..., a, b] is how often a beat b."""
    games, eye = wins + wins.swapaxes(-1, -2), np.eye(wins.shape[-1])
    scale = np.zeros(wins.shape[:-1])
    for _ in range(100):
        chance = expit(scale[..., :, None] - scale[..., None, :])
        weight = games * chance * (1 - chance)
        # Adding 1 throughout fixes the sum, which the data leave free.
        information = eye * weight.sum(-1, keepdims=True) - weight + 1
        step = np.linalg.solve(information, (wins - games * chance).sum(-1, keepdims=True))[..., 0]
        scale += step / np.maximum(np.abs(step).max(-1, keepdims=True), 1)
        if np.abs(step).max() < 1e-9:
            break
    return scale


def preference_scale(trials: pd.DataFrame, seed: int) -> pd.DataFrame:
    """From scored trials with a column `system`. Empty unless the pairs link three or more systems."""
    (first, second), names = _coded(trials)
    size, share = len(names), trials["rating"].to_numpy() / 100

    def wins(weights: Floats) -> Floats:
        won: np.ndarray = np.bincount(first * size + second, weights * share, size**2)
        return (won + np.bincount(second * size + first, weights * (1 - share), size**2)).reshape(size, size)

    observed = wins(np.ones(len(trials)))
    prior = PRIOR_WINS * (observed + observed.T > 0)
    if size < 3 or connected_components(prior)[0] > 1:
        return pd.DataFrame()
    random = np.random.default_rng(seed)
    # Ordered by their data, so that neither listeners' names nor the order of rows changes the draw.
    items = trials.groupby(["item", "item_code"]).ngroup().to_numpy()
    listeners = codes(trials["unit"].to_numpy())
    traits = sums_by(listeners, np.sin(1 + items * size**2 + first * size + second) * (1 + share))
    factors = np.argsort(np.argsort(traits.round(9)))[listeners], items

    def resampled(factor: np.ndarray) -> np.ndarray:
        levels = factor.max() + 1
        return random.multinomial(levels, np.full(levels, 1 / levels))[factor]

    low = high = np.full(size, np.nan)
    if factors[0].max() > 0:
        draws = np.array([wins(resampled(factors[0]) * resampled(factors[1])) for _ in range(REPLICATES)])
        low, high = np.quantile(strengths(draws + prior), [0.025, 0.975], axis=0)
    table = {"system": names, "strength": strengths(observed + prior), "ci_low": low, "ci_high": high}
    table["n"] = (observed + observed.T).sum(1).round().astype(int)
    return pd.DataFrame(table).sort_values("strength", ascending=False, ignore_index=True)


def _coded(trials: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    names, index = np.unique(trials[["system", "versus"]].to_numpy(str).T.ravel(), return_inverse=True)
    return index.reshape(2, -1), names
