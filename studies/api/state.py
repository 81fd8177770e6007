from typing import Any

from studies.api.trial_state import trial_state
from studies.markup import render_markdown
from studies.models import Participant, Pool
from studies.screening.headphones import TRIALS
from studies.visits.visit import Visit


def visit_state(visit: Visit) -> dict[str, Any]:
    participant = visit.participant
    state = trial_state(visit) | {"stage": participant.stage, "completion_code": None}
    if participant.stage == Participant.Stage.HEADPHONES:
        attempt = len(participant.headphone_scores) + 1
        urls = [f"/api/visit/headphones/{attempt}/{trial}" for trial in range(TRIALS)]
        state["headphones"] = {"check": participant.study.headphone_check, "attempt": attempt, "urls": urls}
    return state | _ending(participant)


def _ending(participant: Participant) -> dict[str, Any]:
    if not (participant.finished_at or participant.screened_out_by):
        return {}
    study = participant.study
    way_out = study.way_out(
        "completion" if participant.finished_at else "screened_out", participant.recruit_id
    )
    if participant.pool != Pool.REAL:
        # A preview link gets passed around, and must not be a short cut to payment.
        way_out = {"code": "PREVIEW", "url": ""}
    if participant.finished_at:
        return {
            "way_out": way_out,
            "completion_code": way_out["code"],
            "debrief": render_markdown(study.debrief),
        }
    return {"way_out": way_out}
