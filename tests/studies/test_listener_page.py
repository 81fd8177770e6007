import pytest
from playwright.sync_api import expect

from studies.building.lifecycle import close_study
from studies.models import Participant, Play, Response, Study
from tests.browsing import (
    await_trial,
    complete_visit,
    pass_sound_check,
    played,
    press,
    reach_first_trial,
    screen,
    type_answer,
    visit,
)
from tests.factories import make_corpus, make_study


@pytest.fixture
def link(live_server):
    return f"{live_server.url}/s/study/"


def answers():
    return [(r.trial, r.status, r.answer.get("text")) for r in Response.objects.order_by("trial")]


def test_a_visit_saves_each_answer_and_ends_with_the_code(page, link):
    study = make_study(trials=2)
    visit(page, link)
    reach_first_trial(page)
    type_answer(page, "<b>naïve</b> 你好")
    await_trial(page, 2)
    press(page, "I didn’t catch that")
    expect(page.locator(".code")).to_have_text(study.completion_code)
    assert answers() == [(1, "answered", "<b>naïve</b> 你好"), (2, "not_caught", "")]
    assert played(page)[1:] == pytest.approx([0.15, 0.15], abs=0.001)
    assert Participant.objects.get().sample_rate >= 16000


def test_feedback_shows_the_text_and_plays_three_clips(page, link):
    make_study(trials=1, feedback=True, steps=["speed:rate=0.5"])
    visit(page, link)
    reach_first_trial(page)
    type_answer(page, "a cat")
    expect(screen(page, "feedback")).to_contain_text("The cat ran past the old barn today")
    press(page, "Next")
    expect(screen(page, "finished")).to_be_visible()
    assert played(page)[1:] == pytest.approx([0.3, 0.15, 0.3, 0.3], abs=0.001)
    assert Play.objects.filter(feedback=True, event="ended").count() == 3


def test_a_reload_reopens_the_answer_box_without_the_audio(page, link):
    make_study(trials=3)
    visit(page, link)
    reach_first_trial(page)
    type_answer(page, "first")
    await_trial(page, 2)
    page.get_by_role("textbox").fill("half an ans")
    page.reload()
    press(page, "Continue")
    await_trial(page, 2)
    expect(page.get_by_role("textbox")).to_have_value("half an ans")
    assert played(page) == []
    complete_visit(page, "later")
    assert answers() == [(1, "answered", "first"), (2, "answered", "later"), (3, "answered", "later")]
    assert {response.plays for response in Response.objects.all()} == {1}


def test_a_reload_during_playback_makes_the_trial_missing(page, link):
    make_study(trials=1, corpus=make_corpus(1, seconds=40))
    visit(page, link)
    reach_first_trial(page)
    page.wait_for_function("window.played.length == 2")
    expect(page.get_by_role("textbox")).to_be_disabled()
    page.reload()
    complete_visit(page)
    assert answers() == [(1, "interrupted", None)]
    assert played(page) == []


def test_ratings_can_be_given_by_keyboard_and_replayed_up_to_the_limit(page, link):
    make_study(trials=1, task="acr", params={"plays": 2, "question": "How <i>natural</i>?"})
    visit(page, link)
    reach_first_trial(page)
    expect(page.get_by_role("heading")).to_have_text("How <i>natural</i>?")
    press(page, "Play again")
    expect(page.get_by_role("button", name="Play again")).to_be_hidden()
    page.get_by_role("heading").focus()
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(screen(page, "finished")).to_be_visible()
    response = Response.objects.get()
    assert (response.answer, response.plays) == ({"rating": 2}, 2)


def test_the_sound_check_needs_the_right_count(page, link):
    make_study(trials=1)
    visit(page, link)
    press(page, "I agree to take part")
    press(page, "Play the tones")
    press(page, "None")
    expect(page.get_by_text("switch off silent mode")).to_be_visible()
    assert Participant.objects.get().stage == "sound_check"
    pass_sound_check(page)
    expect(screen(page, "instructions")).to_be_visible()


def test_declining_stores_nothing_and_a_closed_study_says_so(page, link):
    study = make_study(trials=1)
    Study.objects.update(consent="<script>document.title = 'run'</script> ![x](http://127.0.0.1:9/x.png)")
    visit(page, link)
    expect(screen(page, "consent")).to_contain_text("<script>")
    assert page.locator("main img").count() == 0
    press(page, "No, thank you")
    expect(screen(page, "declined")).to_be_visible()
    assert not Participant.objects.exists()
    close_study(study)
    page.reload()
    expect(screen(page, "closed")).to_be_visible()
