"""A YAML value as a model's field stores it. The field's own validation comes afterwards."""

from typing import Any

from django.db import models
from yaml import Node, SequenceNode

from inference.errors import UserError
from inference.params import BOOLEANS, Param, clean_params
from studies.models import Block, Condition
from studies.tasks import TASKS
from studies.transfer.nodes import is_null, json_of, text_of
from studies.transfer.references import References


def value_of(node: Node, obj: Any, field: Any, references: References) -> Any:
    if isinstance(field, models.JSONField):
        value = field.get_default() if is_null(node) else json_of(node)
        if not isinstance(value, type(field.get_default())):
            raise UserError("should be settings, each as “name: value”.")
        if isinstance(obj, Block) and obj.task in TASKS:
            return {name: v for name, v in clean_params(obj.kind.params, value).items() if name in value}
        return value
    if isinstance(field, models.TextField) and isinstance(node, SequenceNode):
        # Options, recognisers and contrasts are kept one a line, and a list is the natural way to type them.
        return "\n".join(map(text_of, node.value))
    text = text_of(node)
    if isinstance(obj, Condition) and field.name == "steps":
        return references.steps(text)
    if isinstance(field, models.BooleanField):
        return BOOLEANS.get(text.strip().lower(), text)
    if isinstance(field, models.FloatField) and text:
        return Param("it", float, "").clean(text)
    if field.choices:
        return next((key for key, _ in field.flatchoices if key == text.strip().lower()), text)
    return None if field.null and not text else text
