"""Correlations with intervals, and how well listeners agree with each other."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.special import ndtri, stdtr, stdtrit

from analysis.stats.arrays import (
    Codes,
    Floats,
    centred_within,
    codes,
    means_by,
    negligible,
    rounding_error,
    sums_by,
)
from analysis.stats.student import ALPHA

SPLITS = 100


class Correlation(NamedTuple):
    r: float = math.nan
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


def pearson(x: Floats, y: Floats, centred_groups: int = 1, clusters: Codes | None = None) -> Correlation:
    """With Fisher's interval, for values centred within `centred_groups` groups.

    Points that share a cluster (one item in several conditions) are not independent; then the interval
    and p come from a jackknife over clusters, where that is the wider.
    """
    return _correlate(x, y, centred_groups, clusters, ranked=False)


def spearman(x: Floats, y: Floats, centred_groups: int = 1, clusters: Codes | None = None) -> Correlation:
    """With the interval of Bonett and Wright (2000)."""
    x, y = (pd.Series(values.round(9)).rank().to_numpy(np.float64) for values in (x, y))
    return _correlate(x, y, centred_groups, clusters, ranked=True)


def _correlate(x: Floats, y: Floats, groups: int, clusters: Codes | None, ranked: bool) -> Correlation:
    df = len(x) - groups - 1
    if df < 1 or negligible(float(x.std()), x) or negligible(float(y.std()), y):
        return Correlation()
    r = float(np.corrcoef(x, y)[0, 1])
    if abs(r) > 1 - 1e-12:
        # A perfect order of a few points happens by chance, and Fisher's z has no interval for it.
        return Correlation(round(r), p=2 / math.factorial(min(df + 2, 100)) if ranked else 0.0)
    p = float(2 * stdtr(df, -abs(r) * math.sqrt(df / (1 - r * r))))
    if df < 2:
        return Correlation(r, p=p)
    z = math.atanh(r)
    half = float(ndtri(1 - ALPHA / 2)) * math.sqrt((1 + ranked * r * r / 2) / (df - 1))
    if clusters is not None and (count := len(np.unique(clusters))) < len(x):
        if count < 4:
            return Correlation(r)
        se = _jackknife_se(x, y, codes(clusters))
        if (clustered := float(stdtrit(count - 1, 1 - ALPHA / 2)) * se) > half:
            half, p = clustered, max(p, float(2 * stdtr(count - 1, -abs(z) / se)))
    return Correlation(r, math.tanh(z - half), math.tanh(z + half), p)


def _jackknife_se(x: Floats, y: Floats, clusters: Codes) -> float:
    terms = np.ones_like(x), x, y, x * x, y * y, x * y
    n, sx, sy, sxx, syy, sxy = (term.sum() - sums_by(clusters, term) for term in terms)
    r = (n * sxy - sx * sy) / np.sqrt(np.maximum((n * sxx - sx**2) * (n * syy - sy**2), 1e-300))
    return math.sqrt((len(r) - 1) * np.arctanh(r.clip(-1 + 1e-12, 1 - 1e-12)).var())


def split_half(values: Floats, listeners: Codes, units: Codes, within: Codes | None = None) -> float:
    """The reliability of the units' means: the mean r of random halves of the listeners, stepped up by
    Spearman-Brown. `within` gives each unit's group, to centre on first."""
    listeners = codes(listeners)
    size = int(listeners.max()) + 1
    sums, counts = (coo_array((v, (units, listeners))).tocsr() for v in (values, np.ones(len(values))))
    # Ordered by their data, so that neither names nor the order of rows changes the halves.
    traits = values, values**2, means_by(units, values)[units]
    order = np.lexsort([sums_by(listeners, trait).round(6) for trait in traits])
    rng = np.random.default_rng(0)
    halves = np.zeros((size, SPLITS))
    for half in halves.T:
        half[order[rng.permutation(size)[: size // 2]]] = 1
    # From here, a row is a unit and a column a split.
    sides = [(sums @ side, counts @ side) for side in (halves, 1 - halves)]
    both = (sides[0][1] > 0) & (sides[1][1] > 0)
    groups = np.zeros(len(both), dtype=np.intp) if within is None else within
    members = coo_array((np.ones(len(groups)), (groups, np.arange(len(groups))))).tocsr()
    means = (both * total / np.maximum(n, 1) for total, n in sides)
    a, b = (both * (side - (members @ side / np.maximum(members @ both, 1))[groups]) for side in means)
    shared, squares = both.sum(axis=0), np.array([(a * a).sum(axis=0), (b * b).sum(axis=0)])
    usable = (shared >= 3) & (squares.min(axis=0) > shared * rounding_error(values) ** 2)
    if usable.sum() < SPLITS / 2:
        return math.nan
    r = max(float(((a * b).sum(axis=0)[usable] / np.sqrt(squares.prod(axis=0)[usable])).mean()), 0.0)
    return 2 * r / (1 + r)


def krippendorff_alpha(values: Floats, units: Codes) -> float:
    """Agreement of single scores on an interval scale: 1 is perfect, and 0 is chance."""
    pairable = np.bincount(units)[units] > 1
    values, units = values[pairable], codes(units[pairable])
    if not len(values) or units.max() == 0 or negligible(float(values.std()), values):
        return math.nan
    sizes = np.bincount(units)[units]
    observed = (centred_within(units, values) ** 2 * sizes / (sizes - 1)).mean()
    return float(1 - observed / values.var(ddof=1))
