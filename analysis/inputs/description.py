"""What a report knows beyond the response table, as plain data. Every part is optional."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import TYPE_CHECKING, Any, Self

from analysis.inputs.plan import Plan
from inference.errors import UserError
from inference.scoring import Rules

if TYPE_CHECKING:
    from inference.audio import Audio


@dataclass(frozen=True)
class ConditionFacts:
    steps: str = ""
    text: str = ""  # the steps in words
    speed: float | None = None


@dataclass(frozen=True)
class GroupFacts:
    slots: int | None = None
    started: int | None = None  # counts those who left before their first answer, who have no row
    under_way: int = 0  # of those started; not yet known to have dropped out


@dataclass(frozen=True)
class Description:
    title: str = ""
    language: str = ""  # by default English, or Chinese or Japanese where the references are written so
    plan: Plan = field(default_factory=Plan)
    rules: Rules = field(default_factory=Rules)
    synthetic_speech: bool = False
    conditions: dict[str, ConditionFacts] = field(default_factory=dict)
    groups: dict[str, GroupFacts] = field(default_factory=dict)
    not_started: dict[str, int] = field(default_factory=dict)  # such as {"screened out": 3}
    methods: list[str] = field(default_factory=list)  # paragraphs on materials, design and procedure
    provenance: dict[str, str] = field(default_factory=dict)
    stimuli: list[dict[str, str]] = field(default_factory=list)  # condition, item and hash of each
    # One item as each condition renders it, for spectrograms and the speed curve. Never saved.
    examples: dict[str, "Audio"] = field(default_factory=dict, compare=False)

    def to_dict(self) -> dict[str, Any]:
        plain = {spec.name: getattr(self, spec.name) for spec in fields(self) if spec.name != "examples"}
        return plain | {
            "plan": self.plan.to_dict(),
            "rules": self.rules.to_dict(),
            "conditions": {name: asdict(facts) for name, facts in self.conditions.items()},
            "groups": {name: asdict(facts) for name, facts in self.groups.items()},
        }

    @classmethod
    def from_dict(cls, data: Any, name: str = "The description") -> Self:
        kinds = {key: type(value) for key, value in cls().to_dict().items()}
        if not isinstance(data, Mapping):
            raise UserError(f"{name}: it should map names to values, as in `language: en`.")
        for key, value in data.items():
            if key not in kinds:
                raise UserError(f"{name}: {key!r} is not one of {', '.join(kinds)}.")
            if not isinstance(value, kinds[key]):
                raise UserError(f"{name}: {key} should be a {kinds[key].__name__}.")
        try:
            parts: dict[str, Any] = {
                "plan": Plan.from_dict(data.get("plan")),
                "rules": Rules.from_dict(data.get("rules")),
                "conditions": {str(k): _condition(**v) for k, v in data.get("conditions", {}).items()},
                "groups": {str(k): _group(**v) for k, v in data.get("groups", {}).items()},
                "not_started": {str(k): int(v) for k, v in data.get("not_started", {}).items()},
                "stimuli": [
                    {str(k): str(v) for k, v in dict(row).items()} for row in data.get("stimuli", [])
                ],
            }
        except (TypeError, ValueError, UserError) as error:
            raise UserError(f"{name}: {error}") from error
        return cls(**{**data, **parts})


def _condition(steps: str = "", text: str = "", speed: float | None = None) -> ConditionFacts:
    return ConditionFacts(str(steps), str(text), None if speed is None else float(speed))


def _group(slots: int | None = None, started: int | None = None, under_way: int = 0) -> GroupFacts:
    slots, started = (None if count is None else int(count) for count in (slots, started))
    return GroupFacts(slots, started, int(under_way))
