from typing import Any

from rest_framework import serializers

from inference.errors import UserError
from studies.api.event import SAVED, SUPERSEDED, Event, Measurement
from studies.models import Participant, Play, Response
from studies.screening.catch_trials import passed
from studies.visits.hot_queries import log_play, save_response
from studies.visits.visit import Visit

Stage = Participant.Stage


class Played(Event):
    trial = serializers.IntegerField(min_value=1)
    clip = serializers.IntegerField(min_value=0, max_value=99, default=0)
    event = serializers.ChoiceField(Play.Event.values)
    feedback = serializers.BooleanField(default=False)

    def apply(self, visit: Visit, data: dict[str, Any]) -> str:
        if data["trial"] > min(visit.participant.answered + 1, len(visit.plan)):
            raise UserError("That trial has not been reached.")
        log_play(visit.participant, **data)
        return SAVED


class Answered(Event):
    trial = serializers.IntegerField(min_value=1)
    answer = serializers.DictField(allow_null=True, help_text="Null if the clip was not heard.")
    playback_failed = serializers.BooleanField(default=False)
    response_ms = Measurement(allow_null=True, default=None)
    focus_lost = Measurement(default=0)

    def apply(self, visit: Visit, data: dict[str, Any]) -> str:
        participant, number = visit.participant, data["trial"]
        if number <= participant.answered:
            # The same key is a retry; another is a second tab, and the first answer stands.
            return (
                SAVED if participant.responses.filter(trial=number, key=data["key"]).exists() else SUPERSEDED
            )
        if (
            participant.stage != Stage.TRIALS
            or number != participant.answered + 1
            or number > len(visit.plan)
        ):
            raise UserError("That trial has not been reached.")
        trial, plays = visit.trial(number), visit.plays(number)
        task, clips = trial.block.task, range(len(trial.conditions))
        answer = {} if data["answer"] is None else task.clean(data["answer"], trial)
        # What was not heard to its end is missing data, never a wrong answer.
        if heard := bool(answer) and all(plays[clip, Play.Event.ENDED] for clip in clips):
            status = task.status(answer)
        else:
            status = (
                Response.Status.PLAYBACK_FAILED if data["playback_failed"] else Response.Status.INTERRUPTED
            )
        save_response(
            participant_id=participant.pk,
            trial=number,
            position=trial.position,
            block_id=trial.block.id,
            item_id=trial.item.pk,
            conditions=[condition.pk for condition in trial.conditions],
            status=status,
            answer=answer,
            passed=passed(trial, answer) if heard else None,
            plays=sum(plays[clip, Play.Event.STARTED] for clip in clips),
            **{name: data[name] for name in ("key", "response_ms", "focus_lost")},
        )
        participant.answered, participant.feedback_due = number, heard and trial.block.feedback
        if number == len(visit.plan):
            participant.end(Stage.FINISHED)
        return SAVED


class FeedbackDone(Event):
    trial = serializers.IntegerField(min_value=1)

    def apply(self, visit: Visit, data: dict[str, Any]) -> str:
        if data["trial"] == visit.participant.answered:
            visit.participant.feedback_due = False
        return SAVED
