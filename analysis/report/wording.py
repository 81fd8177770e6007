"""Numbers and listeners, as a paper would write them. A missing number is a dash, never "nan"."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from analysis.outcomes.cells import Key
from analysis.outcomes.measures import Measure

MISSING = "–"
_ADAPTATION = {"self": "self-supervised", "supervised": "supervised", "none": "unadapted"}


def known(value: Any) -> bool:
    return value is not None and math.isfinite(value)


def number(value: Any, digits: int = 1, signed: bool = False) -> str:
    if not known(value):
        return MISSING
    text = f"{value:.2e}" if abs(value) >= 1e6 else f"{value:z,.{digits}f}"
    return ("+" if signed and round(value, digits) > 0 else "") + text.replace("-", "−")


def interval(low: Any, high: Any, digits: int = 1) -> str:
    return f"[{number(low, digits)}, {number(high, digits)}]" if known(low) and known(high) else MISSING


def with_interval(value: Any, low: Any, high: Any, digits: int = 1, signed: bool = False) -> str:
    return f"{number(value, digits, signed)} {interval(low, high, digits)}".removesuffix(f" {MISSING}")


def ci(row: Mapping[Any, Any], digits: int) -> str:
    if not known(row["ci_low"]):
        return "no interval"
    return f"95 % CI {number(row['ci_low'], digits)} to {number(row['ci_high'], digits)}"


def p_value(p: Any) -> str:
    return MISSING if not known(p) else "< .001" if p < 0.001 else f"{p:.3f}".removeprefix("0")


def p_is(p: float) -> str:
    return f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"


def level(value: float, measure: Measure) -> str:
    return number(value, measure.digits) + measure.suffix


def count(n: float, noun: str) -> str:
    return f"{int(n):,} {noun}{'' if n == 1 else 's'}"


def listing(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


class Namer:
    """Names each kind of listener with just what tells it from the others in a report."""

    def __init__(self, keys: Iterable[Key], pool: str) -> None:
        keys = list(keys)
        self.person = {"simulated": "simulated listener", "preview": "preview listener"}.get(pool, "listener")
        self._with_feedback = any(key.kind == "human" and key.feedback == "yes" for key in keys)
        self._any_adapted = any(key.adapted for key in keys)
        self._recipes = len({key.recipe for key in keys if key.adapted}) > 1

    def __call__(self, key: Key) -> str:
        if key.kind == "human":
            feedback = " with feedback" if key.feedback == "yes" else " without feedback"
            return f"{self.person}s{feedback if self._with_feedback else ''}"
        details = [
            _ADAPTATION[key.adaptation] if self._any_adapted else "",
            key.recipe if self._recipes else "",
        ]
        details.append("optimistic" if key.selection == "test" else "")
        return key.model + (f" ({', '.join(filter(None, details))})" if any(details) else "")

    def title(self, key: Key) -> str:
        """A model's name keeps its own case."""
        return sentence(self(key)) if key.kind == "human" else self(key)

    def size(self, key: Key, n: int) -> str:
        return count(n, "run" if key.kind == "model" else self.person)
