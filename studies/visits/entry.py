"""Who a link says that its visitor is."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

from studies.models import Pool, Study
from studies.models.recruiting import Recruiter
from studies.recruiting.links import read_pass

# Leaves out placeholders that a recruiter failed to fill in, such as {{%PROLIFIC_PID%}}.
PLAUSIBLE_ID = re.compile(r"[\w.@+|:=-]{1,200}")


@dataclass(frozen=True)
class Entry:
    pool: str = Pool.REAL.value
    group_id: int | None = None
    recruit_id: str = ""
    submission_hash: str = ""
    """Of something that only this person knows: the submission id, or their invitation."""
    address: str = ""


def read_entry(study: Study, entry_pass: str, query: Mapping[str, str], address: str) -> Entry:
    """Raises BadSignature for a pass that is not this study's."""
    if entry_pass:
        return Entry(*read_pass(study, entry_pass))
    given = {
        name.lower(): value.strip() for name, value in query.items() if PLAUSIBLE_ID.fullmatch(value.strip())
    }
    recruit_id = secret = ""
    if study.recruiter == Recruiter.INVITATION:
        secret = given.get("invite", "")
        recruit_id = study.invitations.filter(token=secret).values_list("recruit_id", flat=True).first() or ""
    elif study.recruiter != Recruiter.LINK:
        recruit_id = given.get(study.id_name.lower(), "")
        secret = given.get(study.submission_name.lower(), "")
    is_secret = bool(recruit_id and secret) and secret != recruit_id
    submission_hash = hashlib.sha256(secret.encode()).hexdigest() if is_secret else ""
    return Entry(recruit_id=recruit_id, submission_hash=submission_hash, address=address)
