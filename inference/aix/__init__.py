"""AIx Speed (Kawamura and Rekimoto 2023): a speed for every 20 ms of speech.

Importing this package loads no model library.
"""

from collections.abc import Iterable
from pathlib import Path

from inference.audio.clip import Samples
from inference.audio.wsola import TimeMap

RATE = 16000
SLOWEST, FASTEST = 1.0, 4.0
CLARITY = 0.5
SHIPPED_ADJUSTER = Path(__file__).with_name("english.safetensors")


def plan(
    speech: Iterable[Samples],
    speed: float | None = None,
    *,
    adjuster: Path | None = None,
    clarity: float = CLARITY,
) -> TimeMap:
    """The time map for consecutive blocks of mono speech at `RATE`, of any size and number.

    With a speed, one time budget spans all of them. Without, the model picks the speed, and
    `clarity` runs from 0 (fastest) to 1 (clearest).
    """
    from inference.aix.planner import load_planner

    return load_planner(adjuster or SHIPPED_ADJUSTER).plan(speech, speed, clarity)
