"""What the pages say and save, and that their queries do not grow with the data."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from inference.models import Job, Transcript
from inference.steps import STEPS
from studies.admin.listen import speed_curve
from studies.building.build import build_stimuli, build_study
from studies.building.dry_run import dry_run
from studies.building.lifecycle import open_study
from studies.models import Block, Clip, Participant, Study
from studies.recruiting.monitor import Monitor
from studies.tasks import TASKS
from tests.admin.crowds import add_listeners, add_recordings, page_urls
from tests.admin.researching import said, signed_in, study_url
from tests.factories import Visitor, make_study

pytestmark = pytest.mark.django_db


def owned(researcher, *args, **options):
    study = make_study(*args, **options)
    study.owners.add(researcher)
    study.items.first().recording.corpus.owners.add(researcher)
    return study


def query_counts(client, study):
    counts = {}
    for name, url in page_urls(client, study).items():
        with CaptureQueriesContext(connection) as queries:
            client.get(url)
        counts[name] = len(queries)
    return counts


@pytest.mark.parametrize("state", ["built", "open"])
def test_every_page_keeps_its_query_count(researcher, state):
    client = signed_in(researcher)

    def counts_with(size):
        steps = [f"reverse:ms={10 + n}" for n in range(size)]
        study = owned(
            researcher, f"s{size}", groups=size, listeners=12, trials=2 * size, steps=steps, state=state
        )
        Study.objects.filter(pk=study.pk).update(recognisers="some/model")
        for clip in Clip.objects.filter(item__study=study):
            Transcript.objects.get_or_create(rendition=clip.rendition, model="some/model", language="en")
        add_recordings(study.items.first().recording.corpus, 10 * size)
        add_listeners(study, 10 * size)
        for number in range(size):
            build_study.enqueue("Build", subject=study, study_id=number)
        return query_counts(client, study)

    owned(researcher, "other", state="draft")
    few, many = counts_with(1), counts_with(3)
    assert len(few) > 20
    assert many == few


def test_the_home_page_names_each_next_step(researcher):
    studies = {
        state: owned(researcher, state, state=state, listeners=1) for state in ("draft", "built", "open")
    }

    def actions():
        return {
            row["study"].slug: row["step"].action
            for row in signed_in(researcher).get("/admin/").context["rows"]
        }

    assert actions() == {"draft": "Check the conditions", "built": "Listen", "open": "Get the link"}
    Visitor(studies["open"]).finish()
    job = build_study.enqueue("Build", subject=studies["draft"], study_id=studies["draft"].pk)
    Job.objects.update(state="failed", error="The disk is full.")
    assert actions() == {"draft": "See why", "built": "Listen", "open": "Close and report"}

    client = signed_in(researcher)
    assert "The disk is full." in client.get(study_url("listeners", studies["draft"])).text
    client.post(f"/admin/jobs/{job.pk}/", {"retry": ""})
    assert actions()["draft"] == "Follow the build"


def test_every_parameter_is_a_field_with_its_help(researcher):
    study = owned(researcher, state="draft")
    client, block = signed_in(researcher), Block.objects.get()
    for url, prefix, variants in (
        (study_url("add_condition", study), "step1", STEPS),
        (study_url("block", study, block.group_id, block.pk), "task", TASKS),
    ):
        page = client.get(url).text
        for name, variant in variants.items():
            for param in variant.params:
                assert f'name="{prefix}-{name}-{param.name}"' in page
                assert f'id="id_{prefix}-{name}-{param.name}_helptext"' in page


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "c1"}, "Another one has this name"),
        ({"step1-kind": "vocode", "step1-vocode-channels": "0"}, "greater than or equal to 1"),
        ({"step1-kind": "vocode", "step1-vocode-low": "5000"}, "vocode"),
        ({"step1-kind": "noise", "step1-noise-kind": "file"}, "needs file"),
    ],
)
def test_a_wrong_condition_is_explained_and_not_saved(researcher, fields, message):
    study = owned(researcher, state="draft")
    reply = signed_in(researcher).post(study_url("add_condition", study), {"name": "new"} | fields)
    assert message in reply.text.partition('role="alert"')[2]
    assert study.conditions.count() == 1


def test_a_change_to_one_block_can_go_to_every_group(researcher):
    study = owned(researcher, state="draft", groups=2, steps=("reverse", ""))
    client, (first, second) = signed_in(researcher), Block.objects.all()
    Block.objects.filter(pk=first.pk).update(instructions="Only\nhere\n")
    second.conditions.remove(study.conditions.first())
    fields = {"name": "test", "number": 1, "trials": 2, "conditions": [c.pk for c in study.conditions.all()]}
    task = {"task-kind": "acr", "task-acr-plays": 2, "everywhere": "on", "instructions": "Only\r\nhere\r\n"}
    client.post(study_url("block", study, first.group_id, first.pk), fields | task)
    client.post(study_url("group", study, second.group_id), {"duplicate": ""})

    assert [(b.task, b.values["plays"], b.trials, b.conditions.count()) for b in Block.objects.all()] == [
        ("acr", 2, 2, 2),
        ("acr", 2, 2, 1),
        ("acr", 2, 2, 1),
    ]
    assert [block.instructions for block in Block.objects.all()] == ["Only\nhere", "", ""]


def test_a_question_cannot_take_a_name_that_another_still_has(researcher):
    study = owned(researcher, state="draft")
    form = {"questions-TOTAL_FORMS": 2, "questions-INITIAL_FORMS": 2}
    for number, (name, wanted) in enumerate((("a", "b"), ("b", "a"))):
        question = study.questions.create(name=name, text="Why?", kind="text")
        fields = {"id": question.pk, "name": wanted, "text": "Why?", "kind": "text"}
        form |= {f"questions-{number}-{field}": value for field, value in fields.items()}
    page = signed_in(researcher).post(study_url("screening", study), form)
    assert "Another question has this name" in page.text


def test_checks_name_what_stops_an_opening(researcher):
    study = owned(researcher, state="draft", steps=("", "reverse", "reverse:ms=20"))
    client = signed_in(researcher)
    Study.objects.update(consent="")
    page = client.get(study_url("preview", study)).text
    assert "not built" in page and "no consent text" in page and "cannot share 4 trials" in page
    assert "no consent text" in said(client.post(study_url("open", study)))

    item = study.items.first()
    client.post(study_url("save_sentences", study), {"remove": item.pk})
    assert "need 4 different sentences" in said(client.post(study_url("build", study)))
    client.post(study_url("add_sentences", study), {"all": "", "role": "test"})
    build_stimuli(study)
    assert "about 2 min" in client.get(study_url("preview", study)).text


def test_an_open_study_keeps_its_plan_when_its_words_are_saved(researcher):
    study = owned(researcher, state="built", steps=("", "reverse"))
    Study.objects.update(contrasts="c1 vs c2\r\n")
    open_study(study)
    client = signed_in(researcher)
    shown = {f.name: f.value() or "" for f in client.get(study_url("change", study)).context["form"]}
    assert "Saved" in said(client.post(study_url("change", study), shown | {"consent": "A\r\nB", "seed": 7}))
    study.refresh_from_db()
    assert (study.consent, study.seed, study.contrasts, study.state) == ("A\nB", 1, "c1 vs c2\r\n", "open")


def test_the_dry_run_scores_each_condition_and_warns(researcher):
    study = owned(
        researcher, state="built", steps=("speed:rate=1", "reverse:ms=10", "reverse:ms=20", "reverse:ms=30")
    )
    Study.objects.update(recognisers="some/model")
    kept_words = {"c1": 8, "c2": 8, "c3": 4, "c4": 0}
    for clip in Clip.objects.all():
        heard = " ".join(clip.item.text.split()[: kept_words[clip.condition.name]])
        Transcript.objects.create(rendition=clip.rendition, model="some/model", language="en", text=heard)

    outcomes = [(o.sentences, o.percent, o.verdict) for o in dry_run(Study.objects.get())]
    assert outcomes == [(4, 100, ""), (4, 100, "ceiling"), (4, 50, ""), (4, 0, "floor")]
    for name in ("listen", "preview"):
        page = signed_in(researcher).get(study_url(name, study)).text
        assert "Ceiling in “c2”" in page and "Floor in “c4”" in page


def test_the_speed_curve_is_on_a_log_scale_over_the_heard_time():
    points = speed_curve([[0, 0], [1, 1], [5, 2]]).split()
    assert (points[0], points[-1]) == ("0.004,0.750", "0.996,0.250")
    assert speed_curve([[0, 0], [2, 1]]) == ""


def test_the_live_view_counts_slots_drop_outs_and_flags(researcher):
    study = owned(researcher, listeners=8)
    good, idle, quick = (
        Visitor(study).finish(answer) for answer in ({"text": "<b>hi"}, {"not_caught": True}, None)
    )
    for visitor, seconds in ((good, 300), (idle, 200), (quick, 20)):
        visit = visitor.participant
        Participant.objects.filter(pk=visit.pk).update(
            joined_at=visit.finished_at - timedelta(seconds=seconds)
        )
    silent, leaver = Visitor(study), Visitor(study).start()
    leaver.answer()
    leaver.send({"type": "leave"})
    Visitor(study).start()
    Participant.objects.filter(token=silent.token).update(last_seen_at=timezone.now() - timedelta(hours=1))
    good.participant.exclude("asked to be left out")

    monitor = Monitor(study, "real")
    assert monitor.groups() == [{"group": study.groups.get(), "filled": 2, "active": 1, "dropped": 2}]
    assert monitor.drop_outs() == [("Sound check", 1), ("Trials 2 to 5", 1)]
    assert monitor.median_seconds == 200
    assert [seen.flags for seen in monitor.flagged] == [
        ["Took under half the median time"],
        ["Caught nothing in 4 of 4 trials"],
        ["Excluded: asked to be left out"],
    ]
    for url in (study_url("listeners", study), study_url("listener", study, good.participant.pk)):
        page = signed_in(researcher).get(url).text
        assert "&lt;b&gt;hi" in page and "<b>hi" not in page and good.token not in page
