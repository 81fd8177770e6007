"""Let a listener in, let them back in, or say why not."""

from django.db import IntegrityError
from django.db.models import QuerySet

from studies.building.design import Design
from studies.models import ConsentVersion, Participant, Pool, Slot, Study
from studies.visits.entry import Entry
from studies.visits.stages import stage_after
from studies.visits.writing import queued_transaction


class TurnedAway(Exception):
    """Its argument names the page that says why."""


def returning(study: Study, entry: Entry) -> Participant | None:
    """The visit that this link resumes. A recruiter's id alone resumes none: others may know it."""
    if not entry.submission_hash:
        return None
    return _visits(entry).filter(study=study, submission_hash=entry.submission_hash).first()


def refusal(study: Study, entry: Entry) -> str:
    """Why a new listener cannot start now, or empty. Takes no slot."""
    if (reason := _barred(study, entry)) or entry.pool != Pool.REAL:
        return reason
    return "" if Slot.next_for(study, entry.pool, None, entry.address) else "full"


def _barred(study: Study, entry: Entry) -> str:
    if entry.pool != Pool.REAL:
        return "" if Design(study).is_built else "not_open"
    if study.state != Study.State.OPEN:
        return "closed" if study.is_frozen else "not_open"
    if not entry.recruit_id and (study.knows_people or study.follow_up_of_id):
        return "incomplete_link"
    if entry.recruit_id:
        if _visits(entry).filter(study=study).exists():
            return "taken_part"
        barred = _visits(entry).filter(study__in=study.barred_by.all()).exists()
        if barred or (study.follow_up_of_id and not _earlier_visit(study, entry)):
            return "not_eligible"
    return ""


def admit(study: Study, entry: Entry, join_key: str, consent_digest: str | None) -> Participant:
    """The browser makes up the key, so that a retried request finds its visit and takes no second slot.

    `consent_digest` is that of the text agreed to, and None for someone who only asks to resume.
    """
    try:
        if reason := _barred(study, entry):
            raise TurnedAway(reason)
        if consent_digest != study.consent_digest:
            raise TurnedAway("consent_changed")
        return _enrol(study, entry, join_key)
    except (IntegrityError, TurnedAway) as error:
        if visit := study.participants.filter(join_key=join_key).first() or returning(study, entry):
            return visit
        if isinstance(error, IntegrityError):
            raise TurnedAway("taken_part") from error
        raise


def _enrol(study: Study, entry: Entry, join_key: str) -> Participant:
    # All that can be is looked up first, since nobody's answer is saved during the transaction.
    participant = Participant(
        study=study,
        pool=entry.pool,
        join_key=join_key,
        recruit_id=entry.recruit_id,
        submission_hash=entry.submission_hash,
        earlier_visit=_earlier_visit(study, entry),
        stage=stage_after(study, None),
    )
    agreed = {"study": study, "digest": study.consent_digest}
    consent = ConsentVersion.objects.filter(**agreed).first()
    with queued_transaction():
        participant.consent = (
            consent or ConsentVersion.objects.get_or_create(**agreed, defaults={"text": study.consent})[0]
        )
        participant.save()
        if not participant.take_slot(entry.group_id, entry.address):
            raise TurnedAway("full")
    return participant


def _visits(entry: Entry) -> QuerySet[Participant]:
    return Participant.objects.filter(pool=Pool.REAL, recruit_id__iexact=entry.recruit_id)


def _earlier_visit(study: Study, entry: Entry) -> Participant | None:
    if not (study.follow_up_of_id and entry.recruit_id):
        return None
    return _visits(entry).filter(study=study.follow_up_of_id, stage=Participant.Stage.FINISHED).first()
