"""How recruiting is going. The number of queries does not depend on the number of listeners."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from statistics import median
from typing import Any

from django.db.models import Count
from django.utils import timezone

from studies.models import Group, Participant, Response, Slot, Study

Stage, Status = Participant.Stage, Response.Status
TRIALS_PER_BIN = 5
MANY_UNHEARD = 3


@dataclass
class Seen:
    """One listener, as the live view shows them."""

    pk: int
    group_id: int | None
    stage: str
    answered: int
    seconds: float | None
    """From arrival to the last answer, if they finished."""
    state: str
    """finished, active, dropped, or the stage that ended the visit for another reason."""
    flags: list[str] = field(default_factory=list)

    @property
    def page(self) -> tuple[int, str]:
        """Where they stand or stopped, with its rank in a visit."""
        if self.answered:
            first = self.answered // TRIALS_PER_BIN * TRIALS_PER_BIN + 1
            return 100 + first, f"Trials {max(2, first)} to {first + TRIALS_PER_BIN - 1}"
        if self.stage == Stage.LEFT:
            return 99, "Stopped before a first answer"
        return (
            (100, "Trial 1")
            if self.stage == Stage.TRIALS
            else (Stage.values.index(self.stage), Stage(self.stage).label.capitalize())
        )


@dataclass
class Monitor:
    study: Study
    pool: str

    @cached_property
    def listeners(self) -> list[Seen]:
        """The newest first."""
        silent_since = timezone.now() - timedelta(minutes=self.study.lease_minutes)
        rows = self.study.participants.filter(pool=self.pool).order_by("-pk")
        columns = ("pk", "slot__row__group", "stage", "answered", "joined_at", "finished_at", "last_seen_at")
        listeners = []
        for pk, group, stage, answered, joined, finished, seen, *reasons in rows.values_list(
            *columns, "exclusion", "withheld"
        ):
            if stage in (Stage.FINISHED, Stage.SCREENED_OUT, Stage.WITHDRAWN):
                state = stage
            else:
                state = "dropped" if stage == Stage.LEFT or seen < silent_since else "active"
            seconds = (finished - joined).total_seconds() if finished else None
            flags = [
                f"{name}: {why}"
                for name, why in zip(("Excluded", "Not approved"), reasons, strict=True)
                if why
            ]
            listeners.append(Seen(pk, group, stage, answered, seconds, state, flags))
        return listeners

    @cached_property
    def states(self) -> Counter[str]:
        return Counter(listener.state for listener in self.listeners)

    @cached_property
    def median_seconds(self) -> float | None:
        times = [listener.seconds for listener in self.listeners if listener.seconds is not None]
        return median(times) if times else None

    @cached_property
    def flagged(self) -> list[Seen]:
        """Those whom a rule or a researcher has marked, and those who merely deserve a look."""
        odd = Response.objects.filter(participant__study=self.study, participant__pool=self.pool)
        counts = (
            odd.exclude(status=Status.ANSWERED).values_list("participant", "status").annotate(Count("pk"))
        )
        statuses = Counter({(pk, status): count for pk, status, count in counts})
        for seen in self.listeners:
            unheard = statuses[seen.pk, Status.PLAYBACK_FAILED] + statuses[seen.pk, Status.INTERRUPTED]
            if unheard >= MANY_UNHEARD:
                seen.flags.append(f"{unheard} clips not heard to their end")
            if (missed := statuses[seen.pk, Status.NOT_CAUGHT]) >= max(MANY_UNHEARD, seen.answered / 2):
                seen.flags.append(f"Caught nothing in {missed} of {seen.answered} trials")
            if seen.seconds is not None and seen.seconds < (self.median_seconds or 0) / 2:
                seen.flags.append("Took under half the median time")
        return [seen for seen in self.listeners if seen.flags]

    def drop_outs(self) -> list[tuple[str, int]]:
        pages = Counter(seen.page for seen in self.listeners if seen.state == "dropped")
        return [(str(name), count) for (_, name), count in sorted(pages.items())]

    def groups(self) -> list[dict[str, Any]]:
        owned = Slot.objects.filter(study=self.study, pool=self.pool, owner__isnull=False)
        filled = dict(owned.values_list("row__group").annotate(Count("pk")))
        states = Counter((seen.group_id, seen.state) for seen in self.listeners)
        return [
            {"group": group, "filled": filled.get(group.pk, 0)}
            | {state: states[group.pk, state] for state in ("active", "dropped")}
            for group in Group.objects.filter(study=self.study)
        ]
