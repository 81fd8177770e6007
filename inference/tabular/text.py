"""Text files, in Unicode or in the code page that Excel and Notepad use for a language."""

import re
from pathlib import Path

import charset_normalizer

from inference.errors import UserError
from inference.languages import base_language
from inference.tabular.table import MAX_BYTES

# charset-normalizer's measure of mess. Accented prose stays near 0.2; a wrong code page goes far higher.
_GARBLED = 0.6
_CODE_PAGES = {
    language: page
    for page, languages in {
        "gb18030": "zh",
        "cp932": "ja",
        "cp949": "ko",
        "cp874": "th",
        "cp1250": "cs hr hu pl ro sk sl",
        "cp1251": "be bg mk ru sr uk",
        "cp1253": "el",
        "cp1254": "az tr",
        "cp1255": "he",
        "cp1256": "ar fa ur",
        "cp1257": "et lt lv",
        "cp1258": "vi",
    }.items()
    for language in languages.split()
}


def read_bytes(path: Path, name: str) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{name}: larger than {MAX_BYTES // 2**20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"{name}: cannot be read ({error.strerror}).") from None


def code_page(language: str) -> str:
    # A few accents are too little to tell all code pages apart, so the language narrows them down.
    if re.match(r"zh\b.*(hant|tw|hk|mo)|yue", language.lower().replace("_", "-")):
        return "cp950"
    return _CODE_PAGES.get(base_language(language), "cp1252")


def decode(data: bytes, name: str, page: str) -> str:
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", page], threshold=float("inf"), preemptive_behaviour=False
    )
    # Not `best()`, which takes the UTF-8 of “for £5” for a code page: valid Unicode stands, however odd.
    match = min(matches, key=lambda match: match.encoding == page, default=None)
    if match is None or (match.encoding == page and match.chaos > _GARBLED) or data[1:4:2] == b"\0\0":
        raise UserError(f"{name}: not text in UTF-8 or {page}. Save it as UTF-8, or give its language.")
    return str(match)


def read_text(path: Path, language: str = "en", name: str = "") -> str:
    name = name or path.name
    return decode(read_bytes(path, name), name, code_page(language))
