"""Who sends a request, and which of the install's rows it is about."""

import re
import secrets
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.test import Client

from analysis.models import Report
from inference.models import ApiToken, Asset, Comparison, Corpus, Job
from studies.models import Study
from tests.admin.researching import signed_in
from tests.factories import Visitor

# The row that <pk>, <id> or <object_id> names, by the first of these words in the route.
ROWS = {
    "study": lambda s: s.study,
    "/r/": lambda s: s.study,
    "corpus|corpora": lambda s: s.corpus,
    "report": lambda s: Report.objects.latest("pk"),
    "speeds": lambda s: Comparison.objects.latest("pk"),
    "asset": lambda s: Asset.objects.latest("pk"),
    "jobs": lambda s: Job.objects.latest("pk"),
    "tokens": lambda s: ApiToken.objects.latest("pk"),
    "user": lambda s: User.objects.latest("pk"),
}
ARGUMENTS = {
    "slug": lambda s: s.study.slug,
    "item_id": lambda s: s.study.items.first().pk,
    "clip_id": lambda s: s.study.items.filter(role="test").first().clips.first().pk,
    "group_id": lambda s: s.study.groups.first().pk,
    "part_id": lambda s: s.part().pk,
    "participant_id": lambda s: s.study.participants.earliest("pk").pk,
    "adaptation_id": lambda s: s.study.adaptations.create(plan={}, build_id=s.study.build_id).pk,
    "recording_id": lambda s: s.corpus.recordings.first().pk,
    "recording": lambda s: s.corpus.recordings.first().pk,
    "content_type_id": lambda s: ContentType.objects.get_for_model(Study).pk,
    "key": lambda s: s.visitor.start().visit["trials"][0]["clips"][0]["url"].rpartition("/")[2],
    "attempt": lambda s: s.visitor.send({"type": "stage", "stage": "sound_check"}) and 1,
    "trial": lambda s: 1,
    "name": lambda s: "report.html",
    "file": lambda s: "aix.flac",
    "app_label": lambda s: "studies",
    "url": lambda s: "nothing",
}


def finder(route: str, argument: str) -> Any:
    """What gives a scene's value for one of the route's arguments, or None."""
    if argument in ("pk", "id", "object_id"):
        row = next((row for word, row in ROWS.items() if re.search(word, route)), None)
        return row and (lambda scene: row(scene).pk)
    return ARGUMENTS.get(argument)


class Scene:
    def __init__(self, route: str, on: str, scale: int) -> None:
        self.route, self.scale = route, scale
        self.study = Study.objects.filter(slug=on).first() or Study.named("answered")
        self.corpus = Corpus.objects.filter(name=on).first() or Corpus.named("large")

    def url(self) -> str:
        return re.sub(r"<(\w+)>", lambda found: str(finder(self.route, found[1])(self)), self.route)

    def client(self) -> Client:
        if self.route.startswith("/api/visit"):
            return Client(headers=self.visitor.headers)
        if not self.route.startswith(("/admin", "/api/v1")) or "login" in self.route:
            return Client()
        # An ordinary researcher's pages cost more than an administrator's, who skips the membership checks.
        user = User.objects.get(username="root" if re.search("/auth/|autocomplete", self.route) else "owner")
        client = signed_in(user)
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {ApiToken.issue(user, 'timing', can_write=True)}"
        return client

    def part(self) -> Any:
        group = self.study.groups.first()
        if "blocks" in self.route:
            return group.blocks.first()
        return group if "groups" in self.route else self.study.conditions.last()

    @cached_property
    def visitor(self) -> Visitor:
        return Visitor(self.study)

    def arrival(self) -> dict[str, Any]:
        return {"key": secrets.token_hex(16), "consent": True}

    def answer(self) -> dict[str, Any]:
        self.visitor.start().listen()
        return {"events": [{"key": "an-answer", "type": "answer", "trial": 1, "answer": {"text": "a cat"}}]}
