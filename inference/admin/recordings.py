"""A corpus's recordings: listen, correct their texts, and confirm drafts."""

import mimetypes
import unicodedata
from pathlib import PurePosixPath

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, ProtectedError, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from inference.admin.base import admin_page, choice_in, go_back, page_of, search_words
from inference.corpora.gathering import MAX_TEXT_CHARS
from inference.errors import UserError
from inference.jobs.corpora import draft_texts
from inference.models import Corpus, Job, Recording
from inference.stored.importing import discard_files
from inference.stored.ranges import ranged_response

PER_PAGE = 50
FILTERS = {
    "all": ("All", Q(pk__isnull=False)),
    "blank": ("No text", Q(text="")),
    "drafts": ("Drafts", Q(text_is_draft=True)),
    "flagged": ("Flagged", ~Q(flags="")),
}


def search(recordings: QuerySet[Recording], request: HttpRequest) -> QuerySet[Recording]:
    words = search_words(request)
    found = Q(name__icontains=words) | Q(text__icontains=words) | Q(speaker__iexact=words)
    return recordings.filter(found) if words else recordings


def recording_list(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    counts = corpus.recordings.aggregate(**{key: Count("pk", filter=q) for key, (_, q) in FILTERS.items()})
    shown = choice_in(request, "show", FILTERS, "all")
    page = page_of(request, search(corpus.recordings.filter(FILTERS[shown][1]), request), PER_PAGE)
    jobs = [job for job in Job.about(corpus)[:1] if job.state != Job.State.DONE]
    return admin_page(
        request,
        "inference/corpus.html",
        corpus.name,
        corpus=corpus,
        page=page,
        filters=[(key, title, counts[key]) for key, (title, _) in FILTERS.items()],
        shown=shown,
        counts=counts,
        has_drafts=any(recording.text_is_draft for recording in page),
        jobs=jobs,
        busy=any(job.is_active for job in jobs),
        can_change=corpus.allows(request.user, "change"),
    )


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split()))


@require_POST
@transaction.atomic
def save_texts(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    """Writes only what was changed on the page, so that a draft or a colleague's edit since is kept."""
    ids = [
        key[5:] for key in request.POST if key.startswith("text-") and key[5:].isdecimal() and len(key) < 20
    ]
    changed = 0
    for recording in corpus.recordings.filter(pk__in=ids):
        text, seen = (_tidy(request.POST.get(f"{name}-{recording.pk}", "")) for name in ("text", "seen"))
        if len(text) > MAX_TEXT_CHARS:
            raise UserError(f"{recording}: a text holds at most {MAX_TEXT_CHARS:,} characters.")
        confirmed = "confirm" in request.POST and recording.text_is_draft and text == _tidy(recording.text)
        if text != seen or confirmed:
            changed += corpus.recordings.filter(pk=recording.pk).update(text=text, text_is_draft=False)
    messages.success(request, f"Saved {changed} text{'' if changed == 1 else 's'}.")
    return go_back(request, corpus)


@require_POST
def draft(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    draft_texts.enqueue(
        f"Draft the texts of “{corpus}”", subject=corpus, by=request.user, corpus_id=corpus.pk
    )
    return go_back(request, corpus)


def audio_response(request: HttpRequest, stored: str, name: str) -> HttpResponseBase:
    kind = mimetypes.guess_type(stored)[0] or ""
    kind = kind if kind.startswith(("audio/", "video/")) else "application/octet-stream"
    return ranged_response(request, stored, kind, PurePosixPath(name).name + PurePosixPath(stored).suffix)


def audio(request: HttpRequest, corpus: Corpus, recording_id: int) -> HttpResponseBase:
    recording = get_object_or_404(corpus.recordings, pk=recording_id)
    return audio_response(request, recording.file, recording.name)


@require_POST
def remove(request: HttpRequest, corpus: Corpus, recording_id: int) -> HttpResponse:
    recording = get_object_or_404(corpus.recordings, pk=recording_id)
    try:
        with transaction.atomic():
            recording.delete()
    except ProtectedError:
        raise UserError(f"“{recording}” cannot be deleted. A study uses it.") from None
    discard_files([recording.file])
    messages.success(request, f"Deleted “{recording}”.")
    return go_back(request, corpus)
