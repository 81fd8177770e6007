"""Foreign keys protect most of what a study relies on. These are the guards for the rest."""

from typing import Any

from django.db.models import ProtectedError
from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver

from inference.errors import UserError
from inference.models import Asset, Corpus, Recording
from studies.choices import files_named
from studies.models import Condition, Item, Study


@receiver(pre_delete, sender=Recording)
def keep_ready_made_audio(instance: Recording, origin: Any = None, **signal: Any) -> None:
    if getattr(origin, "model", type(origin)) is Corpus:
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
