"""Each task in Chromium, 360 px wide, by keyboard alone."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from studies.models import Response
from studies.recruiting.links import preview_path
from studies.response_table import response_rows
from tests.browsing import (
    await_trial,
    complete_visit,
    played,
    press,
    reach_first_trial,
    screen,
    type_answer,
    visit,
)
from tests.task_studies import SPEEDS, make_task_study

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


@pytest.fixture
def begin(page, live_server):
    def begin(path="/s/study/"):
        page.set_viewport_size({"width": 360, "height": 740})
        visit(page, live_server.url + path)
        reach_first_trial(page)

    return begin


def check_accessible(page):
    page.evaluate(AXE.read_text())
    found = page.evaluate("tags => axe.run({runOnly: tags, preload: false})", WCAG)["violations"]
    assert [(violation["id"], violation["nodes"][0]["html"]) for violation in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def your_turn(page):
    expect(page.get_by_text("Your turn")).to_be_visible(timeout=20_000)


@pytest.mark.parametrize(
    ("task", "typed", "answer", "options"),
    [
        ("ccr", ["-", "2"], {"rating": -2}, 7),
        ("dcr", ["Tab", "ArrowDown"], {"rating": 4}, 5),
        ("ab", ["2"], {"choice": "second"}, 2),
    ],
)
def test_a_pair_plays_once_and_a_reload_keeps_the_choice(page, begin, task, typed, answer, options):
    make_task_study(task, trials=1, params={"plays": 1})
    begin()
    your_turn(page)
    assert played(page)[1:] == pytest.approx([0.15, 0.15], abs=0.001)
    expect(page.get_by_role("radio")).to_have_count(options)
    keys(page, *typed)
    check_accessible(page)
    page.reload()
    press(page, "Continue")
    your_turn(page)
    expect(page.get_by_role("button", name="Play again")).to_be_hidden()
    keys(page, "Tab", "Enter")
    expect(screen(page, "finished")).to_be_visible()
    assert played(page) == []
    assert Response.objects.values_list("answer", "status", "plays").get() == (answer, "answered", 2)


def test_a_trap_says_what_to_choose_once_it_has_played(page, begin):
    make_task_study("acr", trials=1, catch=[("trap", ["clean"], "2")])
    begin()
    your_turn(page)
    keys(page, "4", "Enter")
    expect(page.get_by_role("heading")).to_contain_text("Whatever you heard, choose: Poor")
    assert len(played(page)) == 3
    check_accessible(page)
    complete_visit(page)
    assert list(Response.objects.order_by("trial").values_list("passed", flat=True)) == [None, True]


def test_mushra_needs_every_sound_heard_and_rated_and_survives_a_reload(page, begin):
    study = make_task_study("mushra", trials=1)
    begin()
    sounds, next_button = page.locator(".sound"), page.get_by_role("button", name="Next")
    expect(sounds).to_have_count(4)
    for number, typed in enumerate([["r"], ["a", "End"], ["b", "PageUp", "ArrowRight"], ["c"]]):
        keys(page, *typed)
        expect(sounds.nth(number)).to_have_attribute("aria-pressed", "true")
        expect(sounds.nth(number)).to_contain_text("heard", use_inner_text=True)
    expect(page.get_by_text("Rate every sound")).to_be_visible()
    expect(next_button).to_be_disabled()
    check_accessible(page)
    page.reload()
    press(page, "Continue")
    expect(page.get_by_role("slider", name="Rating of B")).to_have_attribute("aria-valuetext", "11 · Bad")
    keys(page, "c", "Home", "Tab", "Enter")
    expect(screen(page, "finished")).to_be_visible()
    assert [(row["status"], row["rating"]) for row in response_rows(study)] == [
        ("answered", n) for n in (100, 11, 0)
    ]


def test_a_mushra_page_with_a_broken_clip_is_skipped_and_the_next_is_taken(page, begin):
    study = make_task_study("mushra")
    page.route(
        "**/audio/1/*", lambda route: route.fulfill(body=b"not audio", content_type="audio/wav"), times=1
    )
    begin()
    expect(screen(page, "unheard")).to_be_visible()
    complete_visit(page)
    outcomes = [(row["status"], row["rating"]) for row in response_rows(study)]
    assert outcomes == [("playback_failed", None)] * 3 + [("answered", 100)] * 3


RENDER_SWITCH = """async (lengths) => {
  const { Switcher } = await import("/static/participant/switcher.js");
  const context = new OfflineAudioContext(1, 16000, 32000);
  // A ramp's value tells the place in the clip, and its sign tells the clip.
  const ramps = lengths.map((length, clip) => {
    const buffer = context.createBuffer(1, length, 32000);
    buffer.getChannelData(0).set(Array.from({ length }, (_, i) => (clip ? -1 : 1) * (0.5 + i / 64000)));
    return buffer;
  });
  const switcher = new Switcher(context, ramps);
  switcher.select(0);
  context.suspend(0.2).then(() => { switcher.select(1); context.resume(); });
  return [...(await context.startRendering()).getChannelData(0)];
}"""


@pytest.mark.parametrize("second_length", [32000, 24000])
def test_switching_fades_out_and_in_within_ten_milliseconds(page, live_server, second_length):
    make_task_study("mushra", trials=1)
    page.add_init_script("window.haste = 1")
    page.goto(f"{live_server.url}/s/study/")
    sound = np.trim_zeros(np.array(page.evaluate(RENDER_SWITCH, [32000, second_length])), "f")
    switch = np.argmax(sound < 0)
    assert (np.abs(sound[400:]) < 0.49).sum() <= 0.010 * 32000
    assert (sound[400:] == 0).sum() <= 3
    assert np.abs(np.diff(sound)).max() < 0.012
    place = (-sound[-1] - 0.5) * 64000
    assert place == pytest.approx(len(sound) - (0 if second_length == 32000 else switch), abs=4)


def test_a_staircase_ends_with_the_listeners_speed(page, begin):
    study = make_task_study("staircase", SPEEDS, trials=3, params={"countdown": 0})
    begin()
    for number, (_, item, _) in enumerate(study.participants.get().slot.row.trials, 1):
        await_trial(page, number)
        type_answer(page, study.items.get(pk=item).text)
    expect(screen(page, "finished")).to_contain_text("listenlab speedup IN OUT --speed 1.7")
    assert played(page)[1:] == pytest.approx([0.15, 0.1, 0.075], abs=0.002)
    check_accessible(page)


def test_a_preview_names_the_conditions_and_can_skip(page, begin):
    study = make_task_study("dcr", {"clean": "", "hissy": "noise:snr=0"}, seconds=20, state="built")
    begin(preview_path(study))
    for number in (1, 2):
        await_trial(page, number)
        expect(page.get_by_text("First clip")).to_be_visible()
        expect(page.locator(".preview-tools")).to_contain_text("clean, hissy")
        check_accessible(page)
        press(page, "Skip")
    expect(screen(page, "finished")).to_be_visible()
    assert list(Response.objects.values_list("status", "answer")) == [("interrupted", {})] * 2
