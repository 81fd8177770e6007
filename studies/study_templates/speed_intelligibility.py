"""The pilot study of Kawamura and Rekimoto 2023, doi:10.1145/3582700.3582722."""

from django.utils.translation import gettext_noop

from studies.study_templates.base import PRACTICE_SENTENCES, TYPE_TITLE, Draft, Template

SPEEDS = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2)
SENTENCES = 16


def fill(draft: Draft) -> None:
    draft.pick(draft.corpora[0], SENTENCES, practice=PRACTICE_SENTENCES)
    speeds = {rate: draft.condition(f"speed-{rate:g}", f"speed:rate={rate:g}") for rate in SPEEDS}
    group = draft.group("all", listeners=144)
    draft.block(group, "practice", [speeds[1]], PRACTICE_SENTENCES, practice=True)
    draft.block(group, "test", list(speeds.values()), SENTENCES)


TEMPLATE = Template(
    name="speed-intelligibility",
    title="Intelligibility against speed",
    summary="144 listeners transcribe 16 sentences at eight speeds from 0.25× to 2× "
    "(Kawamura and Rekimoto 2023).",
    listener_title=TYPE_TITLE,
    instructions=gettext_noop(
        "You will hear one sentence at a time, **once only**. Type what you heard.\n\n"
        "Some sentences will be slow and some fast. Type any words that you caught, "
        "and guess if you are unsure."
    ),
    fill=fill,
)
