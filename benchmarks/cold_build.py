"""Times `study build` from cold beside a plain script, and again after one condition changes.

python benchmarks/cold_build.py CORPUS [--sentences 30]      (needs the `bench` extra, and an idle machine)
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile
from harness import Install

from inference.corpora import open_corpus
from inference.recognisers import default_recogniser
from inference.scoring import corpus_error_rates, score
from inference.tabular import write_csv

MAKE_STUDY = """
from studies.study_templates.base import Draft
study = Study.objects.create(slug="cold", title="Cold", consent="None.", seed=1, recognisers="{model}")
draft = Draft(study, [Corpus.named("speech")])
draft.pick(draft.corpora[0], {sentences})
conditions = [draft.condition("vocoded", "vocode:channels=8"), draft.condition("fast", "pvoc:rate=2.5")]
draft.block(draft.group("all", 2), "test", conditions, {sentences})
"""
CHANGE = "Condition.objects.filter(name='fast').update(steps='pvoc:rate=3')"
TRANSCRIPTS = "Transcript.objects.values_list('rendition__file', 'rendition__clips__item__text', 'text')"
COUNT = "print(Stimulus.objects.count(), Transcript.objects.count())"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare_transcripts(rows: list[tuple], model: str) -> None:
    """On the same files, since two vocoders never make the same noise."""
    from transformers import pipeline

    recognise = pipeline("automatic-speech-recognition", model)
    paths, references, ours = zip(*rows, strict=True)
    theirs = [recognise(soundfile.read(path, dtype="float32")[0])["text"] for path in paths]
    for name, texts in (("Listenlab", ours), ("pipeline", theirs)):
        scores = [score(reference, text, "en") for reference, text in zip(references, texts, strict=True)]
        print(f"{name}: {corpus_error_rates(scores)}")
    same = sum(a.split() == b.split() for a, b in zip(ours, theirs, strict=True))
    print(f"The same transcript for {same} of {len(rows)} files")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sentences", type=int, default=30)
    options, model = parser.parse_args(), default_recogniser("en")
    with TemporaryDirectory() as name, Install(Path(name, "home")) as install:
        folder = Path(name)

        def shell(code: str) -> str:
            return install.run("shell", "-v", "0", "-c", code).strip()

        with open_corpus(options.corpus) as corpus:
            chosen = corpus.recordings[:: len(corpus.recordings) // options.sentences][: options.sentences]
            files = [folder / f"{number}{one.path.suffix}" for number, one in enumerate(chosen)]
            for file, one in zip(files, chosen, strict=True):
                file.write_bytes(one.path.read_bytes())
        listed = [(file.name, one.text) for file, one in zip(files, chosen, strict=True)]
        write_csv(folder / "manifest.csv", ["file", "text"], listed)
        install.run("corpus", "import", folder / "manifest.csv", "--name", "speech")
        shell(MAKE_STUDY.format(model=model, sentences=len(files)))

        script = [sys.executable, Path(__file__).with_name("plain_build.py"), folder, *files]
        plain = seconds(lambda: subprocess.run(script, check=True, capture_output=True))
        cold = seconds(lambda: install.run("study", "build", "cold"))
        print(f"Plain script: {plain:.1f} s. Listenlab: {cold:.1f} s. Ratio: {plain / cold:.2f}")
        print(f"Stimuli and transcripts: {shell(COUNT)}")
        stored = Path(shell("from django.core.files.storage import default_storage as s; print(s.location)"))
        rows = [(stored / file, *texts) for file, *texts in install.evaluate(TRANSCRIPTS)]
        print(f"With no change: {seconds(lambda: install.run('study', 'build', 'cold')):.1f} s")
        shell(CHANGE)
        print(f"After one condition changes: {seconds(lambda: install.run('study', 'build', 'cold')):.1f} s")
        print(f"Stimuli and transcripts: {shell(COUNT)}", flush=True)
        compare_transcripts(rows, model)


if __name__ == "__main__":
    main()
