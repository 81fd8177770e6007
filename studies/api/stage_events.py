"""Events that move a listener between the pages around the trials."""

from typing import Any

from django.utils.crypto import salted_hmac
from rest_framework import serializers

from inference.errors import UserError
from studies.api.event import SAVED, Event, Measurement
from studies.models import Participant, Pool
from studies.screening import headphones
from studies.visits.stages import ORDER, stage_after
from studies.visits.visit import Visit
from studies.visits.withdrawal import withdraw

Stage = Participant.Stage


def headphone_seed(participant: Participant) -> int:
    """Another for each attempt, and unknown to the browser."""
    attempt = len(participant.headphone_scores)
    return int(salted_hmac("headphones", f"{participant.token} {attempt}").hexdigest(), 16)


class StageDone(Event):
    stage = serializers.ChoiceField([stage.value for stage in ORDER[:-1]])
    skip = serializers.BooleanField(default=False, help_text="Only in a preview or a simulation.")
    sample_rate = Measurement(required=False)
    answers = serializers.DictField(default=dict)
    attempt = serializers.IntegerField(default=1)
    picks = serializers.ListField(child=serializers.IntegerField(), default=list)

    def apply(self, visit: Visit, data: dict[str, Any]) -> str:
        participant = visit.participant
        if participant.stage != data["stage"]:
            return SAVED
        participant.sample_rate = data.get("sample_rate", participant.sample_rate)
        judge = {Stage.QUESTIONNAIRE: _questionnaire, Stage.HEADPHONES: _headphones}.get(
            Stage(participant.stage)
        )
        skipped = data["skip"] and participant.pool != Pool.REAL
        if skipped or judge is None or judge(participant, data):
            participant.stage = stage_after(participant.study, participant.stage)
        return SAVED


def _questionnaire(participant: Participant, data: dict[str, Any]) -> bool:
    questions = list(participant.study.questions.all())
    participant.questionnaire = {q.name: q.read(data["answers"].get(q.name)) for q in questions}
    participant.save(update_fields=["questionnaire"])
    for question in questions:
        if not question.admits(participant.questionnaire[question.name]):
            _screen_out(participant, f"question {question.name}")
            return False
    return True


def _headphones(participant: Participant, data: dict[str, Any]) -> bool:
    check = headphones.CHECKS[participant.study.headphone_check]
    # A retry of the first attempt must not be judged as the second.
    if data["attempt"] != len(participant.headphone_scores) + 1:
        return False
    if len(data["picks"]) != headphones.TRIALS:
        raise UserError(f"The headphone check has {headphones.TRIALS} trials.")
    right = headphones.score(headphone_seed(participant), data["picks"])
    participant.headphone_scores.append(right)
    participant.save(update_fields=["headphone_scores"])
    if right < check.pass_mark and data["attempt"] == check.attempts:
        _screen_out(participant, "headphone check")
    return right >= check.pass_mark


def _screen_out(participant: Participant, by: str) -> None:
    participant.screened_out_by = by
    participant.save(update_fields=["screened_out_by"])
    participant.end(Stage.SCREENED_OUT)


class Left(Event):
    def apply(self, visit: Visit, data: dict[str, Any]) -> str:
        if visit.participant.ended_at is None:
            visit.participant.feedback_due = False
            visit.participant.end(Stage.LEFT)
        return SAVED


class Withdrew(Event):
    def apply(self, visit: Visit, data: dict[str, Any]) -> str:
        withdraw(visit.participant)
        return SAVED
