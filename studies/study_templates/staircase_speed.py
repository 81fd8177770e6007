"""Each listener's own speed, which Kawamura and Rekimoto 2023 left open."""

from studies.study_templates.base import PRACTICE_SENTENCES, Draft, Template

SPEEDS = [1 + step / 4 for step in range(13)]
SENTENCES = 24


def fill(draft: Draft) -> None:
    draft.pick(draft.corpora[0], SENTENCES, practice=PRACTICE_SENTENCES, one_talker=True)
    # The method of `listenlab speedup`, so that the result carries over to it.
    levels = [draft.condition(f"aix-{rate:g}", f"aix:rate={rate:g}") for rate in SPEEDS]
    group = draft.group("all", listeners=SENTENCES)
    draft.block(group, "practice", levels[:1], PRACTICE_SENTENCES, practice=True)
    draft.block(group, "threshold", levels, SENTENCES, task="staircase", params={"target": 80})


TEMPLATE = Template(
    name="staircase-speed",
    title="Each listener's own speed (adaptive)",
    summary="Each of 24 listeners transcribes 24 sentences at AIx Speed, which follows their answers to the "
    "speed at which they get 80 % of the words. The last page shows it, for use with `listenlab speedup`.",
    listener_title="How fast can you listen?",
    instructions="You will hear one sentence at a time, **once only**. Type what you heard.\n\n"
    "The speech will get faster until you miss some words. That is on purpose: type any words that you "
    "caught, and guess if you are unsure.",
    fill=fill,
)
