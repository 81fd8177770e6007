"""The few queries that every answer needs, as plain SQL for both databases.

Building them with the ORM takes several times as long as running them.
"""

import json
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.utils import timezone

from studies.models import Participant
from studies.visits.script import Script, load_script

PROGRESS = ("stage", "answered", "feedback_due", "sample_rate")
MAX_PLAYS_LOGGED = 2000

# Few requests need the JSON fields, and Django fetches them for those that do.
_FIELDS = [f.attname for f in Participant._meta.fields if not isinstance(f, models.JSONField)]
_FIND_VISIT = f"""
    SELECT study.build_id, study.state, planned.trials, {", ".join(f"p.{name}" for name in _FIELDS)}
    FROM studies_participant p
    JOIN studies_study study ON study.id = p.study_id
    LEFT JOIN studies_slot slot ON slot.id = p.slot_id
    LEFT JOIN studies_row planned ON planned.id = slot.row_id
    WHERE p.token = %s"""


def find_visit(token: str) -> tuple[Participant, Script, list[Any]] | None:
    """The participant, their study's script, and their planned trials."""
    for build_id, state, plan, *stored in _select(_FIND_VISIT, token):
        values = [value.replace(tzinfo=UTC) if isinstance(value, datetime) else value for value in stored]
        participant = Participant.from_db(DEFAULT_DB_ALIAS, _FIELDS, values)
        script = load_script(participant.study_id, UUID(str(build_id)), state != "draft")
        return participant, script, json.loads(plan or "[]")
    return None


def lock_and_renew(participant: Participant) -> bool:
    """Renew the lease, which locks the row until commit. False if it changed since it was read."""
    seen_at, participant.last_seen_at = participant.last_seen_at, timezone.now()
    renew = "UPDATE studies_participant SET last_seen_at = %s WHERE id = %s"
    renewal = (_stored(participant.last_seen_at), participant.pk)
    if _change(
        f"{renew} AND stage = %s AND last_seen_at = %s", *renewal, participant.stage, _stored(seen_at)
    ):
        return True
    _change(renew, *renewal)
    return False


def progress_of(participant: Participant) -> list[Any]:
    return [getattr(participant, name) for name in PROGRESS]


def save_progress(participant: Participant) -> None:
    columns = ", ".join(f"{name} = %s" for name in PROGRESS)
    _change(
        f"UPDATE studies_participant SET {columns} WHERE id = %s", *progress_of(participant), participant.pk
    )


def plays_in(participant: Participant, trial: int) -> list[tuple[int, str]]:
    """(clip, event) for each play reported in a trial, feedback aside."""
    return _select(
        "SELECT clip, event FROM studies_play WHERE participant_id = %s AND trial = %s AND NOT feedback",
        participant.pk,
        trial,
    )


def log_play(
    participant: Participant, *, trial: int, clip: int, event: str, feedback: bool, key: str
) -> None:
    _change(
        """INSERT INTO studies_play (participant_id, trial, clip, event, feedback, "key", saved_at)
           SELECT %s, %s, %s, %s, %s, %s, %s
           WHERE (SELECT count(*) FROM studies_play WHERE participant_id = %s AND trial = %s) < %s
           ON CONFLICT DO NOTHING""",
        *(participant.pk, trial, clip, event, feedback, key, _stored(timezone.now())),
        *(participant.pk, trial, MAX_PLAYS_LOGGED),
    )


def save_response(*, conditions: list[int], answer: dict[str, Any], **columns: Any) -> None:
    """Takes every column of Response but the id and the time."""
    columns |= {
        "conditions": json.dumps(conditions),
        "answer": json.dumps(answer),
        "saved_at": _stored(timezone.now()),
    }
    names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join(["%s"] * len(columns))
    _change(f"INSERT INTO studies_response ({names}) VALUES ({marks})", *columns.values())


def _select(sql: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()


def _change(sql: str, *values: Any) -> int:
    """How many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.rowcount


def _stored(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)
