"""The live view, and each listener's answers."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from inference.admin.base import choice_in, page_of
from studies.admin.base import study_page, study_tab, study_view
from studies.admin.overview import unfinished_jobs
from studies.models import Participant, Pool, Response, Study
from studies.recruiting.monitor import Monitor

LAST_ANSWERS = 3
study_tab(50, "Listeners", "listeners")


@study_view("listeners/", "listeners")
def listeners(request: HttpRequest, study: Study) -> HttpResponse:
    sizes = dict(study.participants.order_by().values_list("pool").annotate(Count("pk")))
    pool = choice_in(request, "pool", Pool.values, Pool.REAL.value)
    monitor, jobs = Monitor(study, pool), unfinished_jobs(study)
    lists = {"flagged": monitor.flagged, "all": monitor.listeners}
    shown = choice_in(request, "show", lists, "flagged" if monitor.flagged else "all")
    page = page_of(request, lists[shown], 20)
    groups, drop_outs = monitor.groups(), monitor.drop_outs()
    names = {row["group"].pk: row["group"].name for row in groups}
    recent = _last_answers([seen.pk for seen in page])
    return study_page(
        request,
        study,
        "listeners",
        pool=pool,
        pools=[(choice, sizes.get(choice, 0)) for choice in Pool if choice in (Pool.REAL, pool, *sizes)],
        states=monitor.states,
        median=_clock(monitor.median_seconds),
        groups=groups,
        filled=sum(row["filled"] for row in groups),
        slots=sum(row["group"].listeners for row in groups),
        drop_outs=drop_outs,
        most_dropped=max((count for _, count in drop_outs), default=0),
        lists=[(name, len(found)) for name, found in lists.items()],
        shown=shown,
        page=page,
        rows=[
            (
                seen,
                Participant(pk=seen.pk, pool=pool).label,
                names.get(seen.group_id, ""),
                _clock(seen.seconds),
                recent[seen.pk],
            )
            for seen in page
        ],
        jobs=jobs,
        busy=study.state == Study.State.OPEN
        or monitor.states["active"]
        or any(job.is_active for job in jobs),
    )


@study_view("listeners/<int:participant_id>/", "listener")
def listener(request: HttpRequest, study: Study, participant_id: int) -> HttpResponse:
    visits = study.participants.select_related("slot__row__group", "consent").prefetch_related(
        "overrides__by"
    )
    participant = get_object_or_404(visits, pk=participant_id)
    names = dict(study.conditions.values_list("pk", "name"))
    answers = [
        {
            "response": response,
            "conditions": [names.get(pk, "(deleted)") for pk in response.conditions],
            "answer": _in_words(response.answer),
        }
        for response in participant.responses.select_related("block", "item__recording").order_by("trial")
    ]
    finished = participant.finished_at
    return study_page(
        request,
        study,
        "listener",
        participant=participant,
        took=_clock((finished - participant.joined_at).total_seconds() if finished else None),
        answers=answers,
    )


def _last_answers(listeners: list[int]) -> dict[int, list[str]]:
    last = Response.objects.filter(
        participant__in=listeners, trial__gt=F("participant__answered") - LAST_ANSWERS
    )
    answers = defaultdict(list)
    for pk, answer in last.order_by("trial").values_list("participant", "answer"):
        answers[pk].append(_in_words(answer) or "—")
    return answers


def _in_words(answer: dict[str, Any]) -> str:
    if "text" in answer:
        return answer["text"]
    return "; ".join(", ".join(map(str, v)) if isinstance(v, list) else str(v) for v in answer.values())


def _clock(seconds: float | None) -> str:
    return "" if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60))
