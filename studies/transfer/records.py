"""An archive's data: read and checked first, then written under this install's own ids."""

import json
import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.db import connection
from django.utils import timezone

from inference.progress import Progress
from inference.steps import file_digest
from inference.stored.importing import store_files
from studies.building.design import Design
from studies.models import Slot, Study
from studies.transfer.parts import DESIGN, FILES, RECORDS, STUDY, Part, design_rows, record_fields

MAX_LINE_BYTES = 2**24
Ids = dict[str, dict[int, int]]

# JSON fields that hold ids, with how to translate them.
EMBEDDED_IDS: dict[tuple[str, str], Callable[[Any, Ids], Any]] = {
    ("studies.response", "conditions"): lambda pks, ids: [ids["studies.condition"][pk] for pk in pks],
    ("studies.row", "trials"): lambda trials, ids: [
        [ids["studies.block"][block], ids["studies.item"][item], [ids["studies.condition"][pk] for pk in pks]]
        for block, item, pks in trials
    ],
}


class Records:
    def __init__(self, files: dict[str, Path], progress: Progress) -> None:
        self.rows = {
            part: list(_read(part, files[f"data/{part.label}.jsonl"])) for part in (STUDY, *DESIGN, *RECORDS)
        }
        self.ids: Ids = {}
        stored = {}
        for part in (part for part in RECORDS if part.label in FILES):
            for _, row in self.rows[part]:
                path = files[f"files/{getattr(row, FILES[part.label])}"]
                digest = file_digest(path)
                stored[name := f"imported/{digest[:2]}/{digest}.wav"] = path
                setattr(row, FILES[part.label], name)
                if hasattr(row, "sha256") and row.sha256 != digest:
                    raise ValueError(f"{path.name} is not the file that listeners heard")
                if hasattr(row, "key"):
                    # Other studies find stimuli by key, and must never be given audio from an archive.
                    row.key = secrets.token_hex(32)
        store_files(stored, progress)

    def restore(self, study: Study, is_built: bool) -> None:
        for part in (*DESIGN, STUDY):
            self._complete(part, study)
        for part in RECORDS:
            self._insert(part)
        for part in RECORDS:
            self._link_forward(part)
        # Someone may have finished between the writing of the slots and of the listeners.
        for slot in Slot.objects.filter(study=study, owner=None, participants__finished_at__isnull=False):
            slot.settle()
        this = Study.objects.filter(pk=study.pk)
        this.filter(state=Study.State.OPEN).update(state=Study.State.CLOSED, closed_at=timezone.now())
        this.update(built_digest=Design(this.get()).digest if is_built else "")

    def _complete(self, part: Part, study: Study) -> None:
        """The design's rows exist already, in the same order. Give them what the YAML file lacks."""
        made = list(design_rows(part, study).values_list("pk", flat=True))
        if not made and getattr(part is not STUDY and part.parent, "one_to_one", False):
            made = [part.model.objects.create(study=study).pk for _ in self.rows[part]]
        self.ids[part.label] = dict(zip((old for old, _ in self.rows[part]), made, strict=True))
        for old, row in self.rows[part]:
            row.pk = self.ids[part.label][old]
        if names := [field.name for field in record_fields(part)]:
            part.model._base_manager.bulk_update([row for _, row in self.rows[part]], names, batch_size=200)

    def _insert(self, part: Part) -> None:
        meta, rows = part.model._meta, [row for _, row in self.rows[part]]
        for field in meta.fields:
            if translate := EMBEDDED_IDS.get((part.label, field.name)):
                for row in rows:
                    setattr(row, field.name, translate(getattr(row, field.name), self.ids))
            elif field.is_relation:
                known = self.ids.get(field.related_model._meta.label_lower)
                for row in rows:
                    old = row.__dict__[f"old_{field.name}"] = getattr(row, field.attname)
                    # What is not known lies further on, or outside the study, as an account does.
                    row.__dict__[field.attname] = None if known is None or old is None else known[old]
        fields = [field for field in meta.fields if not field.primary_key]
        size, new = min(1000, max(1, connection.ops.bulk_batch_size(fields, rows))), []
        for start in range(0, len(rows), size):
            # bulk_create would stamp every row with the present time, and has no raw mode.
            new += part.model._base_manager._insert(rows[start : start + size], fields, [meta.pk], raw=True)
        self.ids[part.label] = {old: pk for (old, _), (pk,) in zip(self.rows[part], new, strict=True)}

    def _link_forward(self, part: Part) -> None:
        later = {other.label for other in RECORDS[RECORDS.index(part) + 1 :]}
        for field in part.model._meta.fields:
            if field.is_relation and (label := field.related_model._meta.label_lower) in later:
                changed = [
                    part.model(pk=self.ids[part.label][old], **{field.attname: target})
                    for old, row in self.rows[part]
                    if (target := self.ids[label].get(row.__dict__[f"old_{field.name}"]))
                ]
                part.model._base_manager.bulk_update(changed, [field.name], batch_size=200)


def _read(part: Part, path: Path) -> Iterator[tuple[int, Any]]:
    """Each row's former id, and the row unsaved."""
    fields, model = record_fields(part), part.model
    choices = {field: {key for key, _ in field.flatchoices} | {""} for field in fields if field.choices}
    with path.open("rb") as file:
        while line := file.readline(MAX_LINE_BYTES):
            stored = json.loads(line)
            values = {
                field.attname: field.to_python(stored[field.name]) for field in fields if field.name in stored
            }
            if wrong := [
                field.name for field, keys in choices.items() if values.get(field.attname, "") not in keys
            ]:
                raise ValueError(f"{path.name} has an unknown {wrong[0]}")
            row = model(**values)
            if hasattr(row, "join_key"):
                row.join_key = secrets.token_hex(16)
            yield stored["pk"], row
