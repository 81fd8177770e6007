"""Absolute category rating, as in ITU-T P.808."""

from studies.study_templates.base import Draft, Template
from studies.study_templates.systems import (
    DEGRADED,
    MOST_SYSTEMS,
    SPOILED,
    add_blocks,
    add_gold,
    add_own,
    add_systems,
)


def fill(draft: Draft) -> None:
    group = add_blocks(draft, "acr", add_systems(draft, DEGRADED, with_reference=False), most_trials=40)
    add_gold(draft, group, "acr", [add_own(draft, "spoiled", SPOILED)], expected="1")


TEMPLATE = Template(
    name="mos",
    title="Mean opinion score (ACR)",
    summary="Thirty listeners rate one clip at a time from 1 to 5, with a trap and a gold trial. Give one "
    "corpus for each system, or one corpus to compare with degraded copies of itself.",
    listener_title="Listen and rate speech",
    instructions="You will hear one clip at a time. Rate its quality from 1 (bad) to 5 (excellent).\n\n"
    "Read the question each time: it may ask you to pick a certain answer.",
    fill=fill,
    max_corpora=MOST_SYSTEMS,
    compares_systems=True,
)
