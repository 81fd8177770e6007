"""Links to a study. The real pool is public; the others need a signed pass."""

from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.core import signing
from django.urls import reverse

from studies.models import Pool, Study
from studies.models.recruiting import Recruiter


def _signer(study: Study) -> signing.Signer:
    return signing.Signer(salt=f"study-pass:{study.pk}:{study.created_at.timestamp()}")


def sign_pass(study: Study, pool: str, group_id: int | None = None) -> str:
    return _signer(study).sign_object([pool, group_id])


def read_pass(study: Study, token: str) -> tuple[str, int | None]:
    """The pool and the group. Raises BadSignature, so that a mangled preview link takes no real slot."""
    pool, group_id = _signer(study).unsign_object(token)
    return pool, group_id


def listener_path(study: Study) -> str:
    return reverse("take-study", args=[study.slug])


def preview_path(study: Study, group_id: int | None = None) -> str:
    return f"{listener_path(study)}?{urlencode({'pass': sign_pass(study, Pool.PREVIEW, group_id)})}"


def recruiting_link(study: Study, request: Any = None) -> str:
    """The link as it is given to the recruiter, with the placeholders that the recruiter fills in."""
    origin = request.build_absolute_uri("/").rstrip("/") if request else "http://127.0.0.1:8000"
    link = (settings.PUBLIC_URL or origin) + listener_path(study)
    if study.recruiter == Recruiter.PROLIFIC:
        return f"{link}?{study.id_name}={{{{%PROLIFIC_PID%}}}}&{study.submission_name}={{{{%SESSION_ID%}}}}"
    return f"{link}?{study.id_name}=" if study.recruiter == Recruiter.GENERIC else link
