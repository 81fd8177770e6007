from collections.abc import Iterable

from inference.errors import UserError
from studies.models import Invitation, Participant, Pool, Study

MAX_INVITATIONS = 10_000
MAX_CHARACTERS = 200


def invite(study: Study, names: Iterable[str]) -> int:
    """One link for each person who has none. Returns how many were made."""
    known = {name.lower() for name in study.invitations.values_list("recruit_id", flat=True)}
    new = {name.lower(): name for name in map(str.strip, names) if name and name.lower() not in known}
    if len(known) + len(new) > MAX_INVITATIONS:
        raise UserError(f"A study takes at most {MAX_INVITATIONS:,} invitations.")
    if too_long := [name for name in new.values() if len(name) > MAX_CHARACTERS]:
        raise UserError(
            f"“{too_long[0][:30]}…” is over {MAX_CHARACTERS} characters. Give one name or id a line."
        )
    invitations = [Invitation(study=study, recruit_id=name) for name in new.values()]
    Invitation.objects.bulk_create(invitations, ignore_conflicts=True)
    return len(invitations)


def finishers(study: Study) -> list[str]:
    """Those who can be invited back."""
    finished = study.participants.filter(pool=Pool.REAL, stage=Participant.Stage.FINISHED)
    return list(finished.exclude(recruit_id="").values_list("recruit_id", flat=True))
