"""Degradation category rating, as in ITU-T P.808."""

from studies.study_templates.base import Draft, Template
from studies.study_templates.systems import DEGRADED, MOST_SYSTEMS, add_blocks, add_gold, add_systems


def fill(draft: Draft) -> None:
    conditions = add_systems(draft, DEGRADED, with_reference=True)
    group = add_blocks(draft, "dcr", conditions, most_trials=32)
    add_gold(draft, group, "dcr", conditions[:1], expected="5")


TEMPLATE = Template(
    name="dcr",
    title="Degradation from a reference (DCR, DMOS)",
    summary="About 30 listeners hear the reference and then a system, and rate the degradation from 1 to 5. "
    "Give the reference's corpus first, then one for each system.",
    listener_title="Listen and compare speech",
    instructions="You will hear two clips in turn. The first is the original. Say how much worse the "
    "**second** sounds, if at all.\n\nRead the question each time: it may ask you to pick a certain answer.",
    fill=fill,
    max_corpora=MOST_SYSTEMS,
    compares_systems=True,
)
