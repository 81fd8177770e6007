"""Comparison category rating, as in ITU-T P.808."""

from studies.study_templates.base import Draft, Template
from studies.study_templates.systems import DEGRADED, MOST_SYSTEMS, add_blocks, add_gold, add_systems


def fill(draft: Draft) -> None:
    conditions = add_systems(draft, DEGRADED, with_reference=True)
    group = add_blocks(draft, "ccr", conditions, most_trials=32)
    add_gold(draft, group, "ccr", conditions[:1], expected="0")


TEMPLATE = Template(
    name="ccr",
    title="Comparison with a reference (CCR, CMOS)",
    summary="About 30 listeners hear each system beside the reference, in either order, and say how much "
    "better or worse the second clip is. Give the reference's corpus first, then one for each system.",
    listener_title="Listen and compare speech",
    instructions="You will hear two clips in turn. Say how the quality of the **second** compares with "
    "the first.\n\nRead the question each time: it may ask you to pick a certain answer.",
    fill=fill,
    max_corpora=MOST_SYSTEMS,
    compares_systems=True,
)
