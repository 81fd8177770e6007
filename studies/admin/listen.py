"""Build the stimuli, hear and see them, and see what a recogniser makes of them."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
from django.db.models import Case, Exists, OuterRef, When
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from inference.admin.base import page_of
from inference.admin.recordings import audio_response
from studies.admin.base import study_page, study_tab, study_view
from studies.admin.overview import unfinished_jobs
from studies.building.build import start_build
from studies.building.design import Design
from studies.building.dry_run import counts_words, dry_run, dry_run_warnings, heard_in
from studies.models import Clip, Item, Study

MOST_CELLS = 60
SLOWEST, FASTEST = 0.5, 8
CURVE_POINTS = 120
TEST_FIRST = Case(When(role=Item.Role.TEST, then=0), default=1)
study_tab(30, "Listen", "listen")


@study_view("build/", "build")
@require_POST
def build(request: HttpRequest, study: Study) -> HttpResponse:
    start_build(study, request.user)
    return redirect("admin:studies_study_listen", study.pk)


@study_view("listen/", "listen")
def listen(request: HttpRequest, study: Study) -> HttpResponse:
    jobs, outcomes = unfinished_jobs(study), dry_run(study)
    conditions = list(study.conditions.filter(Exists(Clip.objects.filter(condition=OuterRef("pk")))))
    heard = study.items.filter(Exists(Clip.objects.filter(item=OuterRef("pk")))).order_by(TEST_FIRST, "pk")
    page = page_of(
        request,
        heard.select_related("recording__corpus"),
        max(2, min(10, MOST_CELLS // max(1, len(conditions)))),
    )
    rows = _rows(study, list(page), [condition.pk for condition in conditions])
    return study_page(
        request,
        study,
        "listen",
        jobs=jobs,
        busy=any(job.is_active for job in jobs),
        is_built=Design(study).is_built,
        outcomes=outcomes,
        warnings=dry_run_warnings(outcomes),
        counts_words=not page or counts_words(study, page[0].recording.corpus.language),
        conditions=conditions,
        page=page,
        rows=rows,
        has_curves=any(cell and cell["curve"] for _, cells in rows for cell in cells),
    )


def _rows(study: Study, items: list[Item], conditions: list[int]) -> list[tuple[Item, list[Any]]]:
    shown = Clip.objects.filter(item__in=items, condition__isnull=False)
    transcripts = defaultdict(list)
    for (pk, model), (_, text, percent) in heard_in(study, shown).items():
        transcripts[pk].append({"model": model, "text": text, "percent": percent})
    clips = list(shown.select_related("rendition__stimulus", "condition"))
    longest = max((clip.rendition.stimulus.duration for clip in clips), default=0) or 1
    cells = {
        (clip.item_id, clip.condition_id): {
            "clip": clip,
            "seconds": clip.rendition.stimulus.duration,
            "width": f"{100 * clip.rendition.stimulus.duration / longest:.1f}",
            "curve": speed_curve(clip.rendition.stimulus.time_map),
            "transcripts": transcripts[clip.pk],
        }
        for clip in clips
    }
    return [(item, [cells.get((item.pk, condition)) for condition in conditions]) for item in items]


def speed_curve(time_map: list[list[float]] | None) -> str:
    """SVG points in a unit square: time across, speed upwards on a log scale. Empty if it is constant."""
    if not time_map or len(time_map) <= 2:
        return ""
    source, output = np.array(time_map).T
    edges = np.linspace(0, output[-1], CURVE_POINTS + 1)
    speeds = np.diff(np.interp(edges, output, source)) / np.diff(edges)
    heights = np.log(np.clip(speeds, SLOWEST, FASTEST) / SLOWEST) / math.log(FASTEST / SLOWEST)
    return " ".join(f"{(i + 0.5) / CURVE_POINTS:.3f},{1 - height:.3f}" for i, height in enumerate(heights))


@study_view("listen/<int:clip_id>.wav", "clip")
def clip_audio(request: HttpRequest, study: Study, clip_id: int) -> HttpResponseBase:
    clip = get_object_or_404(
        Clip.objects.select_related("rendition", "item__recording", "condition"),
        pk=clip_id,
        item__study=study,
    )
    return audio_response(request, clip.rendition.file, f"{clip.item} {clip.condition or 'clear'}")
