import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.urls import reverse

from inference.jobs import run_queued
from inference.models import Corpus, Job, Recording
from tests.admin.researching import send_files, signed_in, wav, zipped
from tests.factories import make_corpus

pytestmark = pytest.mark.django_db
ADD = "/admin/inference/corpus/add/"


@pytest.fixture
def client(researcher, monkeypatch):
    monkeypatch.setattr("inference.stored.uploads.PIECE_BYTES", 5000)
    return signed_in(researcher)


def upload(client, files, **fields):
    key, _ = send_files(client, files)
    reply = client.post(ADD, {"upload": key, "language": "en", "split": "on", **fields})
    run_queued()
    return client.get(reply.url, follow=True) if reply.status_code == 302 else reply


def test_a_zip_and_a_manifest_dropped_together_are_one_corpus(client, researcher):
    audio = {
        "clips/café.wav": wav(),
        "clips/b.wav": wav(level=0),
        "clips/c.wav": wav(),
        "__MACOSX/._b.wav": b"x",
    }
    table = "My sentences\n\nPATH;Transcript\nC:\\lab\\clips\\café.wav;Déjà vu\nb;Two\nc.wav;Three\n"
    page = upload(
        client, {".DS_Store": b"junk", "audio.zip": zipped(audio), "list.csv": table.encode("cp1252")}
    )

    corpus = Corpus.for_user(researcher, "own").get()
    assert list(corpus.recordings.values_list("name", "text", "flags")) == [
        ("b", "Two", "silent"),
        ("c", "Three", "duplicate"),
        ("café", "Déjà vu", ""),
    ]
    assert "Imported 3 recordings" in page.text and "Silent: b." in page.text
    audio_url = reverse("admin:inference_corpus_audio", args=[corpus.pk, corpus.recordings.last().pk])
    assert client.get(audio_url).getvalue() == wav()
    assert Job.objects.get().arguments["upload"] not in default_storage.listdir("uploads")[0]


def test_a_zip_for_each_system_keeps_rates_and_channels(client):
    files = {
        f"{name}.zip": zipped({f"u{n}.wav": wav(300 + n, rate, channels=channels) for n in range(2)})
        for name, rate, channels in (("codec", 48000, 2), ("tts", 22050, 1))
    }
    upload(client, files, name="voices")
    found = Recording.objects.values_list("corpus__name", "corpus__system", "sample_rate", "channels")
    assert set(found) == {("voices/codec", "codec", 48000, 2), ("voices/tts", "tts", 22050, 1)}
    assert "This name is taken" in upload(client, files, name="voices").text
    upload(client, files, name="speakers", split="")
    assert Corpus.named("speakers").recordings.count() == 4


@pytest.mark.parametrize("name", ["../out.wav", "/tmp/out.wav", "a\\..\\..\\out.wav", "C:/out.wav"])
def test_a_path_that_leads_outside_is_refused_before_any_audio_is_sent(client, name):
    _, reply = send_files(client, {name: wav()})
    assert reply.status_code == 400 and "outside the upload" in reply.text


def test_oversized_incomplete_and_foreign_uploads_import_nothing(
    client, admin_client, researcher, monkeypatch
):
    key, _ = send_files(admin_client, {"a.wav": wav()})
    assert "incomplete" in client.post(ADD, {"upload": key, "language": "en"}).text

    key, _ = send_files(client, {"a.wav": wav(seconds=0.5)})
    default_storage.delete(f"uploads/{researcher.pk}-{key.replace('-', '')}/2")
    client.post(ADD, {"upload": key, "language": "en"})
    run_queued()
    assert "incomplete" in Job.objects.get().error

    monkeypatch.setattr("inference.stored.uploads.MAX_BYTES", 1000)
    assert "holds at most" in send_files(client, {"a.wav": wav()})[1].text
    assert not Corpus.objects.exists()


def test_saving_texts_writes_only_what_was_changed_or_confirmed(client, researcher):
    corpus = make_corpus(3)
    corpus.owners.add(researcher)
    corpus.recordings.update(text="DRAFT", text_is_draft=True)
    edited, seen, unseen = (recording.pk for recording in corpus.recordings.all())
    page = {
        f"text-{edited}": " A  fix\r\n",
        f"seen-{edited}": "DRAFT",
        f"text-{unseen}": "",
        f"seen-{unseen}": "",
    }
    page |= {f"text-{seen}": "DRAFT", f"seen-{seen}": "DRAFT"}
    url = reverse("admin:inference_corpus_texts", args=[corpus.pk])

    client.post(url, page)
    texts = corpus.recordings.values_list("text", "text_is_draft")
    assert list(texts) == [("A fix", False), ("DRAFT", True), ("DRAFT", True)]
    client.post(url, page | {"confirm": ""})
    assert list(texts.all()) == [("A fix", False), ("DRAFT", False), ("DRAFT", True)]


def test_a_recogniser_drafts_only_the_missing_texts(client, shared_data):
    first, second = sorted(
        (shared_data / "english-train").rglob("*.flac"), key=lambda path: path.stat().st_size
    )[:2]
    upload(client, {"a.flac": first.read_bytes(), "b.flac": second.read_bytes(), "b.txt": b"Typed by me"})
    corpus = Corpus.objects.get()
    client.post(reverse("admin:inference_corpus_draft", args=[corpus.pk]))
    run_queued()

    drafted, typed = corpus.recordings.all()
    truth = next(
        line for line in next(first.parent.glob("*.txt")).read_text().splitlines() if first.stem in line
    )
    assert drafted.text_is_draft and set(drafted.text.upper().split()) & set(truth.split())
    assert (typed.text, typed.text_is_draft) == ("Typed by me", False)


def test_fetch_imports_a_subset_from_a_mirror(tmp_path, researcher, shared_data, settings):
    speech = next((shared_data / "english-train").rglob("*.flac")).read_bytes()
    with tarfile.open(tmp_path / "dev-clean.tar.gz", "w:gz") as tar:
        for name, content in {"1-2-0000.flac": speech, "1-2.trans.txt": b"1-2-0000 GOOD DAY\n"}.items():
            member = tarfile.TarInfo(f"LibriSpeech/dev-clean/1/2/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    checksum = hashlib.md5((tmp_path / "dev-clean.tar.gz").read_bytes()).hexdigest()
    (tmp_path / "md5sum.txt").write_text(f"{checksum}  dev-clean.tar.gz\n")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        arguments = [
            "fetch",
            "dev-clean",
            "--url",
            f"http://127.0.0.1:{mirror.server_port}",
            "--owner",
            "researcher",
        ]
        call_command("corpus", *arguments)
        with pytest.raises(CommandError, match="already"):
            call_command("corpus", *arguments)
        mirror.shutdown()

    corpus = Corpus.for_user(researcher).get(name="librispeech-dev-clean")
    assert "CC BY 4.0" in corpus.credit
    assert list(corpus.recordings.values_list("name", "text", "speaker")) == [("1-2-0000", "GOOD DAY", "1")]
    assert not Path(settings.HOME, "downloads", "dev-clean").exists()
