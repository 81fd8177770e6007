import math
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from inference.errors import UserError
from studies.models.study import Study
from studies.typed import filled_lines, storable

MAX_QUESTIONS = 50
MAX_CHARACTERS = 1000


class Question(models.Model):
    """Asked after consent. An answer outside the eligible ones screens the listener out."""

    class Kind(models.TextChoices):
        CHOICE = "choice", "One of several options"
        NUMBER = "number"
        TEXT = "text"

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    name = models.SlugField(db_index=False, help_text="Its column in the listeners' table, such as age.")
    text = models.CharField("question", max_length=500)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.CHOICE)
    required = models.BooleanField(default=True)
    options = models.TextField(blank=True, help_text="For a choice: one a line.")
    eligible = models.TextField("eligible options", blank=True, help_text="One a line. Empty for all.")
    lowest = models.FloatField("lowest eligible number", null=True, blank=True)
    highest = models.FloatField("highest eligible number", null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_question_per_name")]

    def __str__(self) -> str:
        return self.text

    def clean(self) -> None:
        if self.kind == self.Kind.CHOICE and len(self.option_list) < 2:
            raise ValidationError({"options": "Give at least two options."})
        offered = self.option_list if self.kind == self.Kind.CHOICE else []
        if unknown := [option for option in filled_lines(self.eligible) if option not in offered]:
            raise ValidationError({"eligible": f"“{unknown[0]}” is not one of the options."})
        if self.kind != self.Kind.NUMBER and (self.lowest, self.highest) != (None, None):
            raise ValidationError({"kind": "Only a number can have a lowest or highest value."})
        if self.screens and not self.required:
            raise ValidationError({"required": "A question that screens must be required."})

    @property
    def option_list(self) -> list[str]:
        return filled_lines(self.options)

    @property
    def screens(self) -> bool:
        return bool(filled_lines(self.eligible)) or (self.lowest, self.highest) != (None, None)

    def read(self, raw: Any) -> str | float | None:
        """The answer as it is stored. A choice arrives as the option's index."""
        text = "" if raw is None else str(raw).strip()
        if not text and not self.required:
            return None
        if self.kind == self.Kind.CHOICE and text in (
            indices := [str(i) for i in range(len(self.option_list))]
        ):
            return self.option_list[indices.index(text)]
        if self.kind == self.Kind.NUMBER:
            try:
                if math.isfinite(number := float(text)):
                    return number
            except ValueError:
                pass
        if self.kind == self.Kind.TEXT and 0 < len(text) <= MAX_CHARACTERS:
            return storable(text)
        raise UserError(f"“{self.text}” has no valid answer.")

    def admits(self, answer: Any) -> bool:
        if self.kind == self.Kind.NUMBER and answer is not None:
            return (self.lowest is None or answer >= self.lowest) and (
                self.highest is None or answer <= self.highest
            )
        return not filled_lines(self.eligible) or answer in filled_lines(self.eligible)
