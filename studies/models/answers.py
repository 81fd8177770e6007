from typing import Any

from django.db import models

from studies.models.block import Block
from studies.models.item import Item
from studies.models.participant import Participant
from studies.models.slot import Pool


def protect_real(collector: Any, field: Any, responses: Any, using: str) -> None:
    """Answers that were paid for outlive any attempt to delete what they refer to."""
    real = responses.filter(participant__pool=Pool.REAL)
    if real.exists():
        models.PROTECT(collector, field, real, using)
    models.CASCADE(collector, field, responses, using)


class Response(models.Model):
    class Status(models.TextChoices):
        ANSWERED = "answered"
        NOT_CAUGHT = "not_caught"
        PLAYBACK_FAILED = "playback_failed"
        INTERRUPTED = "interrupted"

    participant = models.ForeignKey(Participant, protect_real, related_name="responses", db_index=False)
    trial = models.PositiveIntegerField(help_text="Counts through the whole visit, from 1.")
    position = models.PositiveIntegerField(help_text="Counts through the block, from 1.")
    block = models.ForeignKey(Block, protect_real, related_name="responses")
    item = models.ForeignKey(Item, protect_real, related_name="responses")
    conditions = models.JSONField(help_text="Their ids, in the order presented.")
    status = models.CharField(max_length=20, choices=Status)
    answer = models.JSONField()
    passed = models.BooleanField(null=True, help_text="Of a trap or gold trial that was heard.")
    plays = models.PositiveIntegerField()
    response_ms = models.PositiveIntegerField(null=True, help_text="From the end of playback to the answer.")
    focus_lost = models.PositiveIntegerField(
        default=0, help_text="Times that the page was left in the trial."
    )
    key = models.CharField(max_length=64, help_text="The browser's idempotency key.")
    saved_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "trial"], name="one_response_per_trial")
        ]

    def __str__(self) -> str:
        return f"{self.participant}, trial {self.trial}"


class Play(models.Model):
    class Event(models.TextChoices):
        STARTED = "started"
        ENDED = "ended"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="plays", db_index=False)
    trial = models.PositiveIntegerField()
    clip = models.PositiveSmallIntegerField()
    feedback = models.BooleanField()
    event = models.CharField(max_length=10, choices=Event)
    key = models.CharField(max_length=64)
    saved_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "trial", "key"], name="one_play_per_key")
        ]

    def __str__(self) -> str:
        return f"{self.participant}, trial {self.trial}: {self.event}"
