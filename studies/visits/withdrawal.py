from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from studies.models import Participant, Pool

withdrew = Signal()
"""Sent with `participant`, for whatever holds a copy of their answers."""


@transaction.atomic
def withdraw(participant: Participant) -> None:
    """Erase a listener's data. What stays is the payment record: id, dates and approval."""
    slot, had_answers = participant.slot, participant.answered > 0
    participant.responses.all().delete()
    participant.plays.all().delete()
    participant.overrides.all().delete()
    Participant.objects.filter(earlier_visit=participant).update(earlier_visit=None)
    erased = {
        "stage": Participant.Stage.WITHDRAWN,
        "ended_at": participant.ended_at or timezone.now(),
        "slot": None,
        "answered": 0,
        "feedback_due": False,
        "sample_rate": None,
        "earlier_visit": None,
        "questionnaire": {},
        "headphone_scores": [],
        "screened_out_by": "withdrawn" if participant.screened_out_by else "",
        "exclusion": "",
    }
    Participant.objects.filter(pk=participant.pk).update(**erased)
    participant.refresh_from_db()
    if slot:
        slot.settle()
    if had_answers and participant.pool == Pool.REAL:
        withdrew.send(Participant, participant=participant)
