"""Groups of listeners, and the blocks of trials that each goes through."""

from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from inference.models import Corpus
from inference.params import clean_params
from studies.models.condition import Condition
from studies.models.study import Study
from studies.tasks import TASKS, Task, task_choices

MAX_LISTENERS = 10_000
MAX_TRIALS = 1000


class Group(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=100)
    listeners = models.PositiveIntegerField(
        default=30, validators=[MinValueValidator(1), MaxValueValidator(MAX_LISTENERS)]
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_group_per_name")]

    def __str__(self) -> str:
        return self.name


class Block(models.Model):
    class Catch(models.TextChoices):
        TRAP = "trap", "Trap: the listener is told what to answer"
        GOLD = "gold", "Gold: the right answer is known"

    group = models.ForeignKey(Group, models.CASCADE, related_name="blocks")
    number = models.PositiveSmallIntegerField(default=1, help_text="Blocks run from the lowest number up.")
    name = models.CharField(max_length=100, help_text="For the report. Listeners never see it.")
    task = models.CharField(max_length=30, choices=task_choices, default="transcription")
    params = models.JSONField(default=dict, blank=True)
    conditions = models.ManyToManyField(Condition, related_name="blocks")
    corpus = models.ForeignKey(
        Corpus,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Use only the study's sentences from this corpus. Empty for all of them.",
    )
    trials = models.PositiveIntegerField(validators=[MinValueValidator(1), MaxValueValidator(MAX_TRIALS)])
    crossed = models.BooleanField(
        "repeat sentences",
        default=False,
        help_text="A listener may hear a sentence in every condition. Otherwise they hear it once.",
    )
    practice = models.BooleanField(
        default=False, help_text="Uses the practice sentences, and is not analysed."
    )
    feedback = models.BooleanField(
        default=False, help_text="After each answer, show the text and play the clear and the heard version."
    )
    instructions = models.TextField(blank=True, help_text="A page before the block. Markdown is allowed.")
    catch = models.CharField(
        "trap or gold",
        max_length=10,
        choices=Catch,
        blank=True,
        help_text="Hide these trials among those of the ordinary block before. They are not analysed.",
    )
    expected = models.CharField(
        "right answer",
        max_length=100,
        blank=True,
        help_text="Of gold trials: a rating, or in a preference test the better condition's name.",
    )

    class Meta:
        ordering = ["group_id", "number", "pk"]
        constraints = [models.UniqueConstraint(fields=["group", "name"], name="one_block_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def study(self) -> Study:
        return self.group.study

    @property
    def kind(self) -> Task:
        return TASKS[self.task]

    @property
    def values(self) -> dict[str, Any]:
        return clean_params(self.kind.params, self.params)
