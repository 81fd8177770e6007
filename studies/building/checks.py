"""What is wrong with a design, said before anyone is paid."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from inference.corpora.source import some
from inference.errors import UserError
from inference.models import Asset
from studies.building.catch_checks import catch_errors
from studies.building.design import Design
from studies.models import Block, Group, Item

MAX_PLANNED_TRIALS = 1_000_000
MAX_STIMULI = 100_000


def design_errors(design: Design) -> list[str]:
    """Faults that stop a build."""
    if errors := list(_size_errors(design)):
        return errors
    errors = [] if design.groups else ["The study has no groups."]
    errors += _condition_errors(design)
    for group in design.groups:
        errors += [f"Group “{group}”: {error}" for error in _group_errors(design, group)]
    needed = design.clips_needed if any(c.ready_made_id for c in design.conditions.values()) else []
    if missing := [f"{item} in “{c}”" for item, c in needed if design.source(item, c) is None]:
        errors.append(f"Ready-made audio is missing for {some(missing)}.")
    return errors


def opening_errors(design: Design) -> list[str]:
    errors = design_errors(design)
    if not errors and not design.is_built:
        errors.append("The stimuli are not built, or the design has changed since: build the study.")
    if not design.study.consent.strip():
        errors.append("There is no consent text.")
    names = {condition.name for condition in design.conditions.values()}
    for pair in design.study.contrast_pairs:
        if not names.issuperset(pair) or pair[0] == pair[1]:
            errors.append(
                f"The contrast “{' vs '.join(pair)}” must name two conditions, as “first vs second”."
            )
    scored = {item for block in design.typed for item in design.items_of(block)}
    if drafts := sorted(str(item) for item in scored if item.recording.text_is_draft):
        errors.append(f"Confirm the drafted text of {some(drafts)}.")
    return errors


def _size_errors(design: Design) -> Iterator[str]:
    if (trials := sum(block.trials * block.group.listeners for block in design.blocks)) > MAX_PLANNED_TRIALS:
        yield f"Its listeners have {trials:,} trials in all, and a study holds {MAX_PLANNED_TRIALS:,}."
    if (stimuli := len(design.items) * len(design.conditions)) > MAX_STIMULI:
        yield f"Its sentences and conditions make {stimuli:,} stimuli, and a study holds {MAX_STIMULI:,}."


def _condition_errors(design: Design) -> Iterator[str]:
    for condition in design.conditions.values():
        try:
            condition.chain.fingerprint(Asset.path_of)
        except UserError as error:
            yield f"Condition “{condition}”: {error}"
        match = condition.same_duration_as
        if match and (match.same_duration_as_id or match.study_id != condition.study_id):
            yield f"Condition “{condition}” must match a condition of this study with its own duration."
        elif match and condition.steps:
            yield f"Condition “{condition}” takes its speed from “{match}”, so it can have no steps."


def _group_errors(design: Design, group: Group) -> Iterator[str]:
    for block in group.blocks.all():
        errors = [*_block_errors(design, block)] or [*catch_errors(design, block)]
        yield from (f"block “{block}” {error}" for error in errors)
    blocks = [block for block in group.blocks.all() if not block.catch]
    if all(block.practice for block in blocks):
        yield "it needs a block that is not practice."
    needed: Counter[tuple[Item, ...]] = Counter()
    for block in blocks:
        if not block.crossed:
            needed[tuple(design.items_of(block))] += block.trials
    for items, trials in needed.items():
        if trials > len(items):
            yield f"its blocks need {trials} different sentences, and have {len(items)}."
    for first, second in combinations(blocks, 2):
        lists = design.items_of(first), design.items_of(second)
        share_one_order = lists[0] == lists[1] and not (first.crossed or second.crossed)
        if second.kind.uses_text and not share_one_order and set(lists[0]) & set(lists[1]):
            yield f"a listener could transcribe a sentence in “{second}” after hearing it in “{first}”."


def _block_errors(design: Design, block: Block) -> Iterator[str]:
    try:
        block.values  # noqa: B018
    except UserError as error:
        yield f"has a wrong setting: {error}."
    plan = design.plan_of(block)
    if problems := list(block.kind.problems(design.conditions_of(block))):
        yield from problems
    elif not plan.cells:
        yield "has too few conditions."
    elif block.crossed and block.trials > len(plan.items) * len(plan.cells):
        yield f"has {block.trials} trials, but only {len(plan.items) * len(plan.cells)} different ones exist."
    if block.kind.uses_text and not block.catch:
        if block.crossed and len(plan.cells) > 1:
            yield "repeats sentences, which a listener would then know."
        if blank := [str(item) for item in design.items_of(block) if not design.words[item.pk]]:
            yield f"needs the text of {some(blank)}."
    elif block.feedback and not block.catch:
        yield "gives feedback, which only transcription has."
