import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Codes = NDArray[np.intp]


def codes(labels: ArrayLike) -> Codes:
    """Labels as 0, 1, 2 and so on, without gaps."""
    labels = np.asarray(labels)
    if labels.dtype.kind == "i" and len(labels) and 0 <= labels.min() <= labels.max() < 32 * len(labels):
        return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]  # no sorting, which would dominate the tests
    return np.unique(labels, return_inverse=True)[1]


def pair_codes(first: Codes, second: Codes) -> Codes:
    return codes(first * (second.max() + 1) + second)


def sums_by(groups: Codes, values: Floats, size: int = 0) -> Floats:
    return np.asarray(np.bincount(groups, values, size), dtype=float)


def means_by(groups: Codes, values: Floats) -> Floats:
    return sums_by(groups, values) / np.bincount(groups)


def centred_within(groups: Codes, values: Floats) -> Floats:
    return values - means_by(groups, values)[groups]


def rounding_error(values: ArrayLike) -> float:
    return 1e-9 * max(1.0, float(np.abs(values).max()))


def negligible(spread: float, values: ArrayLike) -> bool:
    return bool(spread <= rounding_error(values))
