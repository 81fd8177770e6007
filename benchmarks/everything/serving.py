"""Times requests through Django's whole middleware stack, with no network."""

import gc
import multiprocessing
import re
import resource
import sys
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import median

from django.conf import settings
from django.contrib import messages
from django.db import connection, transaction
from django.test import Client

from benchmarks.everything.results import Result, Workspace, peak_megabytes
from benchmarks.everything.routes import Case, cases
from benchmarks.everything.scene import Scene

REPEATS, ENOUGH_SECONDS = 3, 0.5
# Shared, because a handler lists every static file at its first request.
HANDLER = Client().handler
LISTENER = "The listener's routes"


def time_routes(root: str, scale: int, pattern: str) -> None:
    space = Workspace(Path(root), scale)
    done = space.results()
    settings.ALLOWED_HOSTS.append("testserver")
    # As in a web worker that has served a page already.
    _request(Case("/admin/"), scale)
    connection.close()
    gc.freeze()
    failed = []
    for case in cases():
        if re.search(pattern, case.name) and case.name not in done:
            # Each has a process of its own, so that the peak memory is its own.
            child = multiprocessing.get_context("fork").Process(target=_time_route, args=(case, space))
            child.start()
            child.join()
            failed += [case.name] if child.exitcode else []
    sys.exit(f"These need another case in routes.py, or are broken: {', '.join(failed)}" if failed else None)


def table_of(route: str) -> str:
    if route.startswith("/admin"):
        return "Admin pages and forms"
    return "The researcher's API" if route.startswith("/api/v1") else LISTENER


def _time_route(case: Case, space: Workspace) -> None:
    timings = [_request(case, space.scale)]
    # The first loads templates and modules, which only matters for a quick one.
    if timings[0][0] < ENOUGH_SECONDS:
        timings = [_request(case, space.scale) for _ in range(REPEATS)]
    wall, cpu = map(median, zip(*timings, strict=True))
    peak = peak_megabytes(resource.getrusage(resource.RUSAGE_SELF))
    space.record(case.name, Result(table_of(case.route), "", wall, cpu, peak))


def _request(case: Case, scale: int) -> tuple[float, float]:
    """A listener's request is committed. A researcher's is undone, so that it can be sent again."""
    commits = table_of(case.route) == LISTENER
    with nullcontext() if commits else transaction.atomic():
        scene = Scene(case.route, case.on, scale)
        client = scene.client()
        client.handler = HANDLER
        send = partial(
            _sender(client, case), scene.url(), case.data(scene) if callable(case.data) else case.data
        )
        wall, cpu = time.perf_counter(), time.process_time()
        reply = send()
        for _ in reply:
            pass
        timing = time.perf_counter() - wall, time.process_time() - cpu
        errors = [str(m) for m in messages.get_messages(reply.wsgi_request) if m.level == messages.ERROR]
        if reply.status_code != case.status or errors:
            sys.exit(f"{case.name} gave {reply.status_code} {' '.join(errors)}")
        if "visitor" in vars(scene) or "join" in case.route:
            # Frees the slot for the next request.
            scene.study.participants.latest("pk").end("left")
        if not commits:
            transaction.set_rollback(True)
    return timing


def _sender(client: Client, case: Case) -> partial:
    as_json = {"content_type": "application/json"} if case.route.startswith("/api") else {}
    return partial(client.post, **as_json) if case.method == "POST" else partial(client.get)
