from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studies.ordering import ORDERS, BlockPlan, arrival_order, item_orders, plan_group
from studies.ordering.orders import rows_in_square

seeds = st.integers(0, 10**6)


def block(trials, items, conditions, id=1, corpora=1, **fields):
    cells = [[[condition]] for condition in range(conditions)]
    return BlockPlan(id, trials, tuple((item, item % corpora) for item in range(items)), cells, **fields)


def counts(plans, key):
    return Counter(
        key(row, position, trial) for row, plan in enumerate(plans) for position, trial in enumerate(plan)
    )


def is_even(counter, cells, slack=0):
    values = list(counter.values()) + [0] * (cells - len(counter))
    return max(values) - min(values) <= slack


@given(st.sampled_from(["cyclic", "williams"]), st.integers(1, 31), st.data())
def test_every_item_stands_equally_often_at_every_position(order, n, data):
    used = data.draw(st.integers(1, n))
    rows = item_orders(order, n, rows_in_square(order, n), Random(0), used)
    assert all(len(set(row)) == used for row in rows)
    assert is_even(counts(rows, lambda row, position, item: (position, item)), used * n)


@given(st.integers(2, 21))
def test_williams_balances_what_follows_what(n):
    rows = item_orders("williams", n, rows_in_square("williams", n), Random(0))
    assert is_even(Counter(pair for row in rows for pair in pairwise(row)), n * (n - 1))


def test_cyclic_orders_are_successive_shifts_across_blocks():
    plans = plan_group([block(10, 30, 1), block(20, 30, 1, id=2)], "cyclic", 30, seed=3)
    items = [[trial.item for trial in plan] for plan in plans]
    assert items == [items[0][shift:] + items[0][:shift] for shift in range(30)]
    assert [trial.block for trial in plans[7]] == [1] * 10 + [2] * 20


@given(seeds, st.sampled_from([(16, 8, 144), (40, 2, 40), (15, 3, 15), (8, 8, 64)]))
@settings(max_examples=60)
def test_whole_squares_balance_conditions_over_listeners_items_and_positions(seed, size):
    n, k, rows = size
    plans = plan_group([block(n, n, k)], "cyclic", rows, seed)
    assert is_even(counts(plans, lambda row, position, t: (row, *t.conditions)), rows * k)
    assert is_even(counts(plans, lambda row, position, t: (t.item, *t.conditions)), n * k)
    assert is_even(counts(plans, lambda row, position, t: (position, *t.conditions)), n * k)


@given(seeds)
@settings(max_examples=20)
def test_fifty_listeners_split_evenly_over_both_versions_in_both_corpora(seed):
    plans = plan_group([block(40, 40, 2, corpora=2)], "cyclic", 50, seed)
    assert set(counts(plans, lambda row, position, t: (t.item, *t.conditions)).values()) == {25}
    assert set(counts(plans, lambda row, position, t: (row, t.item % 2, *t.conditions)).values()) == {10}


@given(
    seeds, st.sampled_from(list(ORDERS)), st.integers(1, 14), st.integers(1, 5), st.integers(1, 30), st.data()
)
@settings(max_examples=60)
def test_any_design_repeats_no_sentence_and_shares_conditions_out(seed, order, n, k, rows, data):
    trials = data.draw(st.integers(1, n))
    plans = plan_group([block(trials, n, k)], order, rows, seed)
    assert plans == plan_group([block(trials, n, k)], order, rows, seed)
    for plan in plans:
        assert len({trial.item for trial in plan}) == len(plan) == trials
        assert is_even(Counter(trial.conditions[0] for trial in plan), k, slack=1)
    if trials == n:
        assert is_even(counts(plans, lambda row, position, t: (t.item, *t.conditions)), n * k, slack=1)


def test_listeners_who_hear_part_of_a_list_cover_it_evenly():
    plans = plan_group([block(12, 60, 3)], "cyclic", 30, seed=1)
    assert is_even(counts(plans, lambda row, position, t: t.item), 60, slack=2)
    assert is_even(counts(plans, lambda row, position, t: (t.item, *t.conditions)), 180, slack=2)


def test_a_crossed_block_gives_every_item_in_every_condition():
    for plan in plan_group([block(12, 4, 3, crossed=True)], "random", 5, seed=1):
        assert len({(trial.item, *trial.conditions) for trial in plan}) == 12


@pytest.mark.parametrize("crossed", [False, True])
def test_the_order_within_a_trial_is_counterbalanced(crossed):
    pairs = BlockPlan(1, 4, tuple((item, 0) for item in range(4)), [[[7, 8], [8, 7]]], crossed)
    plans = plan_group([pairs], "cyclic", 6, seed=1)
    assert set(counts(plans, lambda row, position, t: (t.item, *t.conditions)).values()) == {3}


@given(st.lists(st.integers(1, 20), min_size=1, max_size=6), seeds)
def test_groups_of_any_size_fill_in_proportion(sizes, seed):
    arrivals = arrival_order(sizes, Random(seed))
    assert sorted(arrivals) == [(group, row) for group, size in enumerate(sizes) for row in range(size)]
    filled = [0] * len(sizes)
    for group, row in arrivals:
        assert row == filled[group]
        filled[group] += 1
        assert all(
            row / sizes[group] <= (taken + 1) / size for taken, size in zip(filled, sizes, strict=True)
        )


@given(seeds, st.sampled_from(list(ORDERS)), st.integers(1, 12), st.integers(2, 20), st.data())
def test_part_of_a_crossed_block_is_even_over_conditions_and_pairs(seed, order, n, k, data):
    trials, rows = data.draw(st.integers(1, n * k)), data.draw(st.integers(1, 12))
    plans = plan_group([block(trials, n, k, crossed=True)], order, rows, seed)
    for plan in plans:
        assert len({(trial.item, *trial.conditions) for trial in plan}) == trials
        assert is_even(Counter(trial.conditions[0] for trial in plan), k, slack=1)
        assert is_even(Counter(trial.item for trial in plan), n, slack=2)
    assert is_even(counts(plans, lambda row, position, t: t.conditions[0]), k, slack=1)
    assert is_even(counts(plans, lambda row, position, t: (t.item, *t.conditions)), n * k, slack=1)


@given(seeds, st.sampled_from(["cyclic", "williams"]), st.integers(1, 8), st.integers(2, 6), st.data())
def test_a_round_of_a_crossed_block_puts_every_pair_once_at_every_position(seed, order, n, k, data):
    trials = data.draw(st.integers(1, n * k))
    plans = plan_group([block(trials, n, k, crossed=True)], order, n * k, seed)
    placed = counts(plans, lambda row, position, t: (position, t.item, *t.conditions))
    assert (len(placed), set(placed.values())) == (trials * n * k, {1})


@pytest.mark.parametrize("order", ["cyclic", "williams"])
def test_twenty_listeners_hear_each_of_twenty_systems_once_at_every_position(order):
    plans = plan_group([block(40, 10, 20, crossed=True)], order, 20, seed=1)
    placed = counts(plans, lambda row, position, t: (position, *t.conditions))
    assert (len(placed), set(placed.values())) == (40 * 20, {1})
