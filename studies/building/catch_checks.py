"""Whether a trap or gold block can be hidden and marked."""

from collections.abc import Iterator
from itertools import product

from inference.errors import UserError
from studies.building.design import Design
from studies.models import Block, Item


def catch_errors(design: Design, block: Block) -> Iterator[str]:
    if not block.catch:
        return
    host, items = design.host_of(block), design.items_of(block)
    if not block.kind.trap_answers:
        yield f"cannot be a {block.catch} block: the task “{block.task}” has none."
    elif host is None or host.task != block.task:
        yield "must follow an ordinary block with the same task, among whose trials it hides."
    elif not items:
        yield f"needs sentences whose role is “{block.catch}” or “practice”."
    else:
        yield from _answer_errors(design, block, items)


def _answer_errors(design: Design, block: Block, items: list[Item]) -> Iterator[str]:
    is_gold = block.catch == Block.Catch.GOLD
    cells = [[design.conditions[pk] for pk in cell[0]] for cell in design.plan_of(block).cells]
    for item, played in product(items, cells if is_gold else [[]]):
        expected = item.expected_in(block.catch) or block.expected
        try:
            if expected or is_gold:
                block.kind.right_answer(expected, played, item.recording.text)
        except UserError as error:
            yield f"has no usable right answer for {item}: {error}."
            return
