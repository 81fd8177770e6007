"""A case for each route and method. A page needs no entry if a plain GET with known arguments shows it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.contrib.admindocs.views import simplify_regex
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import URLResolver, get_resolver

from benchmarks.everything.scene import Scene

STUDY, CORPUS, ASSET = (f"/admin/{m}/<pk>/" for m in ("studies/study", "inference/corpus", "inference/asset"))
UUID = "00000000-0000-4000-8000-000000000000"


@dataclass(frozen=True)
class Case:
    route: str
    method: str = "GET"
    data: dict[str, Any] | Callable[[Scene], dict[str, Any]] = field(default_factory=dict)
    on: str = ""
    """The study or corpus; by default the study `answered` and the corpus `large`."""
    status: int = 200

    @property
    def name(self) -> str:
        return f"{self.method} {self.route}" + (f" ({self.on})" if self.on else "")


def form(route: str, data: Any = None, on: str = "") -> Case:
    return Case(route, "POST", data or {}, on, 302)


MEMBER = {"username": "researcher-0", "role": "readers"}
AUTOCOMPLETE = {"app_label": "studies", "model_name": "study", "field_name": "owners"}
# Listing a route here takes the place of its plain GET.
ONLY = (
    Case("/", status=302),
    Case("/admin/<url>", status=404),
    Case("/admin/r/<content_type_id>/<object_id>/", status=302),
    Case("/admin/auth/user/<object_id>/", status=302),
    Case("/admin/analysis/report/<object_id>/", status=302),
    Case("/admin/studies/study/", status=302),
    Case("/admin/autocomplete/", data=AUTOCOMPLETE),
    Case("/admin/search/", data={"s": "report"}),
    Case("/admin/upload/", "POST", lambda s: {"upload": UUID, "number": 1, "piece": _piece(s)}, status=204),
    Case(STUDY + "sentences/add/", on="draft"),
    Case("/admin/logout/", "POST"),
    form("/admin/tokens/<pk>/revoke/"),
    form("/admin/speeds/<pk>/delete/"),
    *(form(member + "members/", MEMBER) for member in (STUDY, CORPUS, ASSET)),
    form(ASSET + "delete/"),
    form(CORPUS + "delete/", on="unused"),
    form(CORPUS + "draft/"),
    form(CORPUS + "recordings/<recording_id>/delete/", on="unused"),
    form(CORPUS + "texts/", lambda s: {f"text-{r.pk}": "New" for r in s.corpus.recordings.all()[:50]}),
    *(form(STUDY + action, on="draft") for action in ("build/", "open/", "delete/")),
    *(form(STUDY + action) for action in ("close/", "report/", "adapt/<adaptation_id>/delete/")),
    form(STUDY + "share/clone/", {"slug": "new"}, on="draft"),
    form(STUDY + "sentences/save/", lambda s: {"remove": s.study.items.last().pk}, on="draft"),
    form(STUDY + "recruiting/invite/", lambda s: {"names": "\n".join(map(str, range(360 * s.scale)))}),
    form(STUDY + "listeners/<participant_id>/override/", {"action": "exclude", "reason": "Timing"}),
    Case("/api/v1/studies/<slug>/build", "POST", on="draft", status=202),
    Case("/api/v1/studies/<slug>/open", "POST", on="draft"),
    Case("/api/v1/studies/<slug>/close", "POST"),
    Case("/api/v1/studies/<slug>/report", "POST", status=202),
    Case("/api/join/<slug>", "POST", Scene.arrival),
    Case("/api/visit/events", "POST", Scene.answer),
    Case("/api/visit/headphones/<attempt>/<trial>", on="screened"),
)
# These come on top of it: the forms whose work grows with the data.
ALSO = (
    form("/admin/studies/study/add/template/", lambda s: {"template": "adaptation", "corpus": s.corpus.pk}),
    Case("/api/v1/studies", "POST", {"slug": "new", "template": "mos", "corpora": ["large"]}, status=201),
    *(
        Case(STUDY + page, on="draft")
        for page in ("", "design/", "listen/", "preview/", "sentences/", "share/study.yaml")
    ),
)


def _piece(scene: Scene) -> SimpleUploadedFile:
    return SimpleUploadedFile("blob", bytes(800_000 * scene.scale))


def routes(patterns: Any = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each route that Django knows, such as /s/<slug>/, with its view."""
    for entry in patterns or get_resolver().url_patterns:
        route = prefix + str(entry.pattern).removeprefix("^")
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route)
        else:
            yield re.sub(r"<\w+:", "<", simplify_regex(route)).replace("\\", ""), entry.callback


def cases() -> list[Case]:
    listed = {case.route for case in ONLY}
    return [*(Case(route) for route, _ in routes() if route not in listed), *ONLY, *ALSO]
