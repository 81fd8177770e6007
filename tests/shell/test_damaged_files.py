"""Whatever has happened to a file, its reader gives a result or a message, never a traceback."""

import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
import soundfile
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.inputs.description import Description, GroupFacts
from analysis.inputs.files import read_description, read_input
from inference.aix import SHIPPED_ADJUSTER
from inference.audio import read_audio
from inference.errors import UserError
from inference.progress import no_progress
from inference.speedup.subtitles import Subtitles
from listenlab.backup import restore
from studies.transfer import archive_of, study_from_archive, study_from_yaml, yaml_of
from tests.admin.researching import zipped
from tests.factories import Visitor, make_study

TABLE = "listener,condition,item,position,rating,status,kind\na,x,1,1,3,answered,human\nb,y,2,2,4,,\n"
SCRAPS = [
    b"",
    b"-1",
    b"9" * 30,
    b"1e999",
    b"null",
    b"nan",
    b"[]",
    b"{}",
    b'"',
    b"\n",
    b",",
    b":",
    b"\0",
    b"\xff",
]


@st.composite
def damaged(draw, data, within=None):
    """With a few runs of bytes replaced, and now and then cut short."""
    data, chance = bytearray(data), draw(st.randoms(use_true_random=True))
    for _ in range(chance.randint(1, 3)):
        at, scrap = chance.randrange(min(within or len(data), len(data))), chance.choice(SCRAPS)
        if chance.random() < 0.5:
            data[at] = chance.randrange(256)
        else:
            data[at : at + chance.choice([0, 1, 4, len(scrap)])] = scrap
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


def damaged_zip(data):
    """Damage to the container, or to one file in a sound container."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if archive.read(name)}
    inside = st.sampled_from(sorted(members)).flatmap(
        lambda name: damaged(members[name]).map(lambda content: zipped(members | {name: content}))
    )
    return damaged(data) | inside


def survives(read, path, sound, variants, examples=60):
    path.write_bytes(sound)
    read(path)

    @settings(max_examples=examples)
    @given(variants)
    def check(data):
        path.write_bytes(data)
        with suppress(UserError):
            read(path)

    check()


def undone(read):
    def read_and_undo(path):
        with transaction.atomic():
            read(path)
            transaction.set_rollback(True)

    return read_and_undo


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "ogg", "aiff"])
def test_audio(tmp_path, suffix):
    soundfile.write(path := tmp_path / f"a.{suffix}", np.sin(np.arange(2000) / 5) / 4, 16000)
    sound = path.read_bytes()
    survives(read_audio, path, sound, damaged(sound) | damaged(sound, within=100), 40)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_subtitles(tmp_path, encoding):
    sound = "1\n00:00:01,000 --> 00:00:02,500\nOne <00:02.000>two\n".encode(encoding)
    time_map = np.array([[0.0, 0.0], [4.0, 2.0]])
    survives(lambda path: Subtitles.read(path).retimed(time_map), tmp_path / "a.srt", sound, damaged(sound))


def test_a_response_table(tmp_path):
    survives(read_input, tmp_path / "t.csv", TABLE.encode(), damaged(TABLE.encode()))


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for line in TABLE.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(file := io.BytesIO())
    survives(read_input, tmp_path / "t.xlsx", file.getvalue(), damaged_zip(file.getvalue()))


@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_a_description(tmp_path, suffix):
    sound = json.dumps(
        Description(groups={"a": GroupFacts(4, 3)}, not_started={"full": 1}).to_dict()
    ).encode()
    survives(read_description, tmp_path / f"d.{suffix}", sound, damaged(sound))


def test_a_reports_bundle(tmp_path):
    sound = zipped({"responses.csv": TABLE, "listenlab-description.json": '{"language": "en"}'})
    survives(read_input, tmp_path / "b.zip", sound, damaged_zip(sound))


def test_an_adjuster(tmp_path):
    from inference.aix.adjuster import Adjuster

    sound = SHIPPED_ADJUSTER.read_bytes()
    survives(Adjuster.load, tmp_path / "a.safetensors", sound, damaged(sound, within=1500), 30)


@pytest.mark.django_db
def test_a_study_file(tmp_path):
    sound = yaml_of(make_study(state="draft", trials=1)).encode()
    read = undone(lambda path: study_from_yaml(path.read_text(errors="replace"), path.name, slug="copy"))
    survives(read, tmp_path / "s.yaml", sound, damaged(sound), 40)


@pytest.mark.django_db
def test_a_studys_archive(tmp_path):
    Visitor(study := make_study(listeners=1, trials=1)).finish()
    sound = b"".join(archive_of(study, True))
    read = undone(lambda path: study_from_archive(path, slug="copy"))
    survives(read, tmp_path / "s.zip", sound, damaged_zip(sound), 40)


@pytest.mark.django_db
def test_a_backup_whose_zip_is_damaged(tmp_path, monkeypatch):
    # Loading a database takes seconds, and test_crashes.py does it.
    monkeypatch.setattr("listenlab.backup.load_snapshot", lambda path: None)
    sound = zipped({"listenlab.sqlite3": "rows", "files/restored/a.wav": "sound"})
    survives(lambda path: restore(path, False, no_progress), tmp_path / "b.zip", sound, damaged(sound))
