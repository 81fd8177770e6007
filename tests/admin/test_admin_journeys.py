"""Whole jobs, done in a browser with the admin alone."""

import re

from playwright.sync_api import expect

from inference.audio import read_audio
from inference.models import Corpus
from inference.stored.storage import local_copy
from studies.models import Clip, Study
from studies.screening.catch_trials import right_answer
from studies.visits.visit import Visit
from tests.accessibility import assert_accessible
from tests.admin.researching import click, count_clicks, enter, study_url, wav, work, zipped
from tests.factories import Visitor, make_study, sentence

expect.set_options(timeout=20_000)
OPINIONS = {"natural": 5, "codec": 3, "old-tts": 2}


def choose(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_text(button).click()
    chooser.value.set_files(path)


def test_the_adaptation_study_opens_from_a_zip_in_few_clicks(page, live_server, researcher, tmp_path):
    files = {f"lab/s{n}.wav": wav(300 + 10 * n) for n in range(33)}
    files["lab/list.csv"] = "Filename;Sentence\n" + "".join(f"s{n};{sentence(n)}\n" for n in range(33))
    (tmp_path / "sentences.zip").write_bytes(zipped(files))
    clicks = count_clicks(page)
    enter(page, live_server, researcher)

    click(page, "New study", "link")
    choose(page, "Choose files", tmp_path / "sentences.zip")
    click(page, "Upload and import")
    work(page, "/jobs/")
    page.get_by_text("Adaptation to degraded speech").click()
    page.get_by_label("Let a recogniser hear").uncheck()
    click(page, "Create the study")
    expect(page.get_by_role("heading", name="12 groups, 360 listeners")).to_be_visible()
    click(page, "Build and listen")
    work(page, "/listen/")
    expect(page.locator("ll-clip[data-drawn]").first).to_be_visible()
    click(page, "Preview and open", "link")
    with page.expect_popup() as preview:
        click(page, "Preview vocode-4, feedback", "link")
    click(preview.value, "I agree to take part")
    expect(preview.value.get_by_role("button", name="Skip")).to_be_visible()
    click(page, "Open the study")
    expect(page.get_by_role("heading", name="0 of 360 slots filled")).to_be_visible()

    study = Study.objects.get()
    assert (study.state, study.groups.count(), list(study.owners.all())) == ("open", 12, [researcher])
    assert page.locator("#link").inner_text() == f"{live_server.url}/s/{study.slug}/"
    assert [(p.pool, p.slot.row.group.name) for p in study.participants.all()] == [
        ("preview", "vocode-4, feedback")
    ]
    # The target is 15. Two more are in the system's file dialog, which the page cannot see.
    assert len(clicks) == 10


def rate_everything(study, bias):
    visitor = Visitor(study).start()
    while visitor.visit["trials"]:
        trial = Visit.with_token(visitor.token).upcoming[0]
        opinion = OPINIONS.get(trial.conditions[0].name, 1) - (bias and trial.number % 2)
        assert visitor.answer(right_answer(trial) or {"rating": max(1, opinion)}) == "saved"


def test_three_folders_become_a_mos_test_and_its_report(page, live_server, researcher, tmp_path):
    for offset, system in enumerate(OPINIONS):
        (tmp_path / "voices" / system).mkdir(parents=True)
        for n in range(5):
            (tmp_path / "voices" / system / f"u{n}.wav").write_bytes(wav(300 + 50 * n + offset, rate=24000))
    enter(page, live_server, researcher)

    click(page, "New study", "link")
    choose(page, "Choose a folder", tmp_path / "voices")
    click(page, "Upload and import")
    work(page, "/jobs/")
    expect(page.get_by_role("radio", name="Mean opinion score")).to_be_checked()
    expect(page.get_by_label("Corpus", exact=True).locator(":checked")).to_have_text("voices/natural")
    click(page, "Create the study")
    click(page, "Build and listen")
    work(page, "/listen/")
    click(page, "Preview and open", "link")
    click(page, "Open the study")
    page.locator("#link").wait_for()

    study = Study.objects.get()
    for clip in Clip.objects.filter(condition__name="codec"):
        with local_copy(clip.rendition.file) as path:
            assert read_audio(path).rate == 24000
    for listener in range(4):
        rate_everything(study, bias=listener % 2)
    click(page, "Listeners", "link")
    expect(page.locator(".ll-figures")).to_contain_text(re.compile(r"Slots filled\s*4"))
    click(page, "Overview", "link")
    click(page, "Close the study")
    click(page, "Make report")
    page.get_by_text("Queued").wait_for()
    work(page, "")
    with page.expect_popup() as report:
        click(page, "Open the report", "link")
    for system in OPINIONS:
        expect(report.value.locator("body")).to_contain_text(system)
    assert study.reports.get().summary == "48 answers by 4 listeners, to 4 items in 3 conditions."


DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.querySelector("[data-drop]").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_dropped_files_survive_a_lost_piece_and_list_every_problem(
    page, live_server, researcher, monkeypatch
):
    monkeypatch.setattr("inference.stored.uploads.PIECE_BYTES", 2000)
    enter(page, live_server, researcher, "/admin/inference/corpus/add/")
    page.route("**/admin/upload/", lambda route: route.abort(), times=1)
    files = {"a.wav": wav(), "b.wav": b"not audio", "texts.csv": b"file,text\na,One\nc,Three\n"}
    page.evaluate(DROP, [[name, list(content)] for name, content in files.items()])
    expect(page.locator("[data-status]")).to_contain_text("3 files")
    click(page, "Upload and import")
    work(page, "/jobs/")

    expect(page.locator(".ll-problems")).to_contain_text(re.compile(r"texts.csv, row 3.*b\.wav", re.S))
    assert not Corpus.objects.exists()


def test_steps_are_edited_as_fields_and_played(page, live_server, researcher):
    study = make_study(state="built")
    study.owners.add(researcher)
    enter(page, live_server, researcher, study_url("listen", study))
    click(page, "Play s00 in c1")
    page.wait_for_function("document.querySelector('ll-clip').style.getPropertyValue('--played')")

    click(page, "Conditions", "link")
    click(page, "Add a condition", "link")
    page.get_by_label("Name", exact=True).fill("hard")
    expect(page.get_by_label("Step 2")).to_be_hidden()
    page.get_by_label("Step 1").select_option("vocode")
    page.locator("[name=step1-vocode-channels]").fill("4")
    page.get_by_label("Step 2").select_option("noise")
    page.locator("[name=step2-noise-snr]").fill("-2.5")
    page.locator("[name=step2-noise-kind]").select_option("babble")
    page.get_by_label("test", exact=True).check()
    assert_accessible(page)
    click(page, "Save")

    expect(page.get_by_role("button", name="Build and listen")).to_be_visible()
    condition = study.conditions.get(name="hard")
    assert condition.steps == "vocode:channels=4 noise:snr=-2.5,kind=babble"
    assert [block.name for block in condition.blocks.all()] == ["test"]
