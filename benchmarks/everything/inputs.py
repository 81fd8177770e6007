"""The files that the commands read, made from the demo's synthetic speech."""

import hashlib
import tarfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import soundfile

from inference.audio import Audio, read_audio, write_wav
from inference.corpora import open_corpus
from inference.response_table import write_responses
from inference.steps import parse_chain
from tests.analysis.simulated import adaptation_study
from tests.inference.videos import RATE, write_video
from tests.installs import DEMO_SPEECH

Sentence = tuple[Audio, str]


def write_inputs(folder: Path, scale: int) -> None:
    with open_corpus(DEMO_SPEECH, "en") as demo:
        originals = [(read_audio(recording.path), recording.text) for recording in demo.recordings]
    # Each copy has its own level, so that no cache takes it for another.
    sentences = [
        (audio.scaled(1 - number / 2000), text)
        for number, (audio, text) in enumerate(islice(cycle(originals), 80 * scale))
    ]
    _write_corpus(folder / "many", sentences)
    _write_corpus(folder / "few", sentences[: 3 * scale])
    _write_mirror(folder / "many")
    speech = Audio(_joined(sentences[:scale], 16000), 16000)
    write_wav(folder / "speech.wav", speech, "PCM_16")
    _write_lecture(folder / "lecture.mp4", sentences[: 3 * scale])
    write_responses(folder / "responses.csv", adaptation_study(per_group=30 * scale))
    # The renderer is compiled once for an install.
    parse_chain("speed:rate=2").apply(speech, 0)


def _joined(sentences: list[Sentence], rate: int) -> np.ndarray:
    return np.concatenate([audio.mono(rate) for audio, _ in sentences])


def _write_corpus(folder: Path, sentences: list[Sentence]) -> None:
    folder.mkdir(parents=True)
    for number, (audio, text) in enumerate(sentences):
        soundfile.write(folder / f"s{number:04}.flac", audio.samples, audio.rate)
        (folder / f"s{number:04}.txt").write_text(text)


def _write_mirror(corpus: Path) -> None:
    """The corpus under the name of a LibriSpeech subset."""
    archive = corpus.with_name("test-clean.tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=0) as tar:
        tar.add(corpus, "LibriSpeech/test-clean")
    archive.with_name("md5sum.txt").write_text(
        f"{hashlib.md5(archive.read_bytes()).hexdigest()} {archive.name}"
    )


def _write_lecture(path: Path, sentences: list[Sentence]) -> None:
    sound = _joined(sentences, RATE)
    write_video(path, len(sound) / RATE, sound=sound, size=(576, 324))
    ends = np.cumsum([audio.duration for audio, _ in sentences])
    cues = (
        f"{_clock(end - audio.duration)} --> {_clock(end)}\n{text}\n"
        for end, (audio, text) in zip(ends, sentences, strict=True)
    )
    path.with_suffix(".vtt").write_text("\n".join(["WEBVTT\n", *cues]))


def _clock(seconds: float) -> str:
    return f"{seconds // 60:02.0f}:{seconds % 60:06.3f}"
