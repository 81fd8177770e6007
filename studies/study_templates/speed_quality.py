"""The user study of Kawamura and Rekimoto 2023, doi:10.1145/3582700.3582722."""

from django.utils.translation import gettext_noop

from studies.study_templates.base import RATE_TITLE, Draft, Template

SENTENCES = 40
PRACTICE = 2


def fill(draft: Draft) -> None:
    for number, corpus in enumerate(draft.corpora):
        practice = 0 if number else PRACTICE
        draft.pick(corpus, SENTENCES // len(draft.corpora), practice=practice, need_text=False)
    aix = draft.condition("aix", "aix")
    conditions = [aix, draft.condition("constant", same_duration_as=aix)]
    group = draft.group("all", listeners=50)
    params = {"question": TEMPLATE.words(draft.study.language)["question"]}
    draft.block(group, "practice", conditions, PRACTICE, task="acr", params=params, practice=True)
    draft.block(group, "test", conditions, SENTENCES, task="acr", params=params)
    draft.study.contrasts = "aix vs constant"


TEMPLATE = Template(
    name="speed-quality",
    title="AIx Speed against constant speed",
    summary="Fifty listeners rate 40 sentences, half at AIx Speed and half at the constant speed of the same "
    "duration. A second corpus, such as non-native speech, supplies half of them "
    "(Kawamura and Rekimoto 2023).",
    listener_title=RATE_TITLE,
    instructions=gettext_noop(
        "You will hear one sentence at a time, played faster than it was spoken. "
        "Rate each one from 1 (bad) to 5 (excellent). There are no right or wrong answers."
    ),
    question=gettext_noop("How easy was this speech to listen to?"),
    fill=fill,
    max_corpora=2,
)
