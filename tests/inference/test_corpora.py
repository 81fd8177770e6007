import io
import stat
import unicodedata
import zipfile
from contextlib import suppress

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from inference.corpora import inspect_recording, open_corpus, open_inspected, split_systems
from inference.errors import UserError
from inference.stored.importing import import_corpus

AUDIO = {"wavs/a.wav": "", "wavs/été.FLAC": ""}
EXPECTED = {"a": "One, two.", "été": "Il a fermé"}


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def texts(path, field="text"):
    with open_corpus(path) as corpus:
        assert all(recording.path.is_file() for recording in corpus.recordings)
        return {recording.name: getattr(recording, field) for recording in corpus.recordings}


def problems(path):
    with pytest.raises(UserError) as raised, open_corpus(path):
        pass
    return raised.value.problems


def sound(gain, kind="WAV"):
    samples = np.clip(gain * np.sin(np.arange(12_000) * 0.3), -1, 1)
    pcm = np.column_stack([samples * 32767] * 2).astype(np.int16)
    soundfile.write(data := io.BytesIO(), pcm, 24_000, format=kind)
    return data.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"manifest.csv": 'file,text\nwavs/a.wav,"One, two."\nwavs/été.FLAC,Il a fermé\n'},
        {
            "l.csv": "My list\n\nID;Sentence;File Name\n1;One, two.;A\n;;\n2;Il a fermé;été.wav\n".encode(
                "cp1252"
            )
        },
        {"l.tsv": "path\ttranscript\nC:\\me\\wavs\\a.wav\tOne, two.\n.\\wavs\\e\u0301te\u0301\tIl a fermé\n"},
        {
            "l.jsonl": '{"audio_filepath":"/old/wavs/a.wav","text":"One, two."}\n'
            '{"audio_filepath":"été","text":"Il a fermé"}'
        },
        {"lists/l.csv": 'file,text\n../wavs/a.wav,"One, two."\nwavs/été.FLAC,Il a fermé\n'},
        {"metadata.csv": "a|1, 2.|One, two.\nété|Il a fermé|Il a fermé\n"},
        {"list.csv": 'a.wav,"One, two."\nété,Il a fermé\n'},
        {"prompts.txt": "a One, two.\nété  Il a fermé\n", "README.txt": "a corpus\nby us\nfor you\n"},
        {"data/text": "u1 One, two.\nété Il a fermé\n", "data/wav.scp": "u1 wavs/a.wav\nété sox x - |\n"},
        {"wavs/a.txt": "One,\r\ntwo.\r\n", "wavs/été.TXT": "Il a fermé".encode("utf-16")},
        {"wavs/a.TXT": "0 46797 One, two.\n", "wavs/été.txt": "0 39936 Il a fermé\n"},
        {"wavs/a.txt": "One, two.", "wavs/a.lab": "0 12 w\n12 40 ah\n", "wavs/été.txt": "Il a fermé"},
        {"txt/a.txt": "One, two.", "txt/été.lab": "Il a fermé", "settings.json": "{", "n.csv": "x,y\n1,2\n"},
    ],
)
def test_every_layout_reads_the_same_as_a_folder_and_a_zip(tmp_path, files):
    assert texts(make(tmp_path / "c", AUDIO | files)) == EXPECTED
    from_a_mac = {unicodedata.normalize("NFD", f"c/{name}"): data for name, data in (AUDIO | files).items()}
    assert (
        texts(zipped(tmp_path / "c.zip", from_a_mac | {"__MACOSX/c/._a.wav": "", "c/.DS_Store": ""}))
        == EXPECTED
    )


@pytest.mark.parametrize(
    "files",
    [
        {"m.csv": "file,text,Speaker ID\na,Go home,007\nété,Stay here,007\n"},
        {"text": "a Go home\nété Stay here\n", "utt2spk": "a 007\nété 007\n"},
        {"metadata.csv": "a|007|Go home\nété|007|Stay here\n"},
        {"metadata.csv": "a|Go home|007\nété|Stay here|007\n"},
    ],
)
def test_speakers_stay_text(tmp_path, files):
    assert texts(make(tmp_path, AUDIO | files), "speaker") == {"a": "007", "été": "007"}
    assert texts(tmp_path)["a"] == "Go home"


def test_timed_labels_are_no_text_but_a_sentence_may_start_with_numbers(tmp_path):
    files = {"a.lab": "#\n0.18 125 pau\n0.31 125 ao\n", "b.txt": "1984 12 men came", "a.wav": "", "b.avi": ""}
    assert texts(make(tmp_path, files)) == {"a": "", "b": "1984 12 men came"}
    with open_corpus(tmp_path) as corpus:
        assert corpus.notes == ["Timed labels were not taken for texts: a.lab."]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("text", "given", "language"),
    [("今天天气很好", "en", "zh"), ("今日は晴れ", "en", "ja"), ("你好", "yue", "yue")],
)
def test_text_without_spaces_is_never_imported_as_english(tmp_path, text, given, language):
    corpus, notes = import_corpus(
        make(tmp_path, {"a.wav": sound(0.5), "a.txt": text}), name="c", language=given
    )
    assert (corpus.language, len(notes)) == (language, given != language)


def test_librispeech(shared_data):
    with open_corpus(shared_data / "english-eval") as corpus:
        assert len(corpus.recordings) == 200
        assert len({recording.speaker for recording in corpus.recordings}) == 10
        assert sum(len(recording.text.split()) for recording in corpus.recordings) == 2418


def test_a_chosen_manifest_selects_while_a_folder_keeps_everything(tmp_path):
    make(tmp_path, {"007.wav": "", "b.mp3": "", "m.csv": "file,text\n7,hello\n"})
    assert texts(tmp_path / "m.csv") == {"007": "hello"}
    with open_corpus(tmp_path) as corpus:
        assert [(r.name, r.text) for r in corpus.recordings] == [("007", "hello"), ("b", "")]
        assert "b.mp3" in corpus.notes[0]


def test_names_take_their_folders_only_where_stems_collide(tmp_path):
    make(tmp_path, {"x/a.wav": "", "y/a.wav": "", "y/b.v2.wav": "", "x/a.txt": "only mine"})
    assert texts(tmp_path) == {"x/a": "only mine", "y/a": "", "b.v2": ""}


def test_the_closest_name_wins(tmp_path):
    make(
        tmp_path,
        {"1.wav": "", "y/01.wav": "", "x/1.wav": "", "m.csv": "file,text\n1,a\n01,b\nD:/c/x/1.wav,c\n"},
    )
    assert texts(tmp_path) == {"1": "a", "01": "b", "x/1": "c"}


def test_every_problem_is_listed_at_once(tmp_path):
    rows = "file,text\na.wav,one\nlost.wav,two\n\n,three\na.wav,four\nm.csv,five\nbad.wav,six\n"
    make(tmp_path, {"a.wav": sound(0.5), "bad.wav": "not audio", "m.csv": rows})
    with pytest.raises(UserError) as raised, open_inspected(tmp_path):
        pass
    *listed, undecodable = raised.value.problems
    assert listed == [
        "m.csv, row 3: there is no audio file 'lost.wav'.",
        "m.csv, row 5: the file name is empty.",
        "m.csv, row 6: a.wav already has another text, from m.csv, row 2.",
        "m.csv, row 7: 'm.csv' is not an audio file.",
    ]
    assert "bad.wav" in undecodable


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"wavs/a.mp3": ""}, "differs only in its extension"),
        ({"l.csv": "Datei;Satz\na;Geh heim\nété;Bleib hier\n"}, "no header says"),
        ({"l.json": '[{"file": "a", "text": "go home"}, {"file": "été"},]'}, "not valid JSON"),
        ({"m.csv": "file,text\nother/a.wav,x\nété,y\n"}, "row 2: there is no audio file"),
        ({"m.csv": "file,text\nlost.wav,x\n"}, "row 2: there is no audio file"),
        ({"text": "a x\n", "segments": "u a 0 1\n"}, "Cut them into files"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, files, message):
    assert message in problems(make(tmp_path, AUDIO | files))[0]


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    rows = f"file\na.wav\n../secret.wav\n..\\secret.wav\n{tmp_path}/secret.wav\nlink.wav\nup/secret.wav\n"
    make(tmp_path, {"secret.wav": "", "c/a.wav": "", "c/m.csv": rows})
    (tmp_path / "c/link.wav").symlink_to(tmp_path / "secret.wav")
    (tmp_path / "c/up").symlink_to(tmp_path)
    found = problems(tmp_path / "c/m.csv")
    assert [problem.split(":")[0] for problem in found] == [f"m.csv, row {row}" for row in range(3, 8)]
    assert all("outside" in problem for problem in found[:4])


def test_a_zip_cannot_reach_outside_its_folder(tmp_path):
    link = zipfile.ZipInfo("link.wav")
    link.external_attr = stat.S_IFLNK << 16
    names = ["../up.wav", "a/..\\..\\up.wav", f"{tmp_path}/root.wav", "C:/drive.wav", link]
    found = problems(zipped(tmp_path / "c.zip", dict.fromkeys(["fine.wav", *names], "x")))
    assert len(found) == 5
    assert all("outside" in problem for problem in found)
    assert [path.name for path in tmp_path.iterdir()] == ["c.zip"]


@pytest.mark.parametrize(("size", "message"), [(2**30, "100 times its size"), (2**40, "limit is 50 GB")])
def test_an_oversized_zip_is_refused_from_its_index(tmp_path, size, message):
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("a.wav", "x")
        archive.infolist()[0].file_size = size
    assert message in problems(tmp_path / "c.zip")[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_zip_names_without_the_unicode_flag(tmp_path, encoding):
    name = "été.wav".encode(encoding)
    path = zipped(tmp_path / "c.zip", {"x" * len(name): ""})
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    with open_corpus(path) as corpus:
        assert corpus.recordings[0].name == "été"
    assert not corpus.recordings[0].path.exists()


@given(st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), max_size=4))
def test_a_damaged_zip_gives_a_corpus_or_a_message(tmp_path_factory, changes):
    path = zipped(tmp_path_factory.getbasetemp() / "damaged.zip", AUDIO | {"m.csv": "file,text\na,one\n"})
    data = bytearray(path.read_bytes())
    for position, byte in changes:
        data[position % len(data)] = byte
    path.write_bytes(data)
    with suppress(UserError):
        assert texts(path)


parts = ["a", "été", "file", "text", ".wav", "..", *'/\\,;|\t\n\n "\0']


@given(st.lists(st.sampled_from(parts)).map("".join), st.sampled_from(["m.csv", "m.txt", "text", "a.txt"]))
def test_any_list_gives_files_of_the_folder_or_a_message(tmp_path_factory, content, name):
    folder = make(tmp_path_factory.getbasetemp() / f"lists-{name}", AUDIO | {name: content})
    with suppress(UserError):
        assert set(texts(folder)) == {"a", "été"}


def test_one_folder_per_system(tmp_path):
    files = dict.fromkeys(["s/x/1.wav", "s/x/2.wav", "s/x/3.wav", "s/y/wav/1.flac", "s/y/wav/2.flac"], "")
    make(tmp_path, files | {"m.csv": "file,text\n1.wav,One\n", "s/x/2.txt": "Two"})
    with open_corpus(tmp_path) as corpus:
        systems = split_systems(corpus)
    assert {name: [(r.name, r.text) for r in found.recordings] for name, found in systems.items()} == {
        "x": [("1", "One"), ("2", "Two"), ("3", "")],
        "y": [("1", "One"), ("2", "Two")],
    }
    assert systems["y"].recordings[0].path == tmp_path / "s/y/wav/1.flac"
    assert systems["y"].notes == ["y lacks 3."]


def test_one_systems_list_serves_the_others_without_a_warning(tmp_path):
    with open_corpus(
        make(tmp_path, {"x/1.wav": "", "y/1.wav": "", "x/m.csv": "file,text\n1,One\n"})
    ) as corpus:
        assert (corpus.notes, split_systems(corpus)["y"].recordings[0].text) == ([], "One")


@pytest.mark.parametrize(
    "files",
    [
        {"a.wav": "", "b.wav": ""},
        {"x/a.wav": "", "y/b.wav": ""},
        {"x/1.wav": "", "x/1.txt": "One thing", "y/1.wav": "", "y/1.txt": "Another"},
    ],
)
def test_other_layouts_are_not_systems(tmp_path, files):
    with open_corpus(make(tmp_path, files)) as corpus:
        assert split_systems(corpus) == {}


def test_silent_clipped_and_duplicate_recordings_are_flagged(tmp_path):
    files = {"a.wav": sound(0.5), "b.flac": sound(0.5, "FLAC"), "c.wav": sound(1e-4), "d.wav": sound(2)}
    with open_inspected(make(tmp_path, files | {"e.wav": sound(1)})) as (_, infos):
        assert [info.flags for info in infos] == [(), ("duplicate",), ("silent",), ("clipped",), ()]
    assert infos[1].duplicate_of == "a"
    assert infos[0] == inspect_recording(tmp_path / "a.wav")
    assert (infos[0].duration, infos[0].rate, infos[0].channels) == (0.5, 24_000, 2)
