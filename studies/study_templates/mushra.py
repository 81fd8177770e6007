"""Multiple stimuli with hidden reference and anchors, as in ITU-R BS.1534."""

from django.utils.translation import gettext_noop

from studies.models import Condition
from studies.study_templates.base import RATE_TITLE, Draft, Template
from studies.study_templates.systems import DEGRADED, LISTENERS, add_own, add_systems, pick_shared
from studies.tasks.mushra import MOST_SIGNALS

ANCHORS = {Condition.Role.LOW_ANCHOR: 3500, Condition.Role.MID_ANCHOR: 7000}
SENTENCES = 10
LONGEST_SECONDS = 12


def fill(draft: Draft) -> None:
    steps = {name: steps for name, steps in DEGRADED.items() if not name.startswith("lowpass")}
    conditions = add_systems(draft, steps, with_reference=True)
    conditions += [add_own(draft, f"anchor-{hz}", f"lowpass:hz={hz}", role) for role, hz in ANCHORS.items()]
    sentences, practice = pick_shared(draft, SENTENCES, practice=1)
    group = draft.group("all", listeners=LISTENERS)
    draft.block(group, "practice", conditions, practice, task="mushra", practice=True)
    draft.block(group, "test", conditions, sentences, task="mushra")

    recordings = [item.recording for item in draft.study.items.select_related("recording")]
    if (rate := min(recording.sample_rate for recording in recordings)) <= 16_000:
        draft.warnings.append(
            f"At a sample rate of {rate} Hz the 7 kHz anchor hardly differs from the reference, so "
            "post-screening will rest on the hidden reference alone."
        )
    if long := sum(recording.duration > LONGEST_SECONDS for recording in recordings):
        draft.warnings.append(
            f"{long} recordings last over {LONGEST_SECONDS} s, which tires MUSHRA listeners."
        )


TEMPLATE = Template(
    name="mushra",
    title="MUSHRA",
    summary="Thirty listeners rate every system side by side from 0 to 100, with a hidden reference and "
    "low-pass anchors at 3.5 and 7 kHz. Give the reference's corpus first, then one for each system.",
    listener_title=RATE_TITLE,
    instructions=gettext_noop(
        "Each page has a **reference** and several versions of it. Switch between them as often "
        "as you like, and rate each from 0 to 100.\n\n"
        "One version is the reference itself, so at least one deserves 100."
    ),
    fill=fill,
    max_corpora=MOST_SIGNALS - len(ANCHORS),
    compares_systems=True,
)
