"""The tables that outside scripts read."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.exports.codebook import OWN_COLUMN, codebook
from analysis.results import Results
from inference.errors import UserError
from inference.response_table import from_rows
from tests.analysis.simulated import adaptation_study, speed_study

CONTRACT = {
    "conditions": "kind feedback condition n mean ci_low ci_high model adaptation measure",
    "curves": "kind feedback condition A B tau first last reliable model adaptation measure",
    "tests": (
        "comparison feedback condition condition_b position estimate ci_low ci_high t df p p_fdr family "
        "model adaptation measure"
    ),
    "correlations": "over n r ci_low ci_high p model adaptation measure",
    "trials": "listener condition item wer cer accuracy words_correct",
}


@pytest.fixture(scope="module")
def study():
    conditions = {"easy": (90, 40, 2), "hard": (55, 60, 4)}
    return Results(from_rows(adaptation_study(per_group=12, runs=2, conditions=conditions)))


def pick(table, **values):
    for name, value in values.items():
        table = table[table[name].isna() if value is None else table[name] == value]
    return table


def trial(listener, item, **columns):
    return {"listener": listener, "condition": "c", "item": item} | columns


def test_the_contracts_columns_are_there_and_the_codebook_explains_every_column(study):
    for name, columns in CONTRACT.items():
        assert set(columns.split()) <= set(study.tables[name])
    assert not set(codebook(study.tables)["meaning"]) & {"", OWN_COLUMN}


def test_tests_at_a_position_are_the_papers(study):
    trials = pick(study.tables["trials"], condition="hard", position=3)
    tests = pick(study.tables["tests"], condition="hard", position=3, measure="accuracy")
    none, feedback = (pick(trials, kind="human", feedback=value)["accuracy"] for value in ("no", "yes"))
    alone, taught = (
        pick(trials, adaptation=mode).groupby("item")["accuracy"].mean() for mode in ("self", "supervised")
    )
    expected = {
        ("feedback", ""): stats.ttest_ind(feedback, none, equal_var=False),
        ("human-vs-model", "no"): stats.ttest_1samp(none, alone.mean()),
        ("human-vs-model", "yes"): stats.ttest_1samp(feedback, taught.mean()),
        ("supervision", ""): stats.ttest_ind(taught, alone, equal_var=False),
    }
    assert len(tests) == len(expected)
    for row in tests.itertuples():
        theirs = expected[row.comparison, row.feedback]
        assert (row.t, row.df, row.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))
        assert ("these runs only" in row.note) == (row.comparison != "feedback")


def test_the_overall_feedback_test_is_welchs_on_listener_means(study):
    people = pick(study.tables["trials"], condition="easy", kind="human")
    means = people.groupby(["feedback", "listener"])["words_correct_pct"].mean()
    row = pick(study.tables["tests"], comparison="feedback", condition="easy", position=None).iloc[0]
    assert row["measure"] == "words_correct_pct"
    assert row["p"] == pytest.approx(stats.ttest_ind(means["yes"], means["no"], equal_var=False).pvalue)


def test_families_are_one_comparisons_positions_in_a_condition_or_its_overall_tests(study):
    for _, family in study.tables["tests"].dropna(subset="p").groupby("family"):
        assert family["p_fdr"].to_numpy() == pytest.approx(stats.false_discovery_control(family["p"]))
        assert family[["comparison", "measure", "adaptation"]].nunique().max() == 1
        if family["position"].notna().any():
            assert family["position"].is_unique
            assert family["condition"].nunique() == 1


def test_renaming_and_reordering_change_no_number(analyse):
    rows = adaptation_study(per_group=8, conditions={"hard": (55, 60, 4)})
    shuffled = [
        rows[i] | {"listener": rows[i]["listener"][::-1]} if "slot" in rows[i] else rows[i]
        for i in np.random.default_rng(0).permutation(len(rows))
    ]
    first, second = analyse(rows).tables, analyse(shuffled).tables
    for name in ("conditions", "curves", "tests", "correlations"):
        pd.testing.assert_frame_equal(first[name], second[name], rtol=1e-6)


def test_speeds_are_correlated_on_each_side_and_unheard_ones_predicted(analyse):
    results = analyse(speed_study(listeners=32))
    tables = {
        name: pick(results.tables[name], measure="words_correct_pct")
        for name in ("correlations", "calibration")
    }
    rows = tables["correlations"].set_index("over")
    assert rows["n"].to_dict() == {"conditions": 8, "faster": 4, "slower": 3, "items": 128}
    assert np.isnan(rows.loc["slower", "ci_low"])
    means = (
        results.tables["trials"]
        .groupby(["condition", "item", "kind"])["words_correct_pct"]
        .mean()
        .unstack()
        .dropna()
    )
    centred = means - means.groupby("condition").transform("mean")
    assert rows.loc["items", "r"] == pytest.approx(centred["human"].corr(centred["model"]))
    assert rows.loc["items", "mean_gap"] == pytest.approx((means["human"] - means["model"]).mean())
    assert pick(tables["calibration"], human_mean=None)["condition"].tolist() == ["speed:rate=2.25"]
    assert "curves" not in results.tables, "with conditions mixed in a block, a position counts no exposure"


def test_what_only_some_listeners_heard_is_not_predicted_as_unheard(analyse, prose):
    rows = speed_study(listeners=8)[:-20]
    results = analyse(
        row | {"feedback": "yes"} if row["condition"] == "speed:rate=1" and "pool" in row else row
        for row in rows
    )
    assert results.tables["calibration"]["human_mean"].notna().all()
    assert "no answer for 4 of the stimuli" in prose(results)


def test_a_common_opening_block_is_a_baseline_even_if_some_left_during_it(analyse):
    rows = adaptation_study(per_group=3, conditions={"easy": (90, 40, 2), "hard": (55, 60, 4)})
    tests = pick(analyse(rows[:5] + rows[30:]).tables["tests"], position=None, measure="accuracy")
    assert pick(tests, comparison="conditions")["condition"].tolist() == ["easy", "easy"]
    assert len(pick(tests, comparison="human-vs-model", condition="clear")) == 2


def test_empty_and_not_caught_score_zero_but_an_unheard_trial_is_missing(analyse):
    answers = [
        ("null", ""),
        ("", ""),
        ("null", "not_caught"),
        ("", "playback_failed"),
        ("null", "interrupted"),
    ]
    tables = analyse(
        trial("a", str(i), reference="null", response=text, status=s) for i, (text, s) in enumerate(answers)
    ).tables
    assert tables["trials"]["accuracy"].tolist() == [100, 0, 0]
    assert tables["set-aside"]["reason"].tolist() == ["playback failed", "interrupted"]
    assert tables["conditions"].iloc[0][["n", "mean", "gave_up_pct"]].tolist() == pytest.approx(
        [3, 100 / 3, 200 / 3]
    )


@pytest.mark.parametrize(
    "apart",
    [
        [{"task": "acr"}, {"task": "dcr"}],
        [{"scale": "effort"}, {"scale": "quality"}],
        [{"block": "before"}, {"block": "after"}],
        [{"group": "trained"}, {"group": "control"}],
        [{"kind": "model", "model": "x"}, {"kind": "model", "model": "y"}],
        [{"kind": "model", "adaptation": "self", "recipe": recipe} for recipe in ("plain", "steady")],
    ],
)
def test_what_differs_is_never_pooled(analyse, apart):
    rows = [
        trial(who, "s", rating=rating, **own)
        for rating, own in zip((1, 5), apart, strict=True)
        for who in "ab"
    ]
    assert sorted(analyse(rows).tables["conditions"]["mean"]) == [1, 5]


def test_only_real_listeners_are_analysed_beside_previews(analyse):
    tables = analyse([trial("a", "s", rating=2), trial("b", "s", rating=5, pool="preview")]).tables
    assert (tables["conditions"]["mean"].tolist(), len(tables["set-aside"])) == ([2], 1)


def test_one_run_of_an_adapted_model_supports_no_finding(analyse, prose):
    rows = adaptation_study(per_group=4, runs=1, conditions={"hard": (55, 60, 4)})
    results = analyse(row | {"selection": "test"} if "run" in row else row for row in rows)
    overall = pick(results.tables["tests"], position=None, adaptation="self")
    assert overall["p"].isna().all() and overall["estimate"].notna().all() and len(overall)
    assert not pick(results.tables["curves"], kind="model")["reliable"].any()
    for words in ("needs several runs", "recipe “plain”", "(self-supervised, optimistic)"):
        assert words in prose(results)


def test_chinese_is_scored_by_character_and_never_as_english(analyse):
    rows = [trial("a", "s", reference="今天天气很好", response="今天天氣不好")]
    row = analyse(rows).tables["conditions"].iloc[0]
    assert (row["measure"], row["mean"]) == ("accuracy", pytest.approx(500 / 6))
    with pytest.raises(UserError, match="--language zh"):
        analyse(rows, language="en")


def test_thai_is_scored_by_character_too(analyse):
    results = analyse([trial("a", "s", reference="แมวกินปลา", response="แมวกิน")])
    assert (results.description.language, results.tables["trials"]["words"][0]) == ("th", 9)


def test_a_mistaken_keyword_is_named_and_costs_no_trials(analyse, prose):
    rows = [
        trial("a", "s", reference="the catalogue", response="the"),
        trial("a", "t", reference="…", response=""),
    ]
    with pytest.raises(UserError, match="keyword 'cat' is not in"):
        analyse(rows, rules={"keywords": {"the catalogue": ["cat"]}})
    results = analyse(rows, rules={"keywords": {"the catalog": ["catalog"]}})
    assert "Keywords are listed for “the catalog”, which no trial has" in prose(results)
    assert results.tables["set-aside"]["item"].tolist() == ["t"]


def test_rules_change_scores_and_not_the_raw_text(analyse, prose):
    rules = {"homophones": [["their", "there"]], "ignored_words": ["the"]}
    rows = [trial("a", "s", reference="the dog is there", response="a dog is their")]
    results = analyse(rows, rules=rules, plan={"primary_measure": "keywords_correct_pct"})
    scored = results.tables["trials"].iloc[0]
    assert scored[["response", "words_correct", "keywords_correct_pct"]].tolist() == [
        "a dog is their",
        3,
        100,
    ]
    assert results.tables["conditions"]["measure"][0] == "keywords_correct_pct"
    assert "their = there" in prose(results)


def test_error_rates_are_capped_and_chance_comes_from_other_sentences(analyse):
    rows = [
        trial("a", "1", reference="red cat", response="red x y z w"),
        trial("a", "2", reference="red dog", response="red dog"),
    ]
    tables = analyse(rows).tables
    assert tables["error-rates"].iloc[0][["wer", "wer_uncapped"]].tolist() == [50, 100]
    assert tables["conditions"]["chance"][0] == 50
    assert tables["confusions"]["said"].tolist() == ["cat"]


def rated_pair(gap, listeners=range(12), **columns):
    rng = np.random.default_rng(len(listeners))
    return [
        trial(
            f"p{who}",
            f"s{item}",
            condition=name,
            rating=3 + gap * (name == "a") + rng.normal(0, 0.3),
            corpus=f"k{item % 2}",
            **columns,
        )
        for who in listeners
        for item in range(12)
        for name in "abc"
    ]


def test_a_plan_picks_the_contrasts_and_only_a_margin_allows_equivalence(analyse, prose):
    assert analyse(rated_pair(0)).tables["tests"]["p_tost"].isna().tolist() == [True] * 3
    assert "does not show equality" in prose(analyse(rated_pair(0)))
    results = analyse(rated_pair(1), plan={"contrasts": [["c", "a"], ["b", "c"]], "margin": 0.3})
    tests = results.tables["tests"]
    assert tests["estimate"].tolist() == pytest.approx([-1, 0], abs=0.1)
    assert (tests["p_tost_fdr"] < 0.05).tolist() == [False, True]
    assert "points above c" in prose(results)
    assert results.tables["tests-by-corpus"]["corpus"].tolist() == ["k0", "k0", "k1", "k1"]


def test_a_finding_that_rests_on_exclusions_is_flagged(analyse, prose):
    rows = rated_pair(0.5) + rated_pair(-1, range(20, 26), set_aside="excluded: too fast")
    results = analyse(
        [*rows, trial("late", "s0", rating=3, set_aside="unfinished")], groups={"": {"started": 20}}
    )
    row = pick(results.tables["sensitivity"], put_back="excluded", condition="a", condition_b="b").iloc[0]
    assert (row["verdict"], row["verdict_put_back"]) == ("higher", "not significant")
    counts = results.tables["participation"].iloc[0]
    assert counts[["analysed", "excluded", "unfinished", "drop_out_pct"]].tolist() == [12, 6, 2, 10]
    assert "Putting back 6 excluded listeners" in prose(results)
