"""The first page: every study, its state and its next step."""

from typing import Any

from django.db.models import Count, Max, Q
from django.http import HttpRequest

from inference.admin.base import nav_link, page_of, search_words
from inference.models import Job
from studies.admin.next_step import PATH, next_step
from studies.models import Pool, Slot, Study

nav_link(10, "Studies", "science", "admin:index")


def home_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    words = search_words(request)
    found = Study.for_user(request.user).filter(Q(slug__icontains=words) | Q(title__icontains=words))
    page = page_of(request, found, 25)
    slots = Slot.objects.filter(study__in=list(page), pool=Pool.REAL).values_list("study")
    counts = {pk: rest for pk, *rest in slots.annotate(filled=Count("owner"), slots=Count("pk"))}
    about = Job.objects.filter(subject__in=[Job.subject_key(study) for study in page]).order_by()
    latest = Job.objects.filter(pk__in=about.values("subject").annotate(last=Max("pk")).values("last"))
    jobs = {job.subject: job for job in latest.defer("arguments", "result")}
    rows = []
    for study in page:
        filled, total = counts.get(study.pk, (0, 0))
        job = jobs.get(Job.subject_key(study))
        # Whether a build is still current takes the whole design to tell. The study's own page says.
        step = next_step(study, is_built=bool(study.build_id), filled=filled, slots=total, job=job)
        rows.append({"study": study, "step": step, "filled": filled, "slots": total})
    busy = any(job.is_active for job in jobs.values())
    return context | {
        "title": "Studies",
        "rows": rows,
        "page": page,
        "words": words,
        "path": PATH,
        "busy": busy,
    }
