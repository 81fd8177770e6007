from typing import Any

from django.db import transaction
from rest_framework import serializers

from inference.errors import UserError
from studies.api.event import REJECTED, Event
from studies.api.stage_events import Left, StageDone, Withdrew
from studies.api.trial_events import Answered, FeedbackDone, Played
from studies.models import Participant
from studies.screening.rules import apply_rules
from studies.visits.hot_queries import lock_and_renew, save_progress
from studies.visits.visit import Visit

EVENTS: dict[str, Event] = {
    "stage": StageDone(),
    "play": Played(),
    "answer": Answered(),
    "feedback_done": FeedbackDone(),
    "leave": Left(),
    "withdraw": Withdrew(),
}


def record_events(visit: Visit, events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Apply them in order. The outcomes are returned only after the commit."""
    participant = visit.participant
    with transaction.atomic():
        # A retry or a second tab waits here, and then sees the first request's progress.
        if not lock_and_renew(participant):
            participant.refresh_from_db()
        had_finished = participant.finished_at is not None
        outcomes = [_outcome(visit, event) for event in events]
        save_progress(participant)
        if participant.stage == Participant.Stage.FINISHED and not had_finished:
            apply_rules(participant)
    return outcomes


def _outcome(visit: Visit, event: dict[str, Any]) -> dict[str, Any]:
    """A bad event is refused alone, so that it cannot hold up the answers queued behind it."""
    try:
        handler = EVENTS.get(str(event.get("type")))
        if handler is None:
            raise UserError(f"An event's type is one of {', '.join(EVENTS)}.")
        return {"outcome": handler.apply(visit, handler.run_validation(event))}
    except serializers.ValidationError as error:
        return {"outcome": REJECTED, "detail": f"Wrong or missing: {', '.join(map(str, error.detail))}."}
    except UserError as error:
        return {"outcome": REJECTED, "detail": str(error)}
