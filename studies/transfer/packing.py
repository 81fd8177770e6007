"""A whole study as one zip, made as it is sent. No copy is kept, so none can outlive a withdrawal."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.files.storage import default_storage
from django.utils import timezone

from inference.models import Asset, Recording
from studies.building.design import Design
from studies.building.sources import corpora_of, files_of
from studies.models import Study
from studies.transfer.parts import DESIGN, FILES, FORMAT, RECORDS, STUDY, Part, design_rows, record_fields
from studies.transfer.writing import yaml_of

CORPUS_FIELDS = ("name", "language", "synthetic", "credit", "system")
RECORDING_FIELDS = ("name", "text", "text_is_draft", "speaker", "file")
CHUNK_BYTES = 2**20
Member = tuple[str, Iterable[bytes]]


class _Pipe:
    """Holds what the zip has written until it is sent."""

    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, data: bytes) -> int:
        self.waiting += data
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        data, self.waiting = bytes(self.waiting), bytearray()
        return data


def archive_of(study: Study, with_data: bool = False, with_codes: bool = True) -> Iterator[bytes]:
    pipe: Any = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, chunks in _members(study, with_data, with_codes):
            info = zipfile.ZipInfo(name, timezone.now().timetuple()[:6])
            info.compress_type = zipfile.ZIP_STORED if name.startswith("files/") else zipfile.ZIP_DEFLATED
            with archive.open(info, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    if len(pipe.waiting) >= CHUNK_BYTES:
                        yield pipe.take()
    yield pipe.take()


def _members(study: Study, with_data: bool, with_codes: bool) -> Iterator[Member]:
    # Only what the study uses: its members need not be members of its corpora.
    design = Design(study)
    with_data = with_data and not design.is_stale
    recordings = Recording.objects.filter(pk__in=study.items.values("recording")) | design.namesakes
    corpora: list[dict[str, Any]] = [
        {name: getattr(corpus, name) for name in CORPUS_FIELDS}
        | {"recordings": list(recordings.filter(corpus=corpus).values(*RECORDING_FIELDS))}
        for corpus in corpora_of(study)
    ]
    assets = [
        asset
        for kind, name in sorted(files_of(study))
        for asset in Asset.objects.filter(kind=kind, name=name).values("kind", "name", "file")
    ]
    contents = {"listenlab": FORMAT, "with_data": with_data, "is_built": design.is_built}
    yield "study.yaml", [yaml_of(study, with_codes).encode()]
    yield "archive.json", [json.dumps(contents | {"corpora": corpora, "assets": assets}, indent=1).encode()]
    files = {entry["file"] for entry in (*assets, *(r for corpus in corpora for r in corpus["recordings"]))}
    if with_data:
        written: dict[str, set[int]] = {}
        for part in (STUDY, *DESIGN, *RECORDS):
            yield f"data/{part.label}.jsonl", _lines(part, study, written, files)
    for name in sorted(files):
        with default_storage.open(name) as file:
            yield f"files/{name}", file.chunks(CHUNK_BYTES)


def _lines(part: Part, study: Study, written: dict[str, set[int]], files: set[str]) -> Iterator[bytes]:
    fields = record_fields(part)
    if part in RECORDS:
        rows = part.model._base_manager.filter(pk__in=part.rows(study).values("pk")).order_by("pk")
    else:
        rows = design_rows(part, study)
    parents = {
        f.name: written[f.related_model._meta.label_lower] for f in fields if f.is_relation and not f.null
    }
    ids = written[part.label] = set()
    for row in rows.values("pk", *(field.name for field in fields)).iterator():
        # Answers of someone who joined since the listeners were written belong to the next archive.
        if all(row[name] in known for name, known in parents.items()):
            ids.add(row["pk"])
            if part.label in FILES:
                files.add(row[FILES[part.label]])
            yield json.dumps(row, default=str).encode() + b"\n"
