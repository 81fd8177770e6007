"""Independent model runs, one on each core. That is faster than all cores on one run after another."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each run holds up to 300 MB of activations.
MOST_AT_ONCE = 16
# Enough that a core does not idle behind one long item.
_QUEUED_PER_CORE = 4
_this_thread = threading.local()


def on_each_core(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Results in order. Each is computed on one thread, so none depends on how many there are.

    Items are taken in the caller's thread, and only a few ahead of the results.
    """
    if hasattr(_this_thread, "is_worker"):
        yield from map(work, items)
        return
    threads = torch.get_num_threads()
    cores = 1 if torch.cuda.is_available() else min(threads, MOST_AT_ONCE)
    pool = ThreadPoolExecutor(cores, initializer=_become_worker)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) >= _QUEUED_PER_CORE * cores:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        # The workers' setting is also torch's default for threads that start later.
        torch.set_num_threads(threads)


def _become_worker() -> None:
    _this_thread.is_worker = True
    torch.set_num_threads(1)
