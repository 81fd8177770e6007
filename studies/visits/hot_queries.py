"""The few queries that every answer needs, as plain SQL for both databases.

Building them with the ORM took three quarters of an answer's processor time.
"""

import json
from typing import Any
from uuid import UUID

from django.db import connection
from django.utils import timezone

from studies.models import Participant
from studies.visits.script import Script, load_script

PROGRESS = ("stage", "answered", "feedback_due", "sample_rate")


def find_visit(token: str) -> tuple[Participant, Script, list[Any]] | None:
    """The participant, their study's script, and their planned trials."""
    found = Participant.objects.raw(
        """SELECT p.*, study.build_id, study.state, planned.trials
           FROM studies_participant p
           JOIN studies_study study ON study.id = p.study_id
           LEFT JOIN studies_slot slot ON slot.id = p.slot_id
           LEFT JOIN studies_row planned ON planned.id = slot.row_id
           WHERE p.token = %s""",
        [token],
    )
    for participant in found:
        joined = vars(participant)
        script = load_script(participant.study_id, UUID(str(joined["build_id"])), joined["state"] != "draft")
        return participant, script, json.loads(joined["trials"] or "[]")
    return None


def lock_and_renew(participant: Participant) -> bool:
    """Renew the lease, which locks the row until commit. False if it changed since it was read."""
    as_read: list[Any] = [participant.pk, participant.stage, _stored(participant.last_seen_at)]
    participant.last_seen_at = timezone.now()
    renew = "UPDATE studies_participant SET last_seen_at = %s WHERE id = %s"
    now = _stored(participant.last_seen_at)
    with connection.cursor() as cursor:
        cursor.execute(f"{renew} AND stage = %s AND last_seen_at = %s", [now, *as_read])
        if cursor.rowcount:
            return True
        cursor.execute(renew, [now, participant.pk])
        return False


def save_progress(participant: Participant) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE studies_participant SET {', '.join(f'{name} = %s' for name in PROGRESS)} WHERE id = %s",
            [*(getattr(participant, name) for name in PROGRESS), participant.pk],
        )


def plays_in(participant: Participant, trial: int) -> list[tuple[int, str, bool]]:
    """(clip, event, feedback) for each play reported in a trial."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT clip, event, feedback FROM studies_play WHERE participant_id = %s AND trial = %s",
            [participant.pk, trial],
        )
        return cursor.fetchall()


def log_play(
    participant: Participant, *, trial: int, clip: int, event: str, feedback: bool, key: str
) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO studies_play (participant_id, trial, clip, event, feedback, "key", saved_at)
               VALUES (%s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING""",
            [participant.pk, trial, clip, event, feedback, key, _stored(timezone.now())],
        )


def _stored(moment: Any) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)
