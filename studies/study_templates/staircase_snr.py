"""Each listener's speech reception threshold."""

from studies.study_templates.base import PRACTICE_SENTENCES, Draft, Template

SNRS = range(12, -20, -2)
SENTENCES = 24


def fill(draft: Draft) -> None:
    draft.pick(draft.corpora[0], SENTENCES, practice=PRACTICE_SENTENCES, one_talker=True)
    levels = [draft.condition(f"snr{snr:+d}", f"noise:snr={snr},kind=speech-shaped") for snr in SNRS]
    group = draft.group("all", listeners=SENTENCES)
    draft.block(group, "practice", levels[:1], PRACTICE_SENTENCES, practice=True)
    draft.block(group, "threshold", levels, SENTENCES, task="staircase", params={"target": 50})


TEMPLATE = Template(
    name="staircase-snr",
    title="Threshold in noise (adaptive)",
    summary="Each of 24 listeners transcribes 24 sentences in speech-shaped noise, which follows their "
    "answers to the SNR at which they get half of the words.",
    listener_title="Listen and type what you hear",
    instructions="You will hear one sentence at a time in noise, **once only**. Type what you heard.\n\n"
    "The noise will grow louder until you miss many words. That is on purpose: type any words that you "
    "caught, and guess if you are unsure.",
    fill=fill,
)
