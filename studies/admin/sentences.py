"""Which recordings a study uses, and for what."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from inference.admin.base import choice_in, go_back, page_of
from inference.admin.recordings import audio_response, search
from inference.errors import UserError
from inference.models import Corpus, Recording
from studies.admin.base import study_page, study_tab, study_view
from studies.admin.design_forms import editing, own_fields
from studies.building.sources import corpora_of
from studies.models import Item, Study
from studies.models.item import MAX_SENTENCES

PER_PAGE = 40
study_tab(10, "Sentences", "sentences")
ItemForm = forms.modelform_factory(Item, fields=own_fields(Item, "study", "recording"))


@study_view("sentences/", "sentences")
def sentences(request: HttpRequest, study: Study) -> HttpResponse:
    counts = dict(study.items.order_by().values_list("role").annotate(Count("pk")))
    role = choice_in(request, "role", counts, Item.Role.TEST)
    page = page_of(request, study.items.filter(role=role).select_related("recording__corpus"), PER_PAGE)
    roles = [(key, key.capitalize(), counts[key]) for key in Item.Role.values if key in counts]
    context = {"page": page, "roles": roles, "role": role, "role_choices": Item.Role.choices}
    return study_page(request, study, "sentences", **context)


@study_view("sentences/save/", "save_sentences")
@require_POST
def save_sentences(request: HttpRequest, study: Study) -> HttpResponse:
    with editing(study):
        for item in study.items.select_related("recording", "study"):
            if request.POST.get("remove") == str(item.pk):
                item.delete()
            elif f"{item.pk}-role" in request.POST:
                form = ItemForm(request.POST, instance=item, prefix=str(item.pk))
                if not form.is_valid():
                    raise UserError.of(
                        [f"{item}: {error}" for errors in form.errors.values() for error in errors]
                    )
                if form.has_changed():
                    form.save()
    messages.success(request, "Saved the sentences.")
    return go_back(request, study)


@study_view("sentences/add/", "add_sentences", "change")
def add_sentences(request: HttpRequest, study: Study) -> HttpResponse:
    study.require_draft()
    # Only the researcher's own corpora: a study shares the recordings that it has, not their neighbours.
    corpora = list(Corpus.for_user(request.user))
    if not corpora:
        raise UserError(
            "You are a member of no corpus. Upload recordings, or ask a corpus's owner to add you."
        )
    used = set(corpora_of(study))
    corpus = max(corpora, key=lambda corpus: (str(corpus.pk) == request.GET.get("corpus"), corpus in used))
    unused = search(corpus.recordings.exclude(items__study=study), request)
    if request.method != "POST":
        context = {"corpora": corpora, "corpus": corpus, "role_choices": Item.Role.choices}
        return study_page(request, study, "add_sentences", page=page_of(request, unused, PER_PAGE), **context)
    ticked = [pk for pk in request.POST.getlist("recording") if pk.isdecimal() and len(pk) < 15]
    chosen = unused if "all" in request.POST else unused.filter(pk__in=ticked)
    role = request.POST.get("role", "")
    with editing(study):
        if role not in Item.Role.values or not chosen.exists():
            raise UserError("Tick at least one recording, and choose its use.")
        if study.items.count() + chosen.count() > MAX_SENTENCES:
            raise UserError(f"A study holds at most {MAX_SENTENCES:,} sentences.")
        closed = study.conditions.exclude(ready_made__in=corpora).values("ready_made")
        if Recording.objects.filter(corpus__in=closed, name__in=chosen.values("name")).exists():
            raise UserError("That would add ready-made audio from a corpus that you are not a member of.")
        added = Item.objects.bulk_create(Item(study=study, recording=found, role=role) for found in chosen)
    messages.success(
        request, f"Added {len(added)}. A block's number of trials says how many a listener hears."
    )
    return redirect("admin:studies_study_sentences", study.pk)


@study_view("sentences/<int:item_id>/audio/", "sentence_audio")
def sentence_audio(request: HttpRequest, study: Study, item_id: int) -> HttpResponseBase:
    recording = get_object_or_404(study.items.select_related("recording"), pk=item_id).recording
    return audio_response(request, recording.file, recording.name)
