from collections.abc import Callable
from functools import partial
from typing import Any

from rest_framework import serializers

from inference.errors import UserError
from studies.api.event import REJECTED, Event
from studies.api.stage_events import Left, StageDone, Withdrew
from studies.api.trial_events import Answered, FeedbackDone, Played
from studies.models import Participant
from studies.screening.rules import apply_rules
from studies.visits.hot_queries import lock_and_renew, progress_of, save_progress
from studies.visits.visit import Visit
from studies.visits.writing import queued_transaction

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
    # Checked first, since nobody else's answer is saved during the transaction.
    checked = [_check(event) for event in events]
    with queued_transaction():
        # A retry or a second tab waits here, and then sees the first request's progress.
        if not lock_and_renew(participant):
            participant.refresh_from_db()
        had_finished, progress = participant.finished_at is not None, progress_of(participant)
        outcomes = [_apply(visit, event) for event in checked]
        if progress_of(participant) != progress:
            save_progress(participant)
        if participant.stage == Participant.Stage.FINISHED and not had_finished:
            apply_rules(participant)
    return outcomes


def _check(event: dict[str, Any]) -> Callable[[Visit], str] | str:
    """What applies the event, or what is wrong with it."""
    handler = EVENTS.get(str(event.get("type")))
    if handler is None:
        return f"An event's type is one of {', '.join(EVENTS)}."
    try:
        return partial(handler.apply, data=handler.run_validation(event))
    except serializers.ValidationError as error:
        return f"Wrong or missing: {', '.join(map(str, error.detail))}."


def _apply(visit: Visit, checked: Callable[[Visit], str] | str) -> dict[str, Any]:
    """A bad event is refused alone, so that it cannot hold up the answers queued behind it."""
    if isinstance(checked, str):
        return {"outcome": REJECTED, "detail": checked}
    try:
        return {"outcome": checked(visit)}
    except UserError as error:
        return {"outcome": REJECTED, "detail": str(error)}
