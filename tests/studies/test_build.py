from pathlib import Path

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import ProtectedError

from inference.audio import Audio, write_wav
from inference.errors import UserError
from inference.models import Recording, Rendition, Stimulus, Transcript
from inference.stored.importing import import_corpus
from studies.building.build import build_stimuli, build_study, build_transcripts
from studies.building.lifecycle import open_study
from studies.models import Clip, Item, Response, Study
from studies.response_table import response_rows
from studies.study_templates import create_study
from tests.factories import Visitor, make_corpus, make_study

pytestmark = pytest.mark.django_db


class Counting:
    def __init__(self, dies_after=None):
        self.messages, self.dies_after = [], dies_after

    def __call__(self, done, total, message):
        self.messages.append(message)
        if len(self.messages) == self.dies_after:
            raise KeyboardInterrupt


def made(study):
    build_study.run(progress := Counting(), study_id=study.pk)
    return progress.messages.count("Making stimuli")


def test_an_interrupted_build_goes_on_and_a_changed_condition_costs_only_its_own_work():
    study = make_study(steps=["reverse", "vocode"], state="draft")
    with pytest.raises(KeyboardInterrupt):
        build_stimuli(study, Counting(dies_after=3))
    with pytest.raises(UserError, match="not built"):
        open_study(study)
    assert [made(study), made(study)] == [5, 0]
    study.conditions.filter(name="c2").update(steps="vocode:channels=4")
    with pytest.raises(UserError, match="has changed"):
        open_study(study)
    assert made(study) == 4
    assert made(make_study("twin", state="draft")) == 0
    assert Stimulus.objects.count() == Rendition.objects.count() == 12


def test_one_peaky_recording_lowers_them_all_and_nothing_clips(tmp_path):
    tone = 0.001 * np.sin(np.arange(24000) / 5)
    write_wav(tmp_path / "even.wav", Audio(tone, 24000))
    write_wav(tmp_path / "peaky.wav", Audio(np.r_[tone, 0.9], 24000))
    study = make_study(trials=2, steps=[""], task="acr", corpus=import_corpus(tmp_path, name="c")[0])
    even, peaky = (clip.rendition.audio() for clip in Clip.objects.all())
    assert study.gain_db < 0
    assert 0.6 < peaky.peak < 1
    assert even.rms == pytest.approx(peaky.rms, rel=0.01)
    assert even.rate == 24000


def test_the_recogniser_hears_each_served_file_once():
    study = make_study(trials=2)
    study.recognisers = "facebook/wav2vec2-base-960h"
    build_transcripts(study)
    build_transcripts(study, again := Counting())
    assert (Transcript.objects.count(), again.messages) == (2, [])
    assert [(row["kind"], row["item"]) for row in response_rows(study)] == [
        ("model", "s00"),
        ("model", "s01"),
    ]


def test_a_missing_model_or_a_corrupt_recording_is_named_and_loses_nothing(tmp_path):
    study = make_study(trials=2)
    study.recognisers = str(tmp_path / "no-such-model")
    with pytest.raises(UserError, match="no-such-model"):
        build_transcripts(study)
    assert Visitor(study).finish().visit["completion_code"]
    broken = make_study("broken", corpus=make_corpus(4, seconds=0.21), state="draft")
    path = Path(default_storage.path(broken.items.first().recording.file))
    path.write_bytes(b"RIFF")
    with pytest.raises(UserError, match="s00"):
        build_stimuli(broken)
    path.unlink()


def test_opening_freezes_the_design_and_the_texts_and_answers_cannot_be_deleted():
    study = make_study()
    Visitor(study).finish()
    condition, block = study.conditions.get(), study.groups.get().blocks.get()
    for change in (condition.save, block.conditions.clear):
        with pytest.raises(UserError, match="frozen"), transaction.atomic():
            change()
    for doomed in (study, block, Recording.objects.first(), study.participants.get(), study.slots.all()):
        with pytest.raises(ProtectedError):
            doomed.delete()
    Recording.objects.update(text="edited later")
    assert all("ran past" in row["reference"] for row in response_rows(study))
    assert Response.objects.count() == 4


def test_a_template_keeps_its_three_sets_apart_and_says_how_many_it_needs():
    study, warnings = create_study("enough", "adaptation", [make_corpus(40)])
    assert [study.items.filter(role=role).count() for role in ("test", "practice", "adaptation")] == [
        30,
        3,
        7,
    ]
    assert (study.groups.count(), warnings) == (12, [])
    with pytest.raises(UserError, match=r"needs 33 .* has 8"):
        create_study("short", "adaptation", [make_corpus(8, "small")])
    assert (Study.objects.count(), Item.objects.count()) == (1, 40)
