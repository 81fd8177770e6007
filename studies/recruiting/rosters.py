"""Tables of people. The one with recruiters' ids holds no answers, and the other no ids."""

from typing import Any

from django.db.models import QuerySet

from studies.models import Participant, Pool, Study

Table = tuple[list[str], list[list[Any]]]


def _real(study: Study) -> QuerySet[Participant]:
    visits = study.participants.filter(pool=Pool.REAL).select_related(
        "slot__row__group", "consent", "earlier_visit"
    )
    return visits.defer("slot__row__trials", "consent__text")


def approval_list(study: Study) -> Table:
    header = [
        "recruiter_id",
        "listener",
        "outcome",
        "payment",
        "why_withheld",
        "usable",
        "why_not",
        "started",
        "ended",
    ]
    return header, [
        [
            visit.recruit_id,
            visit.label,
            visit.stage if visit.ended_at else "unfinished",
            _payment(visit),
            visit.withheld,
            "no" if _why_unusable(visit) else "yes",
            _why_unusable(visit),
            visit.joined_at.isoformat(timespec="seconds"),
            visit.ended_at and visit.ended_at.isoformat(timespec="seconds"),
        ]
        for visit in _real(study)
    ]


def approved_ids(study: Study) -> list[str]:
    approved = study.participants.filter(pool=Pool.REAL, finished_at__isnull=False, withheld="")
    return list(approved.exclude(recruit_id="").values_list("recruit_id", flat=True))


def listener_table(study: Study) -> Table:
    questions = list(study.questions.values_list("name", flat=True))
    header = [
        "listener",
        "group",
        "stage",
        "set_aside",
        "screened_out_by",
        "consent_version",
        "headphone_scores",
    ]
    header += ["sample_rate", "earlier_listener", *(f"q_{name}" for name in questions)]
    return header, [
        [
            visit.label,
            visit.slot and visit.slot.row.group.name,
            visit.stage,
            visit.set_aside,
            visit.screened_out_by,
            visit.consent,
            " ".join(map(str, visit.headphone_scores)),
            visit.sample_rate,
            visit.earlier_visit,
            *(visit.questionnaire.get(name) for name in questions),
        ]
        for visit in _real(study).exclude(stage=Participant.Stage.WITHDRAWN)
    ]


def _payment(visit: Participant) -> str:
    if visit.withheld:
        return "withhold"
    return "approve" if visit.is_approved else "screen-out" if visit.screened_out_by else "none"


def _why_unusable(visit: Participant) -> str:
    if visit.stage in (Participant.Stage.WITHDRAWN, Participant.Stage.SCREENED_OUT):
        return visit.get_stage_display().lower()
    return visit.set_aside
