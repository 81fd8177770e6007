"""SQLite has one writer at a time, and each commit waits for the disk.

So requests that have queued up behind one commit share the next. None is answered before it.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from django.db import DatabaseError, close_old_connections, transaction
from django.http import HttpRequest, HttpResponseBase

from studies.visits.writing import queued_transaction

MOST_IN_ONE_COMMIT = 16


class SharedCommits:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.respond = respond
        self.waiting: SimpleQueue[tuple[HttpRequest, Future[HttpResponseBase]]] = SimpleQueue()
        self.writer = ThreadPoolExecutor(1)

    def submit(self, request: HttpRequest) -> Future[HttpResponseBase]:
        reply: Future[HttpResponseBase] = Future()
        self.waiting.put((request, reply))
        self.writer.submit(self._serve_waiting)
        return reply

    def _serve_waiting(self) -> None:
        batch = [self.waiting.get() for _ in range(min(self.waiting.qsize(), MOST_IN_ONE_COMMIT))]
        if not batch:
            return
        try:
            requests = [request for request, _ in batch]
            responses = self._together(requests) if len(requests) > 1 else None
            # After a failure nothing was saved, and each request gets a try and an outcome of its own.
            for (_, reply), response in zip(batch, responses or map(self.respond, requests), strict=True):
                reply.set_result(response)
        except Exception as error:
            for _, reply in batch:
                if not reply.done():
                    reply.set_exception(error)
        close_old_connections()

    def _together(self, requests: list[HttpRequest]) -> list[HttpResponseBase] | None:
        """None unless all of them are committed."""
        with suppress(DatabaseError):
            responses = []
            with queued_transaction():
                for request in requests:
                    responses.append(self.respond(request))
                    # An error such as a full disk makes SQLite undo the earlier requests too.
                    if responses[-1].status_code >= 500 or transaction.get_rollback():
                        transaction.set_rollback(True)
                        return None
            return responses
        return None
