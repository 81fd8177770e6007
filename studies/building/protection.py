"""Foreign keys protect most of what a study relies on. These are the guards for the rest."""

from typing import Any

from django.db.models import ProtectedError
from django.db.models.signals import m2m_changed, pre_delete, pre_save
from django.dispatch import receiver

from inference.errors import UserError
from inference.models import Asset, Corpus, Recording
from studies.building.sources import files_named
from studies.models import Block, Condition, Group, Item, Question, Study


def refuse_if_frozen(instance: Any, origin: Any = None, **signal: Any) -> None:
    if not _deleting(Study, origin):
        instance.study.require_draft()


for part in (Item, Condition, Group, Block, Question):
    pre_save.connect(refuse_if_frozen, part)
    pre_delete.connect(refuse_if_frozen, part)
m2m_changed.connect(refuse_if_frozen, Block.conditions.through)


@receiver(pre_delete, sender=Recording)
def keep_ready_made_audio(instance: Recording, origin: Any = None, **signal: Any) -> None:
    if _deleting(Corpus, origin):
        return
    users = Condition.objects.filter(
        ready_made=instance.corpus_id, study__items__recording__name=instance.name
    )
    if users.exists():
        raise ProtectedError("A study takes its ready-made audio from this recording.", set(users))


@receiver(pre_delete, sender=Asset)
def keep_named_files(instance: Asset, **signal: Any) -> None:
    users = Condition.objects.filter(steps__contains=instance.name)
    if (instance.kind, instance.name) in files_named(users.values_list("steps", flat=True)):
        raise ProtectedError("A study's steps name this file.", set(users))


@receiver(pre_save, sender=Corpus)
def keep_scoring_language(instance: Corpus, **signal: Any) -> None:
    if instance.pk is None:
        return
    opened = Item.objects.filter(recording__corpus=instance.pk).exclude(study__state=Study.State.DRAFT)
    if opened.exclude(recording__corpus__language=instance.language).exists():
        raise UserError("The language cannot change: a study that has been opened scores its answers by it.")


def _deleting(model: type, origin: Any) -> bool:
    """Whether the deletion began at a row or a queryset of this model."""
    return getattr(origin, "model", type(origin)) is model
