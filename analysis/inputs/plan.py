"""The analysis plan: the choices that are made before the data are seen."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from inference.errors import UserError

PRIMARY_MEASURES = ("words_correct_pct", "keywords_correct_pct", "accuracy")
VARIANCE_RULES = ("welch", "bartlett")


@dataclass(frozen=True)
class Plan:
    primary_measure: str = ""  # for transcription; by default chosen from the language and the rules
    contrasts: tuple[tuple[str, str], ...] = ()  # pairs of conditions; by default, every comparable pair
    margin: float | None = None  # for equivalence tests, in the primary measure's units
    variance_rule: str = "welch"
    seed: int = 0

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"contrasts": [list(pair) for pair in self.contrasts]}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any] | None) -> Self:
        given = {name: value for name, value in (data or {}).items() if value not in (None, "")}
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in given if name not in known]:
            raise UserError(f"Analysis plan: {unknown[0]!r} is not one of {', '.join(known)}.")
        for name, choices in (("primary_measure", PRIMARY_MEASURES), ("variance_rule", VARIANCE_RULES)):
            if name in given and given[name] not in choices:
                raise UserError(f"Analysis plan: {name} must be one of {', '.join(choices)}.")
        margin, seed = given.get("margin", 1), given.get("seed", 0)
        if type(margin) not in (int, float) or not 0 < margin < float("inf"):
            raise UserError("Analysis plan: margin must be a number above 0.")
        if type(seed) is not int or seed < 0:
            raise UserError("Analysis plan: seed must be a whole number from 0.")
        pairs = given.get("contrasts", [])
        if not isinstance(pairs, list | tuple) or not all(map(_is_pair, pairs)):
            raise UserError("Analysis plan: each contrast must be two different conditions, as [a, b].")
        given["contrasts"] = tuple(dict.fromkeys((a, b) for a, b in pairs))
        return cls(**given)


def _is_pair(pair: Any) -> bool:
    named = isinstance(pair, list | tuple) and all(isinstance(name, str) for name in pair)
    return named and len(pair) == len(set(pair)) == 2
