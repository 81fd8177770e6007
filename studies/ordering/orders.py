import math
from collections.abc import Sequence
from random import Random

ORDERS = {
    "cyclic": "Cyclic shifts: every sentence once at every position",
    "williams": "Williams: also balances which sentence follows which",
    "random": "Seeded random",
}


def rows_in_square(order: str, items: int) -> int:
    """How many listeners complete one round of the design."""
    if order == "random":
        return 1
    return 2 * items if order == "williams" and items % 2 and items > 1 else items


def item_orders(
    order: str, items: int, rows: int, random: Random, used: int | None = None
) -> list[list[int]]:
    """For each row, the first `used` of the item indices, in the order heard."""
    used = items if used is None else used
    if order == "random":
        return [random.sample(range(items), used) for _ in range(rows)]
    first = list(range(items))
    if order == "williams":
        first = [(p + 1) // 2 if p % 2 else -(p // 2) % items for p in range(items)]
    # Listeners who hear part of the list leap along it, so that a few of them cover it all.
    stride = next(step for step in range(used, 2 * items + 2) if math.gcd(step, items) == 1)
    mirrored = rows_in_square(order, items) == 2 * items
    starts = first[:used], first[::-1][:used]
    return [
        [(index + row * stride) % items for index in starts[mirrored and row // items % 2]]
        for row in range(rows)
    ]


def arrival_order(group_sizes: Sequence[int], random: Random) -> list[tuple[int, int]]:
    """(group, row) pairs in permuted blocks, so that groups fill evenly whenever recruiting stops."""
    groups = len(group_sizes)
    due = []
    for row in range(max(group_sizes, default=0)):
        for turn, group in enumerate(random.sample(range(groups), groups)):
            if row < group_sizes[group]:
                due.append(((row + turn / groups) / group_sizes[group], group, row))
    return [(group, row) for _, group, row in sorted(due)]
