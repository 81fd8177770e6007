"""A study's own allowances, on top of normalising."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from inference.errors import UserError


@dataclass(frozen=True)
class Rules:
    """Entries are written as a person would, and normalised like any other text.

    spellings, homophones: groups of words or phrases that each stand for any other.
    typos: (typed, meant) pairs, which work one way only.
    keywords: for a reference text, the words that count. Other references count every word
        that is not among `ignored_words`.
    plain: remove case and punctuation only, as speech-recognition papers do.
    """

    spellings: Sequence[Sequence[str]] = ()
    homophones: Sequence[Sequence[str]] = ()
    typos: Sequence[Sequence[str]] = ()
    keywords: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ignored_words: Sequence[str] = ()
    plain: bool = False
    # What scoring has worked out for these rules, by language and reference.
    prepared: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        for name in ("spellings", "homophones", "typos"):
            groups = tuple(_texts(group, name) for group in _list(getattr(self, name), name))
            for group in groups:
                if len(group) < 2 or (name == "typos" and len(group) > 2):
                    need = "what was typed and what was meant" if name == "typos" else "two or more forms"
                    raise UserError(f"Scoring rules, {name}: {list(group)} needs {need}.")
            object.__setattr__(self, name, groups)
        if not isinstance(self.plain, bool):
            raise UserError("Scoring rules, plain: give true or false, without quotes.")
        if not isinstance(self.keywords, Mapping):
            raise UserError("Scoring rules, keywords: give each reference text with its list of keywords.")
        keywords = {str(text): _texts(words, "keywords") for text, words in self.keywords.items()}
        object.__setattr__(self, "keywords", keywords)
        object.__setattr__(self, "ignored_words", _texts(self.ignored_words, "ignored_words"))

    @property
    def scores_keywords(self) -> bool:
        return bool(self.keywords or self.ignored_words)

    def to_dict(self) -> dict[str, Any]:
        """Lists and strings for JSON or YAML, without the defaults."""
        given = {spec.name: getattr(self, spec.name) for spec in fields(self) if spec.init}
        return {name: _as_lists(value) for name, value in given.items() if value}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any] | None) -> "Rules":
        known = [spec.name for spec in fields(cls) if spec.init]
        if not isinstance(data or {}, Mapping):
            raise UserError(f"Scoring rules: give some of {', '.join(known)}, each with its list.")
        if unknown := [name for name in data or {} if name not in known]:
            raise UserError(f"Scoring rules: {unknown[0]!r} is not one of {', '.join(known)}.")
        return cls(**(data or {}))


def _list(value: Any, name: str) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise UserError(f"Scoring rules, {name}: {value!r} should be a list.")
    return value


def _texts(value: Any, name: str) -> tuple[str, ...]:
    for entry in _list(value, name):
        if not isinstance(entry, str):  # YAML reads a bare `no` or `007` as something else
            raise UserError(f"Scoring rules, {name}: {entry!r} should be text. Put it in quotes.")
    return tuple(value)


def _as_lists(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_lists(entry) for key, entry in value.items()}
    return [_as_lists(entry) for entry in value] if isinstance(value, tuple) else value


DEFAULT = Rules()
PLAIN = Rules(plain=True)
