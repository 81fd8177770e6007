"""Has every judge hear every condition. Each transcript is kept, so a stopped run resumes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from inference.aix import FASTEST
from inference.aix.evaluation.conditions import AIX, Condition, Processor
from inference.audio import Audio, read_audio
from inference.corpora import SourceCorpus, SourceRecording
from inference.outputs import draft_of
from inference.progress import Progress, no_progress
from inference.recognisers import Recogniser, load_recogniser, model_revision
from inference.recognisers.cores import on_each_core
from inference.steps import file_digest

_AUTOMATIC = Condition(AIX, None)


@dataclass(frozen=True)
class Transcript:
    recording: SourceRecording
    condition: Condition
    judge: str
    text: str
    source_seconds: float
    seconds: float


def transcribe_conditions(
    corpus: SourceCorpus,
    conditions: Sequence[Condition],
    judges: Sequence[str],
    processor: Processor,
    folder: Path,
    progress: Progress = no_progress,
) -> list[Transcript]:
    load = cache(load_recogniser)
    revisions = {judge: model_revision(judge) for judge in judges}
    wanted: list[tuple[SourceRecording, Condition, str, Path, float]] = []

    def unheard() -> Iterator[tuple[Path, Recogniser, Audio]]:
        for done, recording in enumerate(corpus.recordings):
            progress(done, len(corpus.recordings), "Transcribing")
            audio, source = read_audio(recording.path, recording.location), file_digest(recording.path)
            processed = cache(partial(processor.apply, audio=audio))
            for condition in conditions:
                made = condition
                if condition.speed is None and condition.method != AIX:
                    path = _path(folder, source, processor.identity(_AUTOMATIC))
                    if not path.exists():
                        _keep(path, speed=min(audio.duration / processed(_AUTOMATIC).duration, FASTEST))
                    made = Condition(condition.method, json.loads(path.read_text())["speed"])
                for judge in judges:
                    path = _path(folder, source, processor.identity(made), revisions[judge], corpus.language)
                    wanted.append((recording, condition, judge, path, audio.duration))
                    if not path.exists():
                        yield path, load(judge), processed(made)

    def hear(task: tuple[Path, Recogniser, Audio]) -> None:
        path, recogniser, audio = task
        _keep(path, text=recogniser.transcribe(audio, corpus.language), seconds=audio.duration)

    list(on_each_core(hear, unheard()))
    progress(len(corpus.recordings), len(corpus.recordings), "Transcribing")
    return [
        Transcript(recording, condition, judge, source_seconds=seconds, **json.loads(path.read_text()))
        for recording, condition, judge, path, seconds in wanted
    ]


def _path(folder: Path, *key: object) -> Path:
    name = hashlib.sha256(json.dumps(key).encode()).hexdigest()
    return folder / name[:2] / f"{name}.json"


def _keep(path: Path, **facts: object) -> None:
    with draft_of(path) as draft:
        draft.write_text(json.dumps(facts))
