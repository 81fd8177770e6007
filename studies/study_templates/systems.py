"""What the templates that compare systems share. They take one corpus, or one for each system."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from inference.errors import UserError
from inference.models import Corpus
from studies.models import Condition, Item
from studies.study_templates.base import Draft
from studies.study_templates.sentences import best_sentences

FEWEST_SENTENCES = 4
LISTENERS = 30

DEGRADED = {
    "lowpass-3500": "lowpass:hz=3500",
    "noise-20": "noise:snr=20",
    "noise-5": "noise:snr=5",
    "vocode-16": "vocode:channels=16",
}


def add_systems(draft: Draft, steps: Mapping[str, str], with_reference: bool) -> list[Condition]:
    """The reference first. With one corpus, the systems are `steps`."""
    role = Condition.Role.REFERENCE if with_reference else ""
    if len(draft.corpora) == 1:
        return [
            draft.condition("original", role=role),
            *(draft.condition(*system) for system in steps.items()),
        ]
    return [
        draft.condition(name, ready_made=corpus, role="" if number else role)
        for number, (corpus, name) in enumerate(zip(draft.corpora, _names(draft.corpora), strict=True))
    ]


def add_own(draft: Draft, name: str, steps: str, role: str = "") -> Condition:
    """A condition of the template's own making, whose name a system may have taken."""
    while draft.study.conditions.filter(name=name).exists():
        name += "-made"
    return draft.condition(name, steps, role=role)


def pick_shared(draft: Draft, most: int, multiple_of: int = 1, practice: int = 3) -> tuple[int, int]:
    """Choose among the sentences that every system has. Returns how many test, and how many practise."""
    first, *others = draft.corpora
    usable = best_sentences(first, most, Random(draft.study.seed), need_text=False, one_talker=False)
    for corpus in others:
        names = {r.name for r in corpus.recordings.all() if "silent" not in r.flags}
        if lacking := sum(recording.name not in names for recording in usable):
            draft.warnings.append(f"“{corpus}” lacks {lacking} of the recordings, so no system uses those.")
        usable = [recording for recording in usable if recording.name in names]
    if len(usable) <= FEWEST_SENTENCES:
        source = "the corpora have" if others else f"the corpus “{first}” has"
        raise UserError(
            f"the template “{draft.study.template}” needs {FEWEST_SENTENCES + 1} different recordings"
            f"{' with the same name in every corpus' if others else ''}, and {source} {len(usable)}"
        )
    practice = min(practice, len(usable) // 4)
    test = min(most, len(usable) - practice)
    if test >= 4 * multiple_of:
        test -= test % multiple_of
    draft.add_items(usable[:test], Item.Role.TEST)
    draft.add_items(usable[test : test + practice], Item.Role.PRACTICE)
    if test < most // 2:
        draft.warnings.append(
            f"With {test} test sentences the intervals will be wide: {most} would be better."
        )
    return test, practice


def _names(corpora: Sequence[Corpus]) -> list[str]:
    """Without the upload's name that they all start with."""
    names = [corpus.name for corpus in corpora]
    ends = [separator.end() for separator in re.finditer("/|: | - ", names[0])]
    shared = [end for end in ends if all(name[end:] and name[:end] == names[0][:end] for name in names)]
    return [name[max(shared, default=0) :] for name in names]
