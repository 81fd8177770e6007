"""Paired preference over every pair of systems."""

from studies.study_templates.base import Draft, Template
from studies.study_templates.systems import DEGRADED, SPOILED, add_blocks, add_gold, add_own, add_systems

# Eight make 28 pairs, about as many as one listener can hear.
MOST_SYSTEMS = 8


def fill(draft: Draft) -> None:
    steps = {name: DEGRADED[name] for name in ("lowpass-3500", "noise-20")}
    conditions = add_systems(draft, steps, with_reference=False)
    group = add_blocks(draft, "ab", conditions, most_trials=30)
    add_gold(draft, group, "ab", [conditions[0], add_own(draft, "spoiled", SPOILED)], conditions[0].name)


TEMPLATE = Template(
    name="ab",
    title="Preference between pairs (AB)",
    summary="About 30 listeners hear every pair of systems, in either order, and pick the better one. Give "
    "one corpus for each system, or one corpus to compare with degraded copies of itself.",
    listener_title="Listen and compare speech",
    instructions="You will hear two clips in turn. Pick the one that sounds better, and guess if you are "
    "unsure.\n\nRead the question each time: it may ask you to pick a certain answer.",
    fill=fill,
    max_corpora=MOST_SYSTEMS,
    compares_systems=True,
)
