"""Keyboards, small screens, shared computers and other languages."""

import gettext
import re
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect

from inference.models import Corpus
from studies.api.stage_events import headphone_seed
from studies.building.lifecycle import open_study
from studies.models import Participant, Question, Study
from studies.recruiting.links import preview_path
from studies.screening.headphones import targets
from tests.accessibility import assert_accessible
from tests.browsing import complete_visit, played, press, screen, visit
from tests.factories import make_study


def with_settings(questions=(), design=None, **fields):
    study = make_study(state="built", **{"trials": 1} | (design or {}))
    Study.objects.update(**fields)
    for question in questions:
        Question.objects.create(study=study, **question)
    open_study(study)
    return study


def key_press(page, name):
    """Tab to a button, and press Enter."""
    button = page.get_by_role("button", name=name, exact=True)
    expect(button).to_be_enabled(timeout=20_000)
    for _ in range(30):
        if button.evaluate("button => button === document.activeElement"):
            return page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    pytest.fail(f"{name} cannot be reached by keyboard")


def test_a_whole_prolific_visit_works_by_keyboard_at_360_px_with_no_third_party(page, live_server):
    questions = [
        {
            "name": "submit",
            "text": "What is your first language?",
            "options": "English\nAnother",
            "eligible": "English",
        },
        {"name": "age", "text": "How old are you?", "kind": "number", "lowest": 18},
    ]
    fields = {"recruiter": "prolific", "headphone_check": "huggins", "debrief": "We studied **learning**."}
    study = with_settings(questions, {"feedback": True}, instructions="Type what you hear.", **fields)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, f"{live_server.url}/s/study/?PROLIFIC_PID=5a1b&SESSION_ID=77ef", haste=8)

    def at(name):
        expect(screen(page, name)).to_be_visible(timeout=20_000)
        assert_accessible(page)

    at("consent")
    key_press(page, "I agree to take part")
    at("questionnaire")
    for key in ("Tab", "Space", "Tab", "3", "0", "Enter"):
        page.keyboard.press(key)
    at("sound_check")
    key_press(page, "Play the tones")
    expect(page.get_by_role("button", name="None")).to_be_enabled()
    key_press(page, str(round(played(page)[-1] / 0.5 - 0.5)))
    at("headphones-intro")
    key_press(page, "Start")
    for number, target in enumerate(targets(headphone_seed(Participant.objects.get())), 1):
        expect(screen(page, "headphones")).to_contain_text(f"{number} / 6", timeout=20_000)
        if number == 1:
            expect(page.get_by_role("button", name="First")).to_be_enabled()
            at("headphones")
        key_press(page, ["First", "Second", "Third"][target])
    at("instructions")
    key_press(page, "Continue")
    at("section")
    key_press(page, "Start")
    expect(page.get_by_role("textbox")).to_be_focused()
    page.keyboard.type("the cat ran")
    at("task-transcription")
    page.keyboard.press("Enter")
    expect(screen(page, "feedback").get_by_role("button")).to_be_enabled()
    at("feedback")
    key_press(page, "Next")
    at("finished")
    expect(screen(page, "finished")).to_contain_text("We studied learning.")
    expect(page.get_by_role("link")).to_have_attribute("href", re.compile(f"cc={study.completion_code}$"))
    key_press(page, "Stop or withdraw")
    assert_accessible(page)
    assert Participant.objects.get().questionnaire == {"submit": "English", "age": 30}
    assert all(url.startswith(live_server.url) for url in requested)


def test_a_shared_computer_starts_a_new_listener_each_time(page, live_server):
    with_settings(recruiter="lab")
    visit(page, f"{live_server.url}/s/study/")
    complete_visit(page, "first")
    press(page, "Start a new listener")
    press(page, "I agree to take part")
    expect(screen(page, "sound_check")).to_be_visible()
    page.reload()
    press(page, "Start a new listener")
    expect(screen(page, "consent")).to_be_visible()
    complete_visit(page, "third")
    assert [visit.answered for visit in Participant.objects.all()] == [1, 0, 1]


def test_a_full_study_and_a_declined_one_each_show_their_code(page, live_server):
    study = with_settings(recruiter="generic", design={"listeners": 1})
    visit(page, f"{live_server.url}/s/study/?id=one")
    press(page, "No, thank you")
    expect(page.locator(".code")).to_have_text(study.declined_code)
    page.reload()
    press(page, "I agree to take part")
    expect(screen(page, "sound_check")).to_be_visible()
    page.goto(f"{live_server.url}/s/study/?id=two")
    expect(screen(page, "full").locator(".code")).to_have_text(study.full_code)


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("language", "folder", "agree"), [("zh-hans", "zh_Hans", "我同意参加"), ("ja", "ja", "同意して参加する")]
)
def test_every_text_is_translated(client, language, folder, agree):
    with_settings(language=language)
    html = client.get("/s/study/").text
    assert f'lang="{language}"' in html
    assert agree in html
    assert "About 1 minute" not in html
    catalogue = gettext.translation("django", settings.LOCALE_PATHS[0], [folder])
    templates = "".join(
        path.read_text() for path in Path(settings.ASSETS, "templates/participant").rglob("*.html")
    )
    texts = re.findall(r'{% translate "(.*?)" %}', templates)
    assert len(texts) > 100
    assert [text for text in texts if catalogue.gettext(text) == text] == []


def test_every_page_that_turns_a_listener_away_is_accessible(page, live_server):
    with_settings(recruiter="prolific")
    page.set_viewport_size({"width": 320, "height": 640})
    visit(page, f"{live_server.url}/s/study/")
    expect(screen(page, "incomplete_link")).to_be_visible()
    endings = (settings.ASSETS / "templates/participant/endings.html").read_text()
    show = """async (name) => {
      const { showEnding } = await import("/static/participant/ending.js");
      showEnding(name, { code: "C0DE1234", url: "/back" });
    }"""
    names = set(re.findall(r'<template id="([\w-]+)">', endings)) - {"way-out"}
    assert {"full", "closed", "not_open", "taken_part", "not_eligible", "busy", "screened_out"} < names
    for name in sorted(names):
        page.evaluate(show, name)
        expect(screen(page, name)).to_be_visible()
        assert_accessible(page)


@pytest.mark.django_db
def test_the_page_shows_each_edit_at_once(client):
    study = make_study(state="built", trials=1)
    assert "How old" not in client.get(preview_path(study)).text
    Question.objects.create(study=study, name="age", text="How old?", kind="number")
    assert "How old" in client.get(preview_path(study)).text
    open_study(study)
    assert "synthetic speech" not in client.get("/s/study/").text
    Corpus.objects.update(synthetic=True)
    assert "synthetic speech" in client.get("/s/study/").text
    for field in ("title", "consent", "instructions"):
        Study.objects.update(**{field: f"Another {field}"})
        assert f"Another {field}" in client.get("/s/study/").text.partition("<body>")[2]
