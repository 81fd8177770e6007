import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.db import connection, transaction


@contextmanager
def queued_transaction() -> Iterator[None]:
    """A transaction that starts the moment another listener's ends.

    SQLite alone has a waiting writer sleep for up to 100 ms between tries, while the lock stands free.
    """
    with ExitStack() as stack:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            # The folder serves as the lock, so that none has to be created on a full disk.
            folder = os.open(settings.HOME, os.O_RDONLY)
            stack.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
        with transaction.atomic():
            yield
