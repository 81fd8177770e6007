"""Short versions of benchmarks/statistics_calibration.py. Each limit allows for its simulation error."""

import csv

import numpy as np
import pytest
from scipy import stats

from analysis.power.planning import answer, pilot_spread
from analysis.stats.contrast import crossed_difference
from analysis.stats.crossed import Scores, crossed_mean
from analysis.stats.curve import fit_curve
from analysis.stats.power import Experiment, Spread, power
from inference.errors import UserError
from tests.analysis.simulated import RATING_DESIGNS, curve, model_runs, paired, ratings, rows_of, square

POSITIONS = np.arange(1, 21)
FLAT, RISING = np.full(20, 60.0), curve(51.72, 61.70, 4.49, POSITIONS)


@pytest.fixture
def rng():
    return np.random.default_rng(2)


def test_the_papers_curves_are_recovered(shared_data):
    with (shared_data / "sun2024-table1.csv").open() as file:
        shapes = [[float(row[name]) for name in ("A", "B", "tau")] for row in csv.DictReader(file)]
    shapes = [shape for shape in shapes if shape[2] <= 11 and shape[1] > 1]
    assert len(shapes) == 22
    for shape in shapes:
        found = fit_curve(Scores.of(curve(*shape, POSITIONS), [0] * 20, POSITIONS), POSITIONS).values
        assert [found["A"], found["B"], found["tau"]] == pytest.approx(shape, rel=1e-3)


def test_flat_series_are_unreliable_and_the_papers_curve_is_reliable(rng):
    flat, rising = (
        [fit_curve(*square(rng, truth), replicates=400) for _ in range(100)] for truth in (FLAT, RISING)
    )
    assert sum(fit.reliable for fit in flat) <= 5
    assert sum(fit.reliable for fit in rising) >= 90
    lows, highs = np.array([fit.intervals["gain"] for fit in rising]).T
    gain = RISING[-1] - RISING[0]
    assert np.mean((lows < gain) & (gain < highs)) >= 0.89
    assert np.mean(highs - lows) / 3.92 < 1.25 * np.std([fit.values["gain"] for fit in rising])


def test_strong_item_effects_do_not_widen_the_gains_interval(rng):
    widths = [np.ptp(fit_curve(*square(rng, RISING, sd=(6, sd, 15))).intervals["gain"]) for sd in (0, 25) * 4]
    assert np.mean(widths[1::2]) < 1.25 * np.mean(widths[::2])


def test_items_heard_in_one_order_do_not_pass_for_adaptation(rng):
    claims = 0
    for _ in range(60):
        scores, positions = square(rng, FLAT + rng.normal(0, 12, 20), items=1, sd=(6, 0, 10))
        claims += bool(fit_curve(scores._replace(items=positions), positions, replicates=400).direction)
    assert claims <= 9


def test_a_straight_line_gives_a_bound_on_tau(rng):
    fit = fit_curve(*square(rng, 30 + 2.0 * POSITIONS, sd=(6, 5, 10)))
    assert (fit.reliable, fit.direction, fit.tau_bound[0]) == (False, "rose", ">")


@pytest.mark.parametrize("design", RATING_DESIGNS)
def test_mos_intervals_cover_and_are_not_needlessly_wide(rng, design):
    draws = [ratings(rng, *RATING_DESIGNS[design](rng)) for _ in range(400)]
    found = [(crossed_mean(scores), true_se) for scores, true_se in draws]
    assert np.mean([one.interval[0] < 3 < one.interval[1] for one, _ in found]) >= 0.92
    assert np.mean([one.se / true_se for one, true_se in found]) < 1.1


@pytest.mark.parametrize("design", [(50, 40, 2), (144, 16, 8), (6, 6, 2)])
def test_paired_tests_hold_their_level_when_listeners_and_items_have_slopes(rng, design):
    assert np.mean([crossed_difference(*paired(rng, *design)).p < 0.05 for _ in range(400)]) <= 0.072


def test_the_luck_of_a_models_runs_is_no_finding_but_a_real_gap_is(rng):
    def rejections(gap, studies):
        eases = rng.normal(0, 10, (studies, 30))
        sides = (
            (square(rng, FLAT + gap, item_effects=e)[0], model_runs(rng, FLAT, e, sd=(6, 5, 10))[0])
            for e in eases
        )
        return np.mean([crossed_difference(*pair).p < 0.05 for pair in sides])

    assert rejections(0, 800) <= 0.065
    assert rejections(15, 40) >= 0.85


def test_simulated_power_matches_the_noncentral_t():
    experiment = Experiment("feedback", 6, 20, 30, Spread(6, 0, 25))
    expected = stats.nct.sf(stats.t.ppf(0.975, 58), 58, 6 / np.sqrt(2 * (36 + 625 / 20) / 30))
    assert power(experiment, 30, 2000) == pytest.approx(expected, abs=0.025)


def test_the_planner_finds_the_size_or_says_that_none_will_do():
    assert 27 <= answer({"effect": 6})["listeners"] <= 36
    sds = {"listener_sd": 1, "item_sd": 1, "trial_sd": 1, "item_slope_sd": 3}
    hopeless = answer({"effect": 1, "design": "within", "trials": 2, "items": 4, "simulations": 50} | sds)
    assert hopeless["listeners"] is None
    assert "Use more items" in hopeless["sentences"][0]
    with pytest.raises(UserError, match="give all of"):
        answer({"effect": 0.3, "trial_sd": 0.7})


def test_a_pilot_gives_back_the_sds_that_made_it(rng, analyse):
    sides = paired(rng, 80, 80, 1, slope=3, sd=(5, 4, 6))
    rows = [
        row | {"position": None}
        for name, side in zip("ab", sides, strict=True)
        for row in rows_of(
            side._replace(values=(side.values + 47).clip(0, 100)), side.items + 1, condition=name
        )
    ]
    assert pilot_spread(analyse(rows).outcomes[0]) == pytest.approx((5, 4, 6, 3, 3), rel=0.25)
