import threading
import time

import pytest
import torch

from inference.recognisers.cores import on_each_core


@pytest.fixture
def three_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU takes one run at a time")
def test_items_run_together_on_one_thread_each_and_come_back_in_order(three_threads):
    together = threading.Barrier(3, timeout=30)

    def work(number):
        together.wait()
        time.sleep(0.01 * (2 - number % 3))
        return number, next(on_each_core(lambda _: torch.get_num_threads(), [None]))

    assert list(on_each_core(work, range(9))) == [(number, 1) for number in range(9)]
    assert torch.get_num_threads() == 3


def test_a_long_input_is_not_read_far_ahead_and_a_failure_stops_it(three_threads):
    items = iter(range(1000))
    results = on_each_core(lambda number: 1 / (5 - number), items)
    with pytest.raises(ZeroDivisionError):
        list(results)
    assert next(items) < 20
