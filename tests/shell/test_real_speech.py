"""From real recordings to reports, through the command line, gunicorn and Chromium."""

import numpy as np
import pandas as pd
import pytest

from studies.simulation import truth
from studies.study_templates.adaptation import DEGRADATIONS
from tests.browsing import complete_visit, played, visit
from tests.installs import Install


@pytest.fixture(scope="module")
def lab(shared_data, tmp_path_factory):
    with Install(tmp_path_factory.mktemp("home")) as install:
        imported = install.run("corpus", "import", shared_data / "english-eval", "--name", "eval")
        assert "200 recordings" in imported
        install.open_study("adaptation", "adaptation", "eval", "--recogniser", "none")
        install.open_study("speed-intelligibility", "speed-intelligibility", "eval")
        install.open_study("speed-quality", "speed-quality", "eval", "--recogniser", "none")
        install.serve()
        yield install


def report(lab, slug, folder, *options):
    lab.run("report", slug, "--out", folder, *options)
    assert "<svg" in (html := (folder / "report.html").read_text()) or "data:image" in html
    return {path.stem: pd.read_csv(path, keep_default_na=False) for path in (folder / "tables").glob("*.csv")}


@pytest.mark.parametrize(
    ("slug", "trials"), [("adaptation", 33), ("speed-intelligibility", 19), ("speed-quality", 42)]
)
def test_a_person_takes_the_study_in_chromium(lab, page, slug, trials):
    visit(page, f"{lab.url}/s/{slug}/", haste=16)
    code = complete_visit(page, "he said")
    real = f"Response.objects.filter(participant__study__slug='{slug}', participant__pool='real')"
    saved_code, statuses = lab.evaluate(
        f"[Study.named('{slug}').completion_code, {real}.values_list('status')]"
    )
    assert (code, statuses) == (saved_code, [["answered"]] * trials)
    assert len(played(page)) > trials
    assert min(played(page)) > 0.4


def test_360_listeners_with_drop_outs_fill_every_square_and_the_report_finds_the_truth(lab, tmp_path):
    summary = lab.simulate("adaptation", 360, "--drop-out", 0.2, "--seed", 1, "--no-audio")
    assert summary["completed"] == 360
    assert 60 < summary["dropped_out"] < 120
    tables = report(lab, "adaptation", tmp_path, "--pool", "simulated")
    trials = tables["trials"]
    assert len(trials) + len(tables["set-aside"]) == summary["acknowledged"]
    placings = trials.groupby(["group", "item", "trial"]).size()
    assert (len(placings), set(placings)) == (12 * 30 * 30, {1})

    means = tables["conditions"].query("measure == 'words_correct_pct' and condition != 'clear'")
    covered = []
    for row in means.itertuples():
        condition = {
            "steps": DEGRADATIONS[row.condition],
            "speed": trials.query("condition == @row.condition").speed.iloc[0],
        }
        true = 100 * np.mean([truth.share_correct(condition, i, row.feedback == "yes") for i in range(1, 21)])
        covered.append(row.ci_low <= true <= row.ci_high)
    assert len(covered) == 12
    assert sum(covered) >= 10


def test_the_recogniser_and_simulated_listeners_both_fail_with_speed(lab, tmp_path):
    lab.simulate("speed-intelligibility", 48)
    tables = report(lab, "speed-intelligibility", tmp_path, "--pool", "simulated")
    model = (
        tables["conditions"]
        .query("kind == 'model' and measure == 'words_correct_pct'")
        .set_index("condition")
    )
    assert model["mean"]["speed-1"] > 90
    assert model["mean"]["speed-2"] < model["mean"]["speed-1"] - 5
    assert not tables["correlations"].empty


def test_both_versions_last_equally_long_and_get_a_mos(lab, tmp_path):
    clips = "Clip.objects.filter(item__study__slug='speed-quality')"
    durations = pd.DataFrame(
        lab.evaluate(f"{clips}.values('item', 'condition__name', 'rendition__stimulus__duration')")
    )
    versions = durations.pivot(index="item", columns="condition__name").droplevel(0, axis=1)
    assert versions["aix"].to_numpy() == pytest.approx(versions["constant"].to_numpy(), abs=0.001)
    lab.simulate("speed-quality", 20)
    scores = report(lab, "speed-quality", tmp_path, "--pool", "simulated")["conditions"].query(
        "kind == 'human'"
    )
    assert set(scores.condition) == {"aix", "constant"}
    assert ((scores.ci_low > 1) & (scores.ci_low < scores["mean"]) & (scores["mean"] < scores.ci_high)).all()


MANDARIN = """
slug: mandarin
title: 听写
language: zh-hans
consent: 仅供模拟听者使用。
seed: 1
recognisers: openai/whisper-base
conditions: [{name: clear}, {name: reversed, steps: "reverse:ms=100"}]
groups:
  - {name: all, listeners: 4, blocks: [{name: test, conditions: [clear, reversed], trials: 2}]}
sentences:
  - {corpus: mandarin, recording: BAC009S0150W0126}
  - {corpus: mandarin, recording: BAC009S0150W0127}
"""


def test_whisper_takes_a_mandarin_study_from_import_to_report(lab, shared_data, tmp_path):
    lab.run("corpus", "import", shared_data / "mandarin", "--name", "mandarin", "--language", "zh")
    (tmp_path / "study.yaml").write_text(MANDARIN, "utf-8")
    lab.run("study", "import", tmp_path / "study.yaml")
    lab.run("study", "build", "mandarin")
    lab.run("study", "open", "mandarin")
    lab.simulate("mandarin", 4)
    trials = report(lab, "mandarin", tmp_path / "report", "--pool", "simulated")["trials"]
    whisper = trials.query("kind == 'model'").groupby("condition").accuracy.mean()
    assert whisper["clear"] > 60 > whisper["reversed"]
    assert len(trials.query("kind == 'human'")) == 8
