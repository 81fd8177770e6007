"""Many threads wait on listeners' sockets, but only a few run Django for them.

Otherwise, in a rush, the thread that holds the database's write lock would queue for the interpreter
behind all those that are waiting for that lock, and each would keep a database connection of its own.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections, connection
from django.http import HttpRequest, HttpResponseBase

from listenlab.middleware import LISTENER_API, LISTENER_PAGES
from listenlab.shared_commits import SharedCommits

# With as many for audio and one for pages, this stays within a process's ten PostgreSQL connections.
AT_ONCE = 4


class TurnTakingHandler(WSGIHandler):
    def __init__(self) -> None:
        super().__init__()
        # Each kind has a queue of its own, so that a slow storage or a rush of arrivals holds up no answer.
        self.pages = ThreadPoolExecutor(1)
        self.audio = ThreadPoolExecutor(AT_ONCE if settings.S3_BUCKET else 2)
        self.writes = ThreadPoolExecutor(AT_ONCE)
        self.sqlite_writes = SharedCommits(super().get_response) if connection.vendor == "sqlite" else None

    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        if request.path_info.startswith(LISTENER_PAGES) and request.method == "GET":
            return self.pages.submit(self._in_turn, request).result()
        if not request.path_info.startswith(LISTENER_API):
            return super().get_response(request)
        # Read before queueing, so that a slow upload keeps no turn. One too large is refused further on.
        with suppress(RequestDataTooBig):
            request.body  # noqa: B018
        if request.method != "POST":
            return self.audio.submit(self._in_turn, request).result()
        if self.sqlite_writes:
            return self.sqlite_writes.submit(request).result()
        return self.writes.submit(self._in_turn, request).result()

    def _in_turn(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return super().get_response(request)
        finally:
            # Django does this only for the thread that the request came in on.
            close_old_connections()
