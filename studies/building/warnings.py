"""What weakens a design that can run."""

from collections import Counter
from collections.abc import Iterator

from inference.corpora.source import some
from inference.models import Recording
from inference.scoring import normalise
from studies.building.design import Design
from studies.models import Block
from studies.ordering.orders import rows_in_square


def design_warnings(design: Design) -> list[str]:
    analysed = [block for block in design.blocks if not (block.practice or block.catch)]
    found = [warning for block in analysed for warning in _imbalances(design, block)]
    return list(dict.fromkeys([*found, *_repeated_texts(design), *_other_texts(design)]))


def _imbalances(design: Design, block: Block) -> Iterator[str]:
    plan, listeners = design.plan_of(block), block.group.listeners
    cells = len(plan.cells)
    if not plan.items or not cells:
        return
    if block.trials % cells:
        yield f"“{block}”: {cells} conditions cannot share {block.trials} trials evenly."
    if not block.crossed and listeners % cells:
        yield f"“{block}”: {cells} conditions cannot share {listeners} listeners evenly."
    square = rows_in_square(design.study.order, len(plan.items))
    if block.kind.uses_text and listeners % square:
        yield (
            f"With {listeners} listeners in a group, sentences are not balanced over positions: that takes "
            f"a multiple of {square}."
        )


def _repeated_texts(design: Design) -> Iterator[str]:
    """As when several talkers read one list. A closed set of words repeats them on purpose."""
    for group in design.groups:
        blocks = [block for block in design.typed if block.group_id == group.pk]
        items = {item.pk: item for block in blocks for item in design.items_of(block)}.values()
        uses = Counter(design.words[item.pk] for item in items)
        if repeated := [str(item) for item in items if uses[design.words[item.pk]] > 1]:
            yield f"Recordings share their text, so a listener may know it the second time: {some(repeated)}."


def _other_texts(design: Design) -> Iterator[str]:
    for block in design.typed:
        for condition in (c for c in design.conditions_of(block) if c.ready_made_id):
            items = design.items_of(block)
            if differing := [str(i) for i in items if _differs(i.recording, design.source(i, condition))]:
                yield (
                    f"“{condition.ready_made}” has another text for {some(differing)}. Answers in "
                    f"“{condition}” are scored against the study's own."
                )


def _differs(own: Recording, heard: Recording | None) -> bool:
    if heard is None or heard.text_is_draft or heard.text in ("", own.text):
        return False
    return normalise(heard.text, own.corpus.language) != normalise(own.text, own.corpus.language)
