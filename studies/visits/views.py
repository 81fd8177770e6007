"""The one page that a listener loads. Opening it takes no slot; agreeing to take part does."""

from functools import cache
from uuid import uuid4

from django.conf import settings
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from studies.api.limits import address_hash
from studies.markup import render_markdown
from studies.models import Row, Study
from studies.models.recruiting import Recruiter
from studies.visits.arrival import refusal, returning
from studies.visits.entry import read_entry
from studies.visits.joined_modules import join_modules
from studies.visits.script import Script, script_of


@require_safe
@never_cache
def take_study(request: HttpRequest, slug: str) -> HttpResponse:
    study = get_object_or_404(Study, slug=slug)
    entry_pass = request.GET.get("pass", "")
    try:
        entry = read_entry(study, entry_pass, request.GET.dict(), address_hash(request, study.pk))
    except BadSignature:
        raise Http404 from None
    ways_out = {end: study.way_out(end, entry.recruit_id) for end in ("declined", "full")}
    config = {
        "slug": study.slug,
        "pass": entry_pass,
        "refusal": refusal(study, entry),
        "is_returning": returning(study, entry) is not None,
        "person": entry.recruit_id.lower(),
        "is_lab": study.recruiter == Recruiter.LAB,
        "consent_digest": study.consent_digest,
        "ways_out": {} if entry_pass else ways_out,
    }
    context = {"config": config} if config["refusal"] == "not_open" else _study_context(study, config)
    with translation.override(study.language):
        return render(request, "participant/page.html", context)


@require_safe
@cache_control(max_age=60)
def page_script(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_script(), content_type="text/javascript; charset=utf-8")


@cache
def _script() -> bytes:
    return join_modules(settings.ASSETS / "static" / "participant").encode()


def _study_context(study: Study, config: dict) -> dict:
    script = script_of(study)
    tasks = sorted({block.task.name for block in script.blocks.values()})
    return {
        "config": config | {"level_dbfs": study.level_dbfs, "tasks": tasks},
        "title": study.title,
        "is_preview": bool(config["pass"]),
        "is_synthetic": script.is_synthetic,
        # What follows is for screens that the template keeps until this changes. A draft's are never reused.
        "version": (
            study.build_id if study.is_frozen else uuid4(),
            study.title,
            study.consent,
            study.instructions,
        ),
        "questions": study.questions.all(),
        "consent": render_markdown(study.consent),
        "instructions": render_markdown(study.instructions),
        "minutes": lambda: _minutes(study, script),
        "tasks": tasks,
    }


def _minutes(study: Study, script: Script) -> int:
    plan = Row.objects.filter(group__study=study, rank=0).values_list("trials", flat=True).get()
    return max(1, round(script.seconds(plan) / 60))
