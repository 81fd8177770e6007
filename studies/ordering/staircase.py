"""An adaptive track over a fixed ladder of levels, numbered from the easiest."""

from collections.abc import Sequence

# Shares of the ladder's length.
FIRST_STEP, LARGEST_STEP = 0.2, 0.25
SHRINK, MOST_SHRINKS = 1.41, 4


def next_level(shares: Sequence[float], levels: int, target: float) -> int:
    """The level to play after sentences with these shares of their words right.

    Each step is proportional to how far the share was from the target, and shrinks at each reversal,
    so the track settles where the listener's mean share is the target.
    """
    top = levels - 1
    place, reversals, last_error = 0.0, 0, 0.0
    for share in shares:
        error = share - target
        reversals += error * last_error < 0
        last_error = error or last_error
        step = FIRST_STEP * error / (1 - target) / SHRINK ** min(reversals, MOST_SHRINKS)
        place = min(max(place + top * max(step, -LARGEST_STEP), 0), top)
    return round(place)


def approach(trials: int) -> int:
    """How many of the first trials only lead to the threshold, and are left out of it."""
    return trials // 3
