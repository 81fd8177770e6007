"""A study's design as a YAML file."""

from typing import Any

import yaml
from django.db.models import Model

from inference.models import Recording
from studies.models import Study
from studies.transfer.parts import DESIGN, FORMAT, STUDY, Part, children, design_fields, design_rows

HEADING = "# A Listenlab study. Settings that are left out are empty, or take their defaults.\n"


class OneLine(dict):
    """A mapping that is written on one line."""


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def write_text(self, text: str) -> yaml.Node:
        # Double quotes are the one style that keeps every character, odd line ends included.
        odd = any(character in text for character in "\r\x85\u2028\u2029")
        return self.represent_scalar(
            "tag:yaml.org,2002:str", text, '"' if odd else "|" if "\n" in text else None
        )

    def write_list(self, values: list[Any]) -> yaml.Node:
        is_flat = not any(isinstance(value, dict | list) for value in values)
        return self.represent_sequence("tag:yaml.org,2002:seq", values, flow_style=is_flat)


Dumper.add_multi_representer(str, lambda dumper, text: dumper.write_text(str(text)))
Dumper.add_representer(str, Dumper.write_text)
Dumper.add_representer(list, Dumper.write_list)
Dumper.add_representer(
    OneLine, lambda dumper, row: dumper.represent_mapping("tag:yaml.org,2002:map", row, True)
)


def yaml_of(study: Study, with_codes: bool = True) -> str:
    """Without the codes, it also lacks a return address that grants credit by being visited."""
    design = describe(study)
    if not with_codes:
        design = {name: value for name, value in design.items() if not name.endswith("_code")}
        if "{code}" not in study.return_url:
            design.pop("return_url", None)
    return dump(design)


def dump(document: dict[str, Any]) -> str:
    return HEADING + yaml.dump(document, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=1000)


def describe(study: Study) -> dict[str, Any]:
    rows = {part: _loaded(part, study) for part in DESIGN}

    def entry(part: Part, obj: Model) -> dict[str, Any]:
        values = _values(design_fields(part), obj)
        for child in children(part):
            found = [entry(child, row) for row in rows[child] if getattr(row, child.parent.attname) == obj.pk]
            if any(found):
                values[child.key] = found[0] if child.parent.one_to_one else found
        return OneLine(values) if "recording" in values else values

    return {"listenlab": FORMAT} | entry(STUDY, Study.objects.get(pk=study.pk))


def _loaded(part: Part, study: Study) -> list[Model]:
    rows = design_rows(part, study)
    for name, field in design_fields(part).items():
        if field.many_to_many:
            rows = rows.prefetch_related(name)
        elif field.is_relation:
            rows = rows.select_related(f"{name}__corpus" if field.related_model is Recording else name)
    return list(rows)


def _values(fields: dict[str, Any], obj: Model) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, field in fields.items():
        value = getattr(obj, name)
        if field.many_to_many:
            value = [_name(other) for other in value.all()]
        elif field.related_model is Recording:
            values["corpus"], value = value.corpus.name, value.name
        elif field.is_relation:
            value = value and _name(value)
        # Other defaults are written out, so that a file means the same to a later release.
        is_blank = value is False or value in (None, "", [], {})
        if not (is_blank and (field.is_relation or value == field.get_default())):
            values[name] = value
    return values


def _name(obj: Any) -> str:
    return obj.slug if isinstance(obj, Study) else obj.name
