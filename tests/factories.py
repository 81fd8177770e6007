"""Small corpora and studies, made by the product's own code."""

import secrets
import tempfile
from pathlib import Path

import numpy as np
from django.test import Client

from inference.audio import Audio, write_wav
from inference.stored.importing import import_corpus
from studies.building.build import build_stimuli
from studies.building.lifecycle import open_study
from studies.models import Item, Participant, Study
from studies.study_templates.base import Draft

ANIMALS = ["cat", "dog", "fox", "hen", "owl", "pig", "ram", "yak"]
PLACES = ["barn", "gate", "pond", "hill", "road", "mill", "lake", "wall"]


def sentence(number):
    return f"The {ANIMALS[number % 8]} ran past the old {PLACES[number // 8 % 8]} today"


def make_corpus(size=8, name="tones", seconds=0.15):
    """Short tones stand in for speech, so that a whole visit takes a moment."""
    with tempfile.TemporaryDirectory() as folder:
        time = np.arange(int(16000 * seconds)) / 16000
        for number in range(size):
            write_wav(
                Path(folder, f"s{number:02}.wav"),
                Audio(0.1 * np.sin(2 * np.pi * (300 + 20 * number) * time), 16000),
            )
            Path(folder, f"s{number:02}.txt").write_text(sentence(number))
        return import_corpus(Path(folder), name=name)[0]


def make_study(
    slug="study", *, groups=1, listeners=4, trials=4, steps=("reverse",), state="open", corpus=None, **block
):
    """Each group has one block, over a condition for each of `steps`. `state` is draft, built or open."""
    corpus = corpus or make_corpus(trials, name=f"{slug}-tones")
    study = Study.objects.create(slug=slug, title="Listening test", consent="You may **stop**.", seed=1)
    draft = Draft(study, [corpus])
    draft.add_items(corpus.recordings.all(), Item.Role.TEST)
    conditions = [draft.condition(f"c{number}", chain) for number, chain in enumerate(steps, 1)]
    if block.get("task", "transcription") == "transcription":
        block.setdefault("params", {"countdown": 0})
    for number in range(1, groups + 1):
        draft.block(draft.group(f"g{number}", listeners), "test", conditions, trials, **block)
    if state != "draft":
        build_stimuli(study)
    if state == "open":
        open_study(study)
    return study


class Visitor:
    """A listener who calls the API."""

    def __init__(self, study, entry_pass="", key=None, address="127.0.0.1", **fields):
        self.client = Client(REMOTE_ADDR=address)
        join = {"key": key or secrets.token_hex(16), "consent": True, "entry_pass": entry_pass, **fields}
        self.joined = self.client.post(f"/api/join/{study.slug}", join, content_type="application/json")
        self.token = self.joined.json().get("token")
        self.visit = self.joined.json().get("visit")
        self.headers = {"Authorization": f"Visit {self.token}"}

    @property
    def participant(self):
        return Participant.objects.get(token=self.token)

    def send(self, *events):
        events = [{"key": secrets.token_hex(8)} | event for event in events]
        reply = self.client.post(
            "/api/visit/events", {"events": events}, "application/json", headers=self.headers
        )
        assert reply.status_code == 200, reply.content
        self.visit = reply.json()["visit"]
        return [outcome["outcome"] for outcome in reply.json()["outcomes"]]

    def get(self, url):
        return self.client.get(url, headers=self.headers)

    def start(self):
        self.send({"type": "stage", "stage": "sound_check"}, {"type": "stage", "stage": "instructions"})
        return self

    def listen(self, events=("started", "ended")):
        trial = self.visit["trials"][0]
        clips = range(len(trial["clips"]))
        self.send(
            *(
                {"type": "play", "trial": trial["number"], "clip": c, "event": e}
                for c in clips
                for e in events
            )
        )

    def answer(self, answer=None, **fields):
        self.listen()
        number = self.visit["trials"][0]["number"]
        return self.send(
            {"type": "answer", "trial": number, "answer": answer or {"text": "the cat"}, **fields}
        )[0]

    def finish(self, answer=None):
        self.start()
        while self.visit["trials"]:
            assert self.answer(answer) == "saved"
        return self
