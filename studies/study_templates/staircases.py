"""Each listener's own threshold: in noise, or in speed, which Kawamura and Rekimoto 2023 left open."""

from collections.abc import Mapping
from functools import partial

from django.utils.translation import gettext_noop

from studies.study_templates.base import PRACTICE_SENTENCES, TYPE_TITLE, Draft, Template

SENTENCES = 24
SNRS = {f"snr{snr:+d}": f"noise:snr={snr},kind=speech-shaped" for snr in range(12, -20, -2)}
# The method of `listenlab speedup`, so that the result carries over to it.
SPEEDS = {f"aix-{quarters / 4:g}": f"aix:rate={quarters / 4:g}" for quarters in range(4, 17)}


def fill(draft: Draft, ladder: Mapping[str, str], target: int) -> None:
    """`ladder` has each level's name and steps, the easiest first."""
    draft.pick(draft.corpora[0], SENTENCES, practice=PRACTICE_SENTENCES, one_talker=True)
    levels = [draft.condition(name, steps) for name, steps in ladder.items()]
    group = draft.group("all", listeners=SENTENCES)
    draft.block(group, "practice", levels[:1], PRACTICE_SENTENCES, practice=True)
    draft.block(group, "threshold", levels, SENTENCES, task="staircase", params={"target": target})


IN_NOISE = Template(
    name="staircase-snr",
    title="Threshold in noise (adaptive)",
    summary="Each of 24 listeners transcribes 24 sentences in speech-shaped noise, which follows their "
    "answers to the SNR at which they get half of the words.",
    listener_title=TYPE_TITLE,
    instructions=gettext_noop(
        "You will hear one sentence at a time in noise, **once only**. Type what you heard.\n\n"
        "The noise will grow louder until you miss many words. That is on purpose: type any words that you "
        "caught, and guess if you are unsure."
    ),
    fill=partial(fill, ladder=SNRS, target=50),
)

IN_SPEED = Template(
    name="staircase-speed",
    title="Each listener's own speed (adaptive)",
    summary="Each of 24 listeners transcribes 24 sentences at AIx Speed, which follows their answers to the "
    "speed at which they get 80 % of the words. The last page shows it, for use with `listenlab speedup`.",
    listener_title=gettext_noop("How fast can you listen?"),
    instructions=gettext_noop(
        "You will hear one sentence at a time, **once only**. Type what you heard.\n\n"
        "The speech will get faster until you miss some words. That is on purpose: type any words that you "
        "caught, and guess if you are unsure."
    ),
    fill=partial(fill, ladder=SPEEDS, target=80),
)
