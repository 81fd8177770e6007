"""Sun, Zou, Zhu, Sun and Ding 2024, doi:10.1016/j.isci.2024.110055."""

from django.utils.translation import gettext_noop

from studies.study_templates.base import PRACTICE_SENTENCES, TYPE_TITLE, Draft, Template

DEGRADATIONS = {
    "vocode-8": "vocode:channels=8",
    "vocode-4": "vocode:channels=4",
    "pvoc-2.5": "pvoc:rate=2.5",
    "pvoc-3": "pvoc:rate=3",
    "reverse-50": "reverse:ms=50",
    "reverse-62": "reverse:ms=62",
}
CLEAR_TRIALS, DEGRADED_TRIALS = 10, 20


def fill(draft: Draft) -> None:
    sentences = CLEAR_TRIALS + DEGRADED_TRIALS
    draft.pick(draft.corpora[0], sentences, practice=PRACTICE_SENTENCES, one_talker=True)
    clear = draft.condition("clear")
    for name, steps in DEGRADATIONS.items():
        degraded = draft.condition(name, steps)
        for feedback in (False, True):
            group = draft.group(f"{name}, {'feedback' if feedback else 'no feedback'}", listeners=sentences)
            draft.block(group, "practice", [clear], PRACTICE_SENTENCES, practice=True)
            draft.block(group, "clear", [clear], CLEAR_TRIALS)
            draft.block(group, "degraded", [degraded], DEGRADED_TRIALS, feedback=feedback)


TEMPLATE = Template(
    name="adaptation",
    title="Adaptation to degraded speech",
    summary="Twelve groups of 30 transcribe 10 clear and then 20 degraded sentences, with or without "
    "feedback (Sun et al. 2024).",
    listener_title=TYPE_TITLE,
    instructions=gettext_noop(
        "You will hear one sentence at a time, **once only**. Type what you heard.\n\n"
        "Some of the speech will be distorted and hard to follow. That is on purpose: type any words that "
        "you caught, and guess if you are unsure."
    ),
    fill=fill,
)
