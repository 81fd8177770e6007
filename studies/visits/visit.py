"""Where a listener stands, and what they may hear next."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from django.utils.crypto import salted_hmac

from inference.response_table import MISSING_STATUSES
from studies.models import Participant, Play, Response
from studies.tasks.base import Answer
from studies.visits.hot_queries import find_visit, plays_in
from studies.visits.script import TRIAL_FIELDS, Script, ScriptBlock, Sound, Trial

TRIALS_AHEAD = 3


@dataclass
class Visit:
    participant: Participant
    script: Script
    _plan: list[Any]

    @classmethod
    def with_token(cls, token: str) -> "Visit | None":
        found = find_visit(token)
        return cls(*found) if found else None

    @property
    def plan(self) -> list[Any]:
        return self._plan if self.participant.slot_id else []

    def trial(self, number: int) -> Trial:
        trial = self.script.trial(self.plan, number)
        if not trial.block.task.adaptive:
            return trial
        earlier = [answer for past, answer in self.answers(trial.block) if past.number < number]
        return replace(trial, conditions=trial.block.task.adapt(trial.block, earlier))

    def answers(self, block: ScriptBlock) -> list[tuple[Trial, Answer]]:
        """The block's trials that were heard and answered."""
        responses = Response.objects.filter(participant=self.participant.pk, block=block.id)
        heard = responses.exclude(status__in=MISSING_STATUSES).order_by("trial")
        return [(self.script.answered(row), row["answer"]) for row in heard.values(*TRIAL_FIELDS, "answer")]

    @property
    def upcoming(self) -> list[Trial]:
        """The current trial, and those that may be fetched ahead."""
        if self.participant.ended_at:
            return []
        first = self.participant.answered + 1
        numbers = range(first, min(first + TRIALS_AHEAD, len(self.plan) + 1))
        return [
            self.trial(n) for n in takewhile(lambda n: n == first or not self._awaits_answers(n), numbers)
        ]

    def _awaits_answers(self, number: int) -> bool:
        planned = self.script.trial(self.plan, number)
        return planned.block.task.adaptive and planned.position > 1

    @property
    def feedback_trial(self) -> Trial | None:
        return self.trial(self.participant.answered) if self.participant.feedback_due else None

    def plays(self, number: int) -> Counter[tuple[int, str]]:
        """How often each (clip, event) was reported in a trial, feedback aside."""
        return Counter(plays_in(self.participant, number))

    def sound_keys(self, trial: Trial, feedback: bool = False) -> dict[str, Sound]:
        """Opaque names, which differ between listeners, trials and clips even for one file."""
        sounds = self.script.feedback_sounds(trial) if feedback else self.script.trial_sounds(trial)
        purpose = f"{self.participant.token} {trial.number} {feedback}"
        return {salted_hmac("audio", f"{purpose} {i}").hexdigest(): sound for i, sound in enumerate(sounds)}

    def sound(self, number: int, key: str) -> Sound | None:
        """None unless the listener may hear it now."""
        if (trial := self.feedback_trial) and trial.number == number:
            return self.sound_keys(trial, feedback=True).get(key)
        for trial in self.upcoming:
            if trial.number == number and key in (sounds := self.sound_keys(trial)):
                started = self.plays(number)[list(sounds).index(key), Play.Event.STARTED]
                return sounds[key] if started < trial.block.params["plays"] else None
        return None
