"""Make a draft from a YAML file, whole or not at all."""

from collections import Counter, defaultdict
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import IntegrityError, transaction
from yaml import MappingNode, Node, SequenceNode

from inference.errors import UserError
from inference.models import Corpus, Recording
from studies.models import Item, Question, Study
from studies.models.item import MAX_SENTENCES
from studies.models.question import MAX_QUESTIONS
from studies.models.recruiting import NEEDS_IDS, Recruiter
from studies.transfer.nodes import Problems, is_null, parse, text_of
from studies.transfer.parts import FORMAT, STUDY, Part, children, design_fields
from studies.transfer.references import References
from studies.transfer.values import value_of

MAX_PARTS = 1000


def study_from_yaml(text: str, file_name: str, references: References | None = None, slug: str = "") -> Study:
    """`slug` replaces the file's own. The references' user becomes the owner."""
    reader = Reader(Problems(file_name), references or References(), slug)
    root = parse(text, reader.problems)
    try:
        with transaction.atomic():
            study = reader.create(STUDY, root, None, 1)
            reader.link()
            reader.problems.raise_any()
            Item.objects.bulk_create(reader.items)
            study.owners.set([reader.references.user] if reader.references.user else [])
    except IntegrityError:
        raise UserError(f"{file_name}: another study has just taken this short name.") from None
    return Study.objects.get(pk=study.pk)


class Reader:
    def __init__(self, problems: Problems, references: References, slug: str) -> None:
        self.problems, self.references, self.slug = problems, references, slug
        self.names: dict[Any, dict[Any, Any]] = defaultdict(dict)
        self.counts: Counter[str] = Counter()
        self.links: list[tuple[Any, Any, Node]] = []
        self.items: list[Item] = []

    def create(self, part: Part, node: Node, parent: Any, position: int) -> Any:
        """An entry with a problem is not saved, but its children are still checked."""
        fields, kids = design_fields(part), {child.key: child for child in children(part)}
        extras = ["listenlab"] if part is STUDY else ["corpus"] if part.model is Item else []
        before = len(self.problems.found)
        entries = self.problems.mapping(node, [*fields, *kids, *extras])
        obj = part.model(**{part.parent.name: parent} if parent else {})
        if "number" in fields:
            obj.number = position
        read = [name for name in fields if name in entries and self._set(obj, fields[name], entries)]
        if part is STUDY:
            self._check_study(obj, entries, node)
        for name, field in fields.items():
            is_given = name in entries or (name == "slug" and self.slug)
            if not (is_given or field.blank or field.has_default()) and isinstance(node, MappingNode):
                self.problems.add(node, f"“{name}” is missing.")
        self._check(obj, [name for name in read if not fields[name].is_relation], entries, node)
        self._check_name(obj, parent, node)
        if len(self.problems.found) == before and (parent is None or parent.pk):
            if part.model is Item:
                self.items.append(obj)
            else:
                obj.save()
        for key, child in kids.items():
            if key in entries and not is_null(entries[key]):
                nodes = (
                    [entries[key]] if child.parent.one_to_one else self.problems.sequence(entries[key], key)
                )
                self.counts[key] += len(nodes)
                most = {Item: MAX_SENTENCES, Question: MAX_QUESTIONS}.get(child.model, MAX_PARTS)
                if self.counts[key] > most:
                    self.problems.add(entries[key], f"a study holds at most {most:,} {key}.")
                    self.problems.raise_any()
                for number, child_node in enumerate(nodes, 1):
                    self.create(child, child_node, obj, number)
        return obj

    def link(self) -> None:
        """Last, because an entry may name a condition that stands further down."""
        for obj, field, node in self.links:
            try:
                nodes = node.value if isinstance(node, SequenceNode) and field.many_to_many else [node]
                found = [self._named(field.related_model, text_of(one)) for one in nodes if not is_null(one)]
            except UserError as error:
                self.problems.add(node, f"{field.name}: {error}")
                continue
            found = [other for other in found if other is not None]
            if obj in found:
                self.problems.add(node, f"{field.name}: it cannot name itself.")
            elif found and field.related_model is Study and obj.recruiter == Recruiter.LINK:
                self.problems.add(node, f"{field.name}: {NEEDS_IDS}")
            if self.problems.found:
                continue
            if field.many_to_many:
                getattr(obj, field.name).set(found)
            elif found:
                type(obj).objects.filter(pk=obj.pk).update(**{field.name: found[0]})

    def _named(self, model: Any, name: str) -> Any:
        if model is Study:
            return self.references.study(name)
        if model is Corpus:
            return self.references.corpus(name)
        for (_, known), obj in self.names[model].items():
            if known == name:
                return obj
        raise UserError(f"the file has no {model._meta.verbose_name} “{name}”.")

    def _set(self, obj: Any, field: Any, entries: dict[str, Node]) -> bool:
        node = entries[field.name]
        try:
            if field.related_model is Recording:
                if "corpus" not in entries:
                    raise UserError("give its corpus too.")
                setattr(obj, field.name, self.references.recording(text_of(entries["corpus"]), text_of(node)))
            elif field.is_relation:
                self.links.append((obj, field, node))
            else:
                setattr(obj, field.name, value_of(node, obj, field, self.references))
        except UserError as error:
            self.problems.add(node, f"{field.name}: {error}")
            return False
        return True

    def _check(self, obj: Any, names: list[str], entries: dict[str, Node], node: Node) -> None:
        # An empty set of settings is what Django calls blank.
        names = [name for name in names if getattr(obj, name) != {}]
        try:
            obj.clean_fields(exclude=[field.name for field in obj._meta.fields if field.name not in names])
            obj.clean()
        except ValidationError as error:
            for name, messages in error.update_error_dict({}).items():
                cause = " ".join(ValidationError(messages).messages)
                if name != NON_FIELD_ERRORS and (choices := obj._meta.get_field(name).flatchoices):
                    cause += f" Choose from {', '.join(str(key) for key, _ in choices if key)}."
                self.problems.add(
                    entries.get(name, node), cause if name == NON_FIELD_ERRORS else f"{name}: {cause}"
                )

    def _check_name(self, obj: Any, parent: Any, node: Node) -> None:
        name = getattr(obj, "recording", None) if isinstance(obj, Item) else getattr(obj, "name", None)
        if name and self.names[type(obj)].setdefault((id(parent), name), obj) is not obj:
            self.problems.add(node, f"the {obj._meta.verbose_name} “{name}” is listed twice.")

    def _check_study(self, study: Study, entries: dict[str, Node], node: Node) -> None:
        if "listenlab" in entries and entries["listenlab"].value != str(FORMAT):
            self.problems.add(entries["listenlab"], f"this release reads format {FORMAT}. Update Listenlab.")
        if self.slug:
            try:
                study.slug = Study._meta.get_field("slug").clean(self.slug, study)
            except ValidationError as error:
                raise UserError(f"the short name “{self.slug}”: {error.messages[0]}") from None
        if Study.objects.filter(slug=study.slug).exists():
            free = Study.free_name("slug", study.slug)
            self.problems.add(
                entries.get("slug", node), f"a study is called “{study.slug}” already. “{free}” is free."
            )
