"""What a build makes from a design."""

from django.db import models

from inference.models import Rendition
from studies.models.block import Group
from studies.models.condition import Condition
from studies.models.item import Item


class Clip(models.Model):
    """The file heard for one item in one condition. With no condition, the clear version for feedback."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="clips")
    condition = models.ForeignKey(Condition, models.CASCADE, null=True, related_name="clips")
    rendition = models.ForeignKey(Rendition, models.PROTECT, related_name="clips")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["item", "condition"], name="one_clip_per_condition")]

    def __str__(self) -> str:
        return f"{self.item} / {self.condition or 'clear'}"


class Row(models.Model):
    """One listener's trials. Stored, so that no later release can reorder a study under way."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="rows")
    number = models.PositiveIntegerField()
    rank = models.PositiveIntegerField(help_text="Rows are handed out from the lowest rank up.")
    trials = models.JSONField(help_text="[block id, item id, [condition ids]] for each trial.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "number"], name="one_row_per_number")]

    def __str__(self) -> str:
        return f"{self.group} #{self.number}"
