"""Ratings and preferences with a trap and a gold trial, as in ITU-T P.808."""

import math
from collections.abc import Sequence
from functools import partial

from django.utils.translation import gettext_noop

from studies.models import Block, Condition, Group
from studies.study_templates.base import COMPARE_TITLE, RATE_TITLE, Draft, Template
from studies.study_templates.systems import DEGRADED, LISTENERS, add_own, add_systems, pick_shared
from studies.tasks import TASKS

MOST_SYSTEMS = 30
# Eight make 28 pairs, about as many as one listener can hear.
MOST_PAIRED = 8
# Bad by any standard, yet hardly louder than the other clips.
SPOILED = "lowpass:hz=500 noise:snr=0"
# The default of the P.808 toolkit.
RATING_VARIANCE = 0.1


def fill_mos(draft: Draft) -> None:
    group = _add_blocks(draft, "acr", add_systems(draft, DEGRADED, with_reference=False), most_trials=40)
    _add_gold(draft, group, "acr", [add_own(draft, "spoiled", SPOILED)], expected="1")


def fill_against_reference(draft: Draft, task: str, no_difference: str) -> None:
    conditions = add_systems(draft, DEGRADED, with_reference=True)
    group = _add_blocks(draft, task, conditions, most_trials=32)
    _add_gold(draft, group, task, conditions[:1], expected=no_difference)


def fill_ab(draft: Draft) -> None:
    steps = {name: DEGRADED[name] for name in ("lowpass-3500", "noise-20")}
    conditions = add_systems(draft, steps, with_reference=False)
    group = _add_blocks(draft, "ab", conditions, most_trials=30)
    _add_gold(draft, group, "ab", [conditions[0], add_own(draft, "spoiled", SPOILED)], conditions[0].name)


def _add_blocks(draft: Draft, task: str, conditions: Sequence[Condition], most_trials: int) -> Group:
    """Practice, then the test with a trap. Of many sentences each is heard once; of few, in every cell."""
    cells = TASKS[task].cells(conditions)
    sentences, practice = pick_shared(draft, most_trials, len(cells))
    crossed = len(cells) > 1 and (sentences * len(cells) <= 1.5 * most_trials or sentences < len(cells))
    trials = min(sentences * len(cells), most_trials * 3 // 2) if crossed else sentences
    square = len(cells[0]) * (1 if crossed else len(cells))
    group = draft.group("all", listeners=math.ceil(LISTENERS / square) * square)
    draft.study.order = "random" if crossed else "cyclic"
    draft.block(group, "practice", conditions, practice, task=task, practice=True)
    draft.block(group, "test", conditions, trials, task=task, crossed=crossed)
    draft.block(group, "trap", conditions[:2], 1, task=task, catch=Block.Catch.TRAP)
    return group


def _add_gold(draft: Draft, group: Group, task: str, conditions: Sequence[Condition], expected: str) -> None:
    draft.block(group, "gold", conditions, 1, task=task, catch=Block.Catch.GOLD, expected=expected)
    if task != "ab":
        draft.study.min_rating_variance = RATING_VARIANCE


MOS = Template(
    name="mos",
    title="Mean opinion score (ACR)",
    summary="Thirty listeners rate one clip at a time from 1 to 5, with a trap and a gold trial. Give one "
    "corpus for each system, or one corpus to compare with degraded copies of itself.",
    listener_title=RATE_TITLE,
    instructions=gettext_noop(
        "You will hear one clip at a time. Rate its quality from 1 (bad) to 5 (excellent).\n\n"
        "Read the question each time: it may ask you to pick a certain answer."
    ),
    fill=fill_mos,
    max_corpora=MOST_SYSTEMS,
    compares_systems=True,
)

CCR = Template(
    name="ccr",
    title="Comparison with a reference (CCR, CMOS)",
    summary="About 30 listeners hear each system beside the reference, in either order, and say how much "
    "better or worse the second clip is. Give the reference's corpus first, then one for each system.",
    listener_title=COMPARE_TITLE,
    instructions=gettext_noop(
        "You will hear two clips in turn. Say how the quality of the **second** compares with "
        "the first.\n\nRead the question each time: it may ask you to pick a certain answer."
    ),
    fill=partial(fill_against_reference, task="ccr", no_difference="0"),
    max_corpora=MOST_SYSTEMS,
    compares_systems=True,
)

DCR = Template(
    name="dcr",
    title="Degradation from a reference (DCR, DMOS)",
    summary="About 30 listeners hear the reference and then a system, and rate the degradation from 1 to 5. "
    "Give the reference's corpus first, then one for each system.",
    listener_title=COMPARE_TITLE,
    instructions=gettext_noop(
        "You will hear two clips in turn. The first is the original. Say how much worse the "
        "**second** sounds, if at all.\n\n"
        "Read the question each time: it may ask you to pick a certain answer."
    ),
    fill=partial(fill_against_reference, task="dcr", no_difference="5"),
    max_corpora=MOST_SYSTEMS,
    compares_systems=True,
)

AB = Template(
    name="ab",
    title="Preference between pairs (AB)",
    summary="About 30 listeners hear every pair of systems, in either order, and pick the better one. Give "
    "one corpus for each system, or one corpus to compare with degraded copies of itself.",
    listener_title=COMPARE_TITLE,
    instructions=gettext_noop(
        "You will hear two clips in turn. Pick the one that sounds better, and guess if you are "
        "unsure.\n\nRead the question each time: it may ask you to pick a certain answer."
    ),
    fill=fill_ab,
    max_corpora=MOST_PAIRED,
    compares_systems=True,
)
