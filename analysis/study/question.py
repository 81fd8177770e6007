"""A study's design, as the power planner's question."""

from math import comb
from typing import Any

from studies.models import Item, Study


def design_question(study: Study) -> dict[str, Any]:
    """Read from each group's last block, which is the one that tests."""
    groups = study.groups.prefetch_related("blocks__conditions")
    tested = (
        [block for block in group.blocks.all() if not (block.practice or block.catch)] for group in groups
    )
    last = [blocks[-1] for blocks in tested if blocks]
    if not last:
        return {}
    own = list(last[0].conditions.all())
    conditions = len({condition.pk for block in last for condition in block.conditions.all()})
    # A trial may hold several conditions: in MUSHRA, all of them.
    trials = max(last[0].trials // max(len(last[0].kind.cells(own)), 1), 1)
    question = {"trials": trials, "items": max(study.items.filter(role=Item.Role.TEST).count(), trials)}
    if len({block.feedback for block in last}) > 1:
        return question | {"design": "feedback", "comparisons": max(conditions, 1)}
    pairs = len(study.contrast_pairs) or max(comb(conditions, 2), 1)
    return question | {"design": "within" if len(own) > 1 else "between", "comparisons": pairs}
