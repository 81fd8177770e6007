"""Times every admin page, and the exports, with 10,000 recordings and 100,000 responses.

python benchmarks/admin_pages.py [--home FOLDER] [--exports]

The rows are made up, in a temporary home. A page's time is the server's, through Django's whole
middleware stack, in CPU milliseconds, so that a busy machine does not inflate it.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import django

RECORDINGS, LISTENERS_PER_GROUP, REPEATS = 10_000, 270, 3


def cpu_ms(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return 1000 * (time.process_time() - start)


def fill_install(owner: Any) -> None:
    """The adaptation study with its answers, and a draft with as many sentences as a study may hold."""
    from django.db import transaction

    from inference.models import Transcript
    from studies.building.build import build_stimuli
    from studies.building.lifecycle import open_study
    from studies.models import Clip, Study
    from studies.models.item import MAX_SENTENCES
    from studies.study_templates import create_study
    from studies.study_templates.base import Draft
    from tests.admin.crowds import add_listeners, add_recordings
    from tests.factories import make_corpus

    corpus = make_corpus(40)
    answered, _ = create_study("answered", "adaptation", [corpus], recognisers="made/up")
    answered.groups.update(listeners=LISTENERS_PER_GROUP)
    add_recordings(corpus, RECORDINGS - 40)
    wide = Study.objects.create(slug="wide", title="Wide", consent="Yes.", recognisers="made/up")
    draft = Draft(wide, [corpus])
    draft.add_items(corpus.recordings.all()[:MAX_SENTENCES], "test")
    conditions = [draft.condition(f"reverse-{ms}", f"reverse:ms={ms}") for ms in (20, 40, 60, 80)]
    draft.block(draft.group("all", 100), "test", conditions, 40)
    for shared in (corpus, answered, wide):
        shared.owners.add(owner)
    for study in (answered, wide):
        build_stimuli(study)
    open_study(answered)
    with transaction.atomic():
        for rendition in set(Clip.objects.values_list("rendition", flat=True)):
            Transcript.objects.create(
                rendition_id=rendition, model="made/up", language="en", text="the cat ran"
            )
        add_listeners(answered, 12 * LISTENERS_PER_GROUP)


def main(exports: bool) -> None:
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from inference.home import prepare_database
    from inference.models import ApiToken, Recording
    from studies.models import Response, Study
    from tests.admin.crowds import page_urls
    from tests.admin.researching import signed_in

    prepare_database()
    owner, is_new = User.objects.get_or_create(username="owner", is_staff=True)
    if is_new:
        fill_install(owner)
    studies = Study.objects.order_by("pk")
    client = signed_in(owner)
    client.defaults.update(
        SERVER_NAME="localhost", HTTP_AUTHORIZATION=f"Bearer {ApiToken.issue(owner, 'timing')}"
    )
    print(f"{Recording.objects.count():,} recordings, {Response.objects.count():,} responses")
    for study in studies:
        timings = []
        for name, url in page_urls(client, study).items():
            with CaptureQueriesContext(connection) as queries:
                client.get(url)
            count = len(queries)
            timings.append(
                (statistics.median(cpu_ms(partial(client.get, url)) for _ in range(REPEATS)), name, count)
            )
        print(
            f"\n{study.slug}: {len(timings)} pages, median {statistics.median(t[0] for t in timings):.0f} ms"
        )
        for ms, name, count in sorted(timings, reverse=True)[:8]:
            print(f"{ms:8.0f} ms {count:4} queries  {name}")

    if exports:
        time_exports(client, studies[0])


def time_exports(client: Any, study: Any) -> None:
    from django.db import transaction

    from studies.transfer import archive_of, study_from_archive

    archive = Path(os.environ["LISTENLAB_HOME"], "study.zip")
    actions: dict[str, Callable[[], object]] = {
        f"/api/v1/{path}": lambda path=path: client.get(f"/api/v1/{path}").getvalue()
        for path in ("studies", "corpora", "corpora/1/recordings", "studies/answered/responses.csv")
    }
    actions["archive with data"] = lambda: archive.write_bytes(b"".join(archive_of(study, True)))
    actions["its import"] = partial(study_from_archive, archive, slug="again")
    print()
    with transaction.atomic():
        for name, action in actions.items():
            print(f"{cpu_ms(action):8.0f} ms  {name}")
        transaction.set_rollback(True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", help="keep the made-up install here, and use it again")
    parser.add_argument("--exports", action="store_true", help="time the API and archives too")
    options = parser.parse_args()
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(LISTENLAB_HOME=options.home or scratch, DJANGO_SETTINGS_MODULE="listenlab.settings")
        django.setup()
        main(options.exports)
