"""A throwaway install for the benchmarks that go through the real server."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.installs import DEMO_SPEECH, Install

__all__ = ["Install", "install_with_study", "percentile"]

# One group and one block of 30 clear sentences, with no countdown.
MAKE_STUDY = """
from studies.study_templates.base import Draft
study = Study.objects.create(slug="load", title="Load", consent="Simulated listeners only.", seed=1)
draft = Draft(study, [Corpus.named("speech")])
draft.pick(draft.corpora[0], 30)
draft.block(draft.group("all", {slots}), "test", [draft.condition("clear")], 30, params={{"countdown": 0}})
"""


@contextmanager
def install_with_study(slots: int) -> Iterator[Install]:
    with tempfile.TemporaryDirectory() as home, Install(home) as install:
        install.run("corpus", "import", DEMO_SPEECH, "--name", "speech", "--synthetic")
        install.run("shell", "-c", MAKE_STUDY.format(slots=slots))
        install.run("study", "build", "load")
        install.run("study", "open", "load")
        yield install


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]
