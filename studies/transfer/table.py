"""One model's rows in an archive, as columns.

They are written by plain SQL: the ORM would stamp them with the present time, and take far longer.
"""

import json
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

from studies.transfer.parts import SECRETS, Part, record_fields

MAX_LINE_BYTES = 2**24
Columns = dict[str, list[Any]]


class Table:
    def __init__(self, part: Part, path: Path) -> None:
        self.meta, self.database = part.model._meta, connections[DEFAULT_DB_ALIAS]
        fields = record_fields(part)
        self.pks: list[int] = []
        self.columns: Columns = {field.name: [] for field in fields}
        with path.open("rb") as file:
            while line := file.readline(MAX_LINE_BYTES):
                row = json.loads(line)
                self.pks.append(row["pk"])
                for field in fields:
                    value = field.to_python(row[field.name]) if field.name in row else field.get_default()
                    self.columns[field.name].append(value)
        for field in (field for field in fields if field.choices):
            if set(self.columns[field.name]) - {"", *dict(field.flatchoices)}:
                raise ValueError(f"{path.name} has an unknown {field.name}")
        for name in SECRETS.get(part.label, ()):
            is_blank = self.meta.get_field(name).blank
            self.columns[name] = ["" if is_blank else secrets.token_urlsafe(24) for _ in self.pks]

    def prepare(self, names: Iterable[str]) -> None:
        """Turn these columns' values into the database's."""
        for field in map(self.meta.get_field, names):
            values = self.columns[field.name]
            self.columns[field.name] = [field.get_db_prep_save(value, self.database) for value in values]

    def insert(self, columns: Columns, with_ids: bool) -> dict[int, int]:
        """Returns each former id's new one, if asked: that takes a statement for every row."""
        names, marks = ", ".join(map(self._column, columns)), ", ".join(["%s"] * len(columns))
        sql = f"INSERT INTO {self.meta.db_table} ({names}) VALUES ({marks})"
        rows, ids = zip(*columns.values(), strict=True), {}
        with self.database.cursor() as cursor:
            if not with_ids:
                cursor.executemany(sql, list(rows))
                return {}
            for old, row in zip(self.pks, rows, strict=True):
                cursor.execute(f"{sql} RETURNING id", row)
                (ids[old],) = cursor.fetchone()
        return ids

    def update(self, columns: Columns, ids: dict[int, int]) -> None:
        if not columns:
            return
        changes = ", ".join(f"{self._column(name)} = %s" for name in columns)
        rows = list(zip(*columns.values(), (ids[old] for old in self.pks), strict=True))
        with self.database.cursor() as cursor:
            where = self._column(self.meta.pk.name)
            cursor.executemany(f"UPDATE {self.meta.db_table} SET {changes} WHERE {where} = %s", rows)

    def _column(self, name: str) -> str:
        return self.database.ops.quote_name(self.meta.get_field(name).column)
