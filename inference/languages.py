"""Facts about languages, looked up by tag: `en`, `en-GB`, `zh_Hans` and `cmn` all work."""

import re
from collections.abc import Iterable
from functools import lru_cache

_ALIASES = {
    "cmn": "zh", "zho": "zh", "chi": "zh", "chinese": "zh", "mandarin": "zh",
    "jpn": "ja", "japanese": "ja", "eng": "en", "english": "en", "nb": "no", "tl": "fil",
}  # fmt: skip
CHINESE = frozenset({"zh", "yue", "wuu", "nan", "hak"})
_UNSPACED_SCRIPTS = {
    "zh": "[\u3400-\u9fff]", "ja": "[\u3040-\u30ff]", "th": "[\u0e00-\u0e7f]", "lo": "[\u0e80-\u0eff]",
    "bo": "[\u0f00-\u0fff]", "my": "[\u1000-\u109f]", "km": "[\u1780-\u17ff]",
}  # fmt: skip
_UNSPACED = CHINESE.union(_UNSPACED_SCRIPTS)


@lru_cache(maxsize=256)
def base_language(tag: str) -> str:
    """The language without its script or region."""
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return _ALIASES.get(code, code)


def writes_spaces(language: str) -> bool:
    """Whether spaces part the words. Where they do not, each character is scored as a word."""
    return base_language(language) not in _UNSPACED


def unspaced_language(texts: Iterable[str]) -> str:
    """The language that most of the texts' letters show, if it is one without spaces."""
    text = "".join(dict.fromkeys(texts))
    letters = {language: len(re.findall(script, text)) for language, script in _UNSPACED_SCRIPTS.items()}
    if 2 * sum(letters.values()) <= len(text.replace(" ", "")):
        return ""
    letters["ja"] *= 10  # a few kana among Chinese characters make it Japanese
    return max(letters, key=letters.__getitem__)
