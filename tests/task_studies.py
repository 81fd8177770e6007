"""Small studies of the comparing and adaptive tasks."""

from studies.building.build import build_stimuli
from studies.building.lifecycle import open_study
from studies.models import Item, Study
from studies.study_templates.base import Draft
from studies.visits.visit import Visit
from tests.factories import make_corpus

SYSTEMS = {"clean": "", "muffled": "lowpass:hz=1500", "hissy": "noise:snr=0"}
SPEEDS = {f"x{rate}": f"speed:rate={rate}" for rate in (3, 1, 4, 2, 1.5, 2.5, 3.5)}


def make_task_study(
    task, conditions=SYSTEMS, *, trials=2, listeners=4, catch=(), state="open", seconds=0.15, **block
):
    """The first condition is the reference. `catch` holds (kind, names of conditions, right answer)."""
    corpus = make_corpus(trials + 1, seconds=seconds)
    study = Study.objects.create(slug="study", title="Listening test", consent="You may stop.", seed=1)
    draft = Draft(study, [corpus])
    *test, practice = corpus.recordings.all()
    draft.add_items(test, Item.Role.TEST)
    draft.add_items([practice], Item.Role.PRACTICE)
    made = {
        name: draft.condition(name, steps, role="" if number else "reference")
        for number, (name, steps) in enumerate(conditions.items())
    }
    group = draft.group("all", listeners)
    draft.block(group, "test", list(made.values()), trials, task=task, **block)
    for kind, names, expected in catch:
        draft.block(group, kind, [made[name] for name in names], 1, task=task, catch=kind, expected=expected)
    if state != "draft":
        build_stimuli(study)
    if state == "open":
        open_study(study)
    return study


def coming_up(visitor):
    """The trial that a real listener is on, as only the server knows it."""
    return Visit.with_token(visitor.token).upcoming[0]
