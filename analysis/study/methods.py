"""The materials, design and procedure of a study, in a paper's words."""

from collections.abc import Iterator
from statistics import fmean

from analysis.models import Scoring
from analysis.report.wording import count, listing
from studies.models import Block, Item, Pool, Study
from studies.visits.script import Script

_ORDERS = {
    "cyclic": "in the cyclic shifts of one list (a Latin square)",
    "williams": "in a Williams design, which also balances what follows what",
    "random": "in seeded random orders",
}


def methods_of(study: Study, script: Script, scoring: Scoring, pool: str) -> Iterator[str]:
    if tested := [item for item in script.items.values() if item.role == Item.Role.TEST]:
        yield " ".join(_materials(study, tested))
    yield " ".join(_design(study, pool))
    if screening := " ".join(_screening(study)):
        yield screening
    if scoring.rules and scoring.changed_at:
        late = study.opened_at and scoring.changed_at > study.opened_at
        text = f"The scoring rules were last changed {'after' if late else 'before'} the study opened."
        if scoring.rules.get("typos"):
            text += " Typing errors were accepted on a page that shows neither conditions nor listeners."
        yield text


def _materials(study: Study, items: list[Item]) -> Iterator[str]:
    for corpus in dict.fromkeys(item.recording.corpus for item in items):
        own = [item.recording for item in items if item.recording.corpus == corpus]
        speakers = {recording.speaker for recording in own} - {""}
        details = [
            f"language: {corpus.language}",
            f"mean duration {fmean(one.duration for one in own):.1f} s",
        ]
        if speakers:
            details.insert(0, count(len(speakers), "speaker"))
        kind = "synthetic recording" if corpus.synthetic else "recording"
        yield f"The corpus {corpus.name} supplied {count(len(own), kind)} ({'; '.join(details)})."
        if corpus.credit:
            yield f"Its source: {corpus.credit.strip().rstrip('.')}."
    level = str(study.level_dbfs).replace("-", "−")
    yield f"Speech was brought to {level} dB RMS relative to full scale, and was presented losslessly."
    if study.recogniser_names:
        yield (
            "The files that listeners heard for transcription were also given to "
            f"{listing(study.recogniser_names)}."
        )


def _design(study: Study, pool: str) -> Iterator[str]:
    groups = list(study.groups.prefetch_related("blocks__conditions"))
    if pool == Pool.SIMULATED:
        yield "The listeners were simulated: they answered by a known rule and heard nothing."
    planned = count(sum(group.listeners for group in groups), "listener")
    if len(groups) > 1:
        yield (
            f"The design had {planned} in {len(groups)} groups, who were assigned in seeded permuted blocks."
        )
    else:
        yield f"The design had {planned} in one group."
    procedures: dict[tuple[str, ...], list[str]] = {}
    for group in groups:
        procedures.setdefault(tuple(_block(block) for block in group.blocks.all()), []).append(group.name)
    for blocks, names in procedures.items():
        who = "Each listener" if len(procedures) == 1 else f"Listeners in {'; '.join(names)}"
        yield f"{who} had {', then '.join(blocks)}."
    yield f"Sentences were presented {_ORDERS[study.order]}."
    yield "The first usable finisher of each row of the design was analysed."


def _screening(study: Study) -> Iterator[str]:
    if study.headphone_check:
        yield f"Listeners first had to pass a headphone check. {study.get_headphone_check_display()}."
    catches = set(Block.objects.filter(group__study=study).values_list("catch", flat=True))
    idle = {"max_traps_failed": "trap" not in catches, "max_golds_failed": "gold" not in catches}
    rules = [
        f"{Study._meta.get_field(name).verbose_name}, {getattr(study, name):g}"  # type: ignore[union-attr]
        for name in Study.EXCLUSION_FIELDS
        if getattr(study, name) is not None and not idle.get(name)
    ]
    if rules:
        yield f"The limits for exclusion were set before the study opened: {'; '.join(rules)}."


def _block(block: Block) -> str:
    if block.catch:
        return f"{count(block.trials, f'{block.catch} trial')} hidden among those"
    conditions, values = len(block.conditions.all()), block.values
    details = [block.kind.title, "1 condition" if conditions == 1 else f"{conditions} conditions"]
    plays = values.get("plays")
    details.append({None: "unlimited playback", 1: "one playback"}.get(plays, f"up to {plays} playbacks"))
    if values.get("question"):
        details.append(f"asked “{values['question']}”")
    if block.feedback:
        details.append("after each answer, the text, the clear sentence once and the heard one twice")
    kind = "practice trial" if block.practice else f"“{block.name}” trial"
    return f"{count(block.trials, kind)} ({'; '.join(details)})"
