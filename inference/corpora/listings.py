"""Files that give recordings their text or speaker, and how to tell them from files that just lie there."""

import posixpath
import re

from inference.corpora.files import Folder
from inference.corpora.plain_lists import (
    Entry,
    is_kaldi_style,
    read_kaldi_style,
    read_lines,
    read_without_header,
)
from inference.errors import UserError
from inference.tabular import SUFFIXES, Table, header_key, read_table

_SURE_FILE_HEADERS = ("file", "path", "filename")
FILE_HEADERS = (
    *_SURE_FILE_HEADERS, "filepath", "audio", "audio_file", "audio_path", "audio_filepath",
    "audio_filename", "wav", "wav_file", "wav_path", "wav_filename", "recording", "clip", "sound", "stimulus",
    "utterance_id", "utt_id", "utt", "file_id", "id", "name", "item",
)  # fmt: skip
TEXT_HEADERS = (
    "text", "transcript", "transcription", "sentence", "normalized_text", "reference", "prompt", "utterance",
    "words",
)  # fmt: skip
SPEAKER_HEADERS = ("speaker", "speaker_id", "speaker_name", "talker", "spk", "spk_id", "client_id", "voice")
_HEADERS = FILE_HEADERS + TEXT_HEADERS + SPEAKER_HEADERS
_MEANT_AS_LISTING = re.compile(r"(?:^|/)(?:manifest|metadata|transcripts?)\.(?:csv|tsv|xlsx)$", re.IGNORECASE)


def may_be_listing(location: str) -> bool:
    name = posixpath.basename(location).lower()
    return name in ("text", "utt2spk") or name.endswith((*SUFFIXES, ".txt", ".xls"))


def read_listing(folder: Folder, location: str, language: str, *, chosen: bool = False) -> list[Entry]:
    """The file's entries. A file that the user did not choose, and that names no audio, gives none."""
    base, name = posixpath.split(location)
    if is_kaldi_style(name):
        return list(read_kaldi_style(folder, location, language))
    required = chosen or bool(_MEANT_AS_LISTING.search(location))
    table, lines = None, []
    try:
        if not name.lower().endswith((".xls", ".xlsx", ".xlsm")):
            lines = read_lines(folder, location, language)
        table = read_table(folder.others[location], _HEADERS, language=language, name=location)
        if (column := _file_column(folder, table, base)) is not None:
            return _manifest(table, column)
        plainly_one = None not in (table.column(*_SURE_FILE_HEADERS), table.column(*TEXT_HEADERS))
        if (required or plainly_one) and (column := table.column(*FILE_HEADERS)) is not None:
            return _manifest(table, column)  # so that each missing file is reported by its row
        raise UserError(
            f"{location}: no header says which column holds the audio files' names. "
            "The first row should be like 'file, text, speaker'."
        )
    except UserError:
        if entries := read_without_header(folder, location, lines):
            return entries
        unreadable_sheet = table is None and name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls"))
        if required or unreadable_sheet or _has_names_and_words(folder, base, table, lines):
            raise
        return []


def _has_names_and_words(
    folder: Folder, base: str, table: Table | None, lines: list[tuple[str, str]]
) -> bool:
    """Whether the file looks like texts by recording, unlike a README, a play list or a table of scores."""
    rows = table.rows[:50] if table else []
    rows += [re.split(r'[|\t,;"]', line[:2000]) for _, line in lines[:50]]
    cells = {cell.strip() for row in rows for cell in row}
    names = {cell for cell in cells if not cell.isdigit() and folder.find(cell, base)}
    sentences = [cell for cell in cells - names if " " in cell or not cell.isascii()]
    return len(names) > 1 and 2 * len(sentences) >= len(names)


def _file_column(folder: Folder, table: Table, base: str) -> int | None:
    """The column that really names audio: `id` may be a file's name, or just a row number."""
    keys = [header_key(cell) for cell in table.header]
    columns = [keys.index(key) for key in map(header_key, FILE_HEADERS) if key in keys]
    if columns and keys[columns[0]] in _SURE_FILE_HEADERS:
        table.column(keys[columns[0]])  # refuses two such columns
        columns = columns[:1]
    for column in columns:
        if any(row[column].strip() and folder.find(row[column], base) for row in table.rows):
            return column
    return None


def _manifest(table: Table, file: int) -> list[Entry]:
    text, speaker = table.column(*TEXT_HEADERS), table.column(*SPEAKER_HEADERS)
    return [
        Entry(
            f"{table.name}, row {number}",
            row[file].strip(),
            "" if text is None else row[text],
            "" if speaker is None else row[speaker],
        )
        for number, row in zip(table.row_numbers, table.rows, strict=True)
    ]
