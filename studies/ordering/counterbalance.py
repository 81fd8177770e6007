"""Give each trial one of k conditions, evenly over listeners, items and positions."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

from studies.ordering.orders import item_orders


def assign_conditions(
    orders: list[list[int]], strata: Sequence[int], k: int, random: Random
) -> list[list[int]]:
    """A condition index for each entry of `orders`. `strata` gives each item's corpus."""
    if k == 1 or not orders:
        return [[0] * len(order) for order in orders]
    if len(orders[0]) < len(strata):
        return _least_heard(orders, len(strata), k, random)
    # Every k listeners, each item meets each condition; each further square starts one condition on.
    labels = _labels(strata, k, random)
    period = math.lcm(len(strata), k)
    return [[(labels[item] + row + row // period) % k for item in order] for row, order in enumerate(orders)]


def cross(
    order: str, items: int, k: int, trials: int, rows: int, random: Random
) -> list[list[tuple[int, int]]]:
    """(item, condition) for each row's trials, where a listener may hear an item in every condition."""
    total = items * k
    if k == 1 or trials == total:
        pairs = random.sample([(item, cell) for item in range(items) for cell in range(k)], total)
        return [[pairs[index] for index in row] for row in item_orders(order, total, rows, random, trials)]
    # The pairs are numbered along diagonals, so that any stretch of them is even over conditions and
    # items. Each row takes the next stretch, and turns it within runs of `turns` pairs, so that
    # `total` rows put every pair once at every position.
    period, turns = math.lcm(items, k), math.gcd(trials, total)
    turns_period = math.lcm(total // turns, turns)
    crossed = []
    for row, offsets in enumerate(_offsets(order, trials, total, rows, random)):
        turn = row + row // turns_period
        stretch = [(row * trials + at - at % turns + (at + turn) % turns) % total for at in offsets]
        crossed.append([((pair + pair // period) % items, pair % k) for pair in stretch])
    return crossed


def _offsets(order: str, trials: int, total: int, rows: int, random: Random) -> list[list[int]]:
    """Each row's order within its stretch."""
    if order == "random":
        return item_orders(order, trials, rows, random)
    if order == "cyclic":
        return [random.sample(range(trials), trials)] * rows
    (first,) = item_orders(order, trials, 1, random)
    return [first[::-1] if row // total % 2 else first for row in range(rows)]


def _labels(strata: Sequence[int], k: int, random: Random) -> list[int]:
    """Even within each stratum, and such that label + index is even too, which balances positions."""
    n = len(strata)
    labels = [0] * n
    for dealt, item in enumerate(sorted(random.sample(range(n), n), key=strata.__getitem__)):
        labels[item] = dealt % k
    counts = Counter(dict.fromkeys(range(k), 0))
    counts.update((label + item) % k for item, label in enumerate(labels))

    def swap(a: int, b: int) -> int:
        counts.subtract([(labels[a] + a) % k, (labels[b] + b) % k])
        labels[a], labels[b] = labels[b], labels[a]
        counts.update([(labels[a] + a) % k, (labels[b] + b) % k])
        return sum(count * count for count in counts.values())

    unevenness = swap(0, 0)
    for _ in range(20_000):
        if max(counts.values()) - min(counts.values()) <= 1:
            break
        a, b = random.randrange(n), random.randrange(n)
        if a != b and strata[a] == strata[b]:
            after = swap(a, b)
            # Some worse swaps are kept, to climb out of local optima.
            unevenness = after if after <= unevenness or random.random() < 0.002 else swap(a, b)
    return labels


def _least_heard(orders: list[list[int]], items: int, k: int, random: Random) -> list[list[int]]:
    """For part of a list no formula balances, so each row takes the pairs heard least so far."""
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    trials = len(orders[0])
    by_item, by_position = np.zeros((items, k)), np.zeros((trials, k))
    jitter = np.random.default_rng(random.getrandbits(32))
    rows = []
    for row, order in enumerate(orders):
        offered = (np.arange(trials) + row * trials) % k
        cost = by_item[order] * trials + by_position + jitter.random((trials, k)) / trials
        chosen = offered[linear_sum_assignment(cost[:, offered])[1]]
        by_item[order, chosen] += 1
        by_position[np.arange(trials), chosen] += 1
        rows.append(chosen.tolist())
    return rows
