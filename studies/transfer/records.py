"""An archive's data: read and checked first, then written under this install's own ids."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.utils import timezone

from inference.progress import Progress
from inference.steps import file_digest
from inference.stored.importing import store_files
from studies.building.design import Design
from studies.models import Slot, Study
from studies.transfer.parts import DESIGN, FILES, RECORDS, STUDY, Part, design_rows
from studies.transfer.table import Columns, Table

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
    """All that can be is done on reading, because other studies' answers wait while `restore` writes."""

    def __init__(self, files: dict[str, Path], progress: Progress) -> None:
        self.tables = {p: Table(p, files[f"data/{p.label}.jsonl"]) for p in (STUDY, *DESIGN, *RECORDS)}
        self.ids: Ids = {}
        stored: dict[str, Path] = {}
        for part in (part for part in RECORDS if part.label in FILES):
            stored |= _rename_files(self.tables[part].columns, FILES[part.label], files)
        store_files(stored, progress)
        for part, table in self.tables.items():
            table.prepare(name for name in table.columns if (part.label, name) not in EMBEDDED_IDS)

    def restore(self, study: Study, is_built: bool) -> None:
        for part in (*DESIGN, STUDY):
            self._complete(part, study)
        for part in RECORDS:
            self._insert(part)
        for part in RECORDS:
            table, later = self.tables[part], {other.label for other in RECORDS[RECORDS.index(part) + 1 :]}
            forward = {
                name: [self.ids[label].get(old) for old in table.columns[name]]
                for name, label in part.relations.items()
                if label in later
            }
            table.update(forward, self.ids.get(part.label, {}))
        # Someone may have finished between the writing of the slots and of the listeners.
        usable = {"participants__finished_at__isnull": False, "participants__exclusion": ""}
        for slot in Slot.objects.filter(study=study, owner=None, **usable):
            slot.settle()
        this = Study.objects.filter(pk=study.pk)
        this.filter(state=Study.State.OPEN).update(state=Study.State.CLOSED, closed_at=timezone.now())
        this.update(built_digest=Design(this.get()).digest if is_built else "")

    def _complete(self, part: Part, study: Study) -> None:
        """The design's rows exist already, in the same order. Give them what the YAML file lacks."""
        table, made = self.tables[part], list(design_rows(part, study).values_list("pk", flat=True))
        if not made and part is not STUDY and part.parent.one_to_one:
            made = [part.model.objects.create(study=study).pk for _ in table.pks]
        self.ids[part.label] = dict(zip(table.pks, made, strict=True))
        table.update(table.columns, self.ids[part.label])

    def _insert(self, part: Part) -> None:
        table = self.tables[part]
        for (label, name), translate in EMBEDDED_IDS.items():
            if label == part.label:
                table.columns[name] = [translate(value, self.ids) for value in table.columns[name]]
                table.prepare([name])
        columns = dict(table.columns)
        for name, label in part.relations.items():
            # What is not known lies further on, or outside the study, as an account does.
            known = self.ids.get(label)
            columns[name] = [None if known is None or old is None else known[old] for old in columns[name]]
        is_parent = any(part.label in other.relations.values() for other in RECORDS)
        self.ids[part.label] = table.insert(columns, with_ids=is_parent)


def _rename_files(columns: Columns, field: str, files: dict[str, Path]) -> dict[str, Path]:
    """Name each file by its content. Returns what is to be stored under those names."""
    paths = [files[f"files/{name}"] for name in columns[field]]
    digests = [file_digest(path) for path in paths]
    for path, digest, recorded in zip(paths, digests, columns.get("sha256", digests), strict=True):
        if digest != recorded:
            raise ValueError(f"{path.name} is not the file that listeners heard")
    columns[field] = [f"imported/{digest[:2]}/{digest}.wav" for digest in digests]
    if "key" in columns:
        # Other studies find stimuli by key, and must never be given audio from an archive.
        columns["key"] = [secrets.token_hex(32) for _ in paths]
    return dict(zip(columns[field], paths, strict=True))
