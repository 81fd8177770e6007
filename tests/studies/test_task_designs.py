from collections import Counter
from itertools import pairwise
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

from inference.errors import UserError
from studies.building.checks import design_errors
from studies.building.design import Design
from studies.building.warnings import design_warnings
from studies.ordering import BlockPlan, plan_group
from studies.ordering.staircase import approach, next_level
from studies.simulation import truth
from studies.simulation.listener import Listener
from studies.study_templates import create_study
from tests.factories import make_corpus, sentence

COMPARING = ["mos", "ccr", "dcr", "ab", "mushra"]
seeds = st.integers(0, 10**6)


def items(count, first=0):
    return tuple((item, 0) for item in range(first, first + count))


@given(seeds)
@settings(max_examples=15)
def test_which_clip_plays_first_is_even_for_listeners_and_items_and_does_not_alternate(seed):
    plans = plan_group([BlockPlan(1, 30, items(30), [[[7, 8], [8, 7]]])], "cyclic", 30, seed)
    assert set(Counter((t.item, t.conditions[0]) for plan in plans for t in plan).values()) == {15}
    firsts = [[trial.conditions[0] for trial in plan] for plan in plans]
    assert {row.count(7) for row in firsts} == {15}
    assert 0.4 < fmean(a == b for row in firsts for a, b in pairwise(row)) < 0.6


@given(seeds, st.integers(1, 12), st.integers(1, 5))
@settings(max_examples=40)
def test_hidden_trials_stay_inside_their_block_and_leave_its_order_alone(seed, trials, hidden):
    host, after = BlockPlan(1, trials, items(14), [[[1]], [[2]]]), BlockPlan(3, 2, items(14), [[[1]]])
    catch = BlockPlan(2, hidden, items(2, first=50), [[[9]]], hidden=True)
    plain = plan_group([host, after], "cyclic", 6, seed)
    for plan, without in zip(plan_group([host, catch, after], "cyclic", 6, seed), plain, strict=True):
        assert [trial for trial in plan if trial.block != 2] == without
        assert len(plan) == trials + hidden + 2
        assert [plan[0].block, plan[-2].block, plan[-1].block] == [1, 3, 3]


@given(st.lists(st.floats(0, 1), max_size=40), st.integers(5, 30), st.floats(0.3, 0.85))
def test_a_track_stays_on_the_ladder_and_never_gets_easier_after_a_perfect_answer(shares, levels, target):
    now = next_level(shares, levels, target)
    assert (
        0
        <= next_level([*shares, 0], levels, target)
        <= now
        <= next_level([*shares, 1], levels, target)
        < levels
    )


@pytest.mark.parametrize(
    ("steps", "levels", "target", "bias", "error"),
    [
        ("speed:rate={}", [1 + step / 4 for step in range(13)], 0.8, 0.08, 0.14),
        ("noise:snr={}", range(12, -20, -2), 0.5, 0.2, 0.8),
    ],
)
def test_the_staircase_finds_each_simulated_listeners_own_threshold(steps, levels, target, bias, error):
    def condition(level):
        return {"steps": steps.format(level), "speed": level if "speed" in steps else 1}

    misses = []
    for number in range(100):
        listener, shares, played = Listener(seed=number, number=number), [], []
        for item in range(24):
            played.append(levels[next_level(shares, len(levels), target)])
            trial = {
                "item": item,
                "position": 1,
                "feedback": False,
                "language": "en",
                "reference": sentence(item),
            }
            typed = listener.transcribe(trial, condition(played[-1])).split()
            shares.append(sum(word in sentence(item).lower().split() for word in typed) / 8)
        own = brentq(
            lambda level, a=listener.ability: truth.own_share_correct(condition(level), a) - target,
            levels[0],
            levels[-1],
            xtol=0.001,
        )
        misses.append(fmean(played[approach(24) :]) - own)
    print(f"{steps}: bias {fmean(misses):.3f}, SD {stdev(misses):.3f}")
    assert abs(fmean(misses)) < bias
    assert stdev(misses) < error


@pytest.mark.django_db
@pytest.mark.parametrize("size", [6, 45])
def test_every_template_gives_a_sound_and_balanced_design_from_one_corpus(size):
    corpus = make_corpus(size, seconds=0.05)
    for template in COMPARING + ["staircase-snr", "staircase-speed"] * (size > 26):
        design = Design(create_study(template, template, [corpus])[0])
        assert design_errors(design) + design_warnings(design) == []
        test = next(block for block in design.blocks if not block.practice)
        heard = Counter(
            (item, *(played if template != "mushra" else []))
            for row in design.rows()
            for block, item, played in row.trials
            if block == test.pk
        )
        assert len(set(heard.values())) == 1, template


@pytest.mark.django_db
def test_parallel_corpora_become_one_ready_made_condition_each():
    sizes = {"tts/real": 9, "tts/new": 9, "tts/spoiled": 8}
    corpora = [make_corpus(size, name, seconds=0.05) for name, size in sizes.items()]
    for template in COMPARING:
        study, warnings = create_study(template, template, corpora)
        assert design_errors(Design(study)) == []
        systems = study.conditions.exclude(ready_made=None)
        assert [(c.name, c.ready_made) for c in systems] == list(
            zip(["real", "new", "spoiled"], corpora, strict=True)
        )
        assert systems[0].role == ("" if template in ("mos", "ab") else "reference")
        assert "“tts/spoiled” lacks 1 of the recordings" in warnings[0]
    with pytest.raises(UserError, match="needs 5 different recordings with the same name in every corpus"):
        create_study("few", "mos", [corpora[0], make_corpus(3, "few")])
