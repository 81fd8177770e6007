"""Corpora: the list, and each one's details and members."""

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from inference.admin import recordings
from inference.admin.base import admin_page, nav_link, page_of
from inference.admin.forms import bound_data
from inference.admin.members import members_context
from inference.admin.shared import SharedAdmin
from inference.admin.uploading import upload_corpus
from inference.jobs.corpora import discard_recordings
from inference.models import Corpus

nav_link(20, "Corpora", "library_music", "admin:inference_corpus_changelist")


class CorpusForm(forms.ModelForm):
    class Meta:
        model = Corpus
        fields = ["name", "language", "synthetic", "credit"]


def corpus_list(request: HttpRequest) -> HttpResponse:
    corpora = Corpus.for_user(request.user).annotate(
        size=Count("recordings"),
        minutes=Sum("recordings__duration", default=0) / 60,
        untexted=Count("recordings", filter=Q(recordings__text="")),
        drafts=Count("recordings", filter=Q(recordings__text_is_draft=True)),
        flagged=Count("recordings", filter=~Q(recordings__flags="")),
    )
    return admin_page(
        request, "inference/corpora.html", "Corpora", page=page_of(request, corpora.order_by("name"), 50)
    )


def corpus_details(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    title, form = corpus.name, CorpusForm(bound_data(request), instance=corpus)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect(corpus)
    context = members_context(request, corpus) | {"can_change": corpus.allows(request.user, "change")}
    return admin_page(request, "inference/corpus_details.html", title, corpus=corpus, form=form, **context)


@admin.register(Corpus)
class CorpusAdmin(SharedAdmin):
    def pages(self) -> list[URLPattern]:
        return [
            self.open_page("", "changelist", corpus_list),
            self.open_page("add/", "add", upload_corpus),
            self.member_page("", "change", recordings.recording_list),
            self.member_page("details/", "details", corpus_details),
            self.member_page("texts/", "texts", recordings.save_texts),
            self.member_page("draft/", "draft", recordings.draft),
            self.member_page("recordings/<int:recording_id>/", "audio", recordings.audio),
            self.member_page("recordings/<int:recording_id>/delete/", "remove", recordings.remove),
        ]

    def remove(self, obj: Corpus) -> None:
        files = list(obj.recordings.values_list("file", flat=True))
        obj.delete()
        discard_recordings.enqueue(f"Delete the files of “{obj}”", files=files)
