"""What `analyze` reads: a table or a bundle, and a description of the study."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile
from zlib import error as ZlibError

import yaml

from analysis.inputs.description import Description
from inference.errors import UserError
from inference.response_table import ResponseTable, read_responses
from inference.tabular import read_text
from inference.tabular.table import MAX_BYTES
from inference.tabular.text import read_bytes

BUNDLE_TABLE, BUNDLE_DESCRIPTION = "responses.csv", "listenlab-description.json"


def read_input(
    path: Path,
    columns: Mapping[str, str] | None = None,
    language: str = "",
    description_file: Path | None = None,
    accuracy_out_of: int | None = None,
) -> tuple[ResponseTable, Description]:
    if path.suffix.lower() == ".zip":
        with TemporaryDirectory() as folder:
            _unpack(path, Path(folder))
            return read_input(
                Path(folder) / BUNDLE_TABLE, columns, language, description_file, accuracy_out_of
            )
    if path.name == BUNDLE_TABLE and (packed := path.with_name(BUNDLE_DESCRIPTION)).exists():
        description_file, accuracy_out_of = description_file or packed, accuracy_out_of or 100
    description = read_description(description_file) if description_file else Description()
    language = language or description.language
    table = read_responses(path, columns, accuracy_out_of, language or "en")
    with path.open("rb") as file:
        source = f"{path.name}, SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()}"
    mapping = ", ".join(
        f"{ours} = {theirs or '(ignored)'}" for ours, theirs in (columns or {}).items() if ours != theirs
    )
    provenance = description.provenance | {"Table": source} | ({"Columns": mapping} if mapping else {})
    return table, replace(description, language=language, provenance=provenance)


def read_description(path: Path) -> Description:
    text = read_text(path)
    try:
        data = json.loads(text) if path.suffix.lower() == ".json" else yaml.safe_load(text)
    except (ValueError, yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{path.name}: {' '.join(str(error).split())}") from error
    return Description.from_dict({} if data is None else data, path.name)


def _unpack(path: Path, folder: Path) -> None:
    data = read_bytes(path, path.name)
    try:
        with ZipFile(BytesIO(data)) as archive:
            for name in (BUNDLE_TABLE, BUNDLE_DESCRIPTION):
                if archive.getinfo(name).file_size > MAX_BYTES:
                    raise UserError(f"{path.name}: {name} is larger than {MAX_BYTES // 2**20} MB")
                if archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise BadZipFile
                archive.extract(name, folder)
    except (BadZipFile, KeyError, ZlibError, RuntimeError, EOFError, ValueError, OverflowError) as error:
        raise UserError(
            f"{path.name}: not a readable Listenlab bundle, which holds {BUNDLE_TABLE} and "
            f"{BUNDLE_DESCRIPTION}"
        ) from error
