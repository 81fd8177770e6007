from django.core.exceptions import ValidationError
from django.db import models

from inference.errors import UserError
from inference.models import Corpus
from inference.steps import Chain, parse_chain
from studies.models.study import Study


class Condition(models.Model):
    class Role(models.TextChoices):
        REFERENCE = "reference"
        LOW_ANCHOR = "low_anchor"
        MID_ANCHOR = "mid_anchor"

    study = models.ForeignKey(Study, models.CASCADE, related_name="conditions")
    name = models.CharField(max_length=100)
    steps = models.CharField(
        max_length=500, blank=True, help_text="Such as “vocode:channels=8”. Empty for unprocessed speech."
    )
    role = models.CharField(
        max_length=10,
        choices=Role,
        blank=True,
        help_text="CCR, DCR and MUSHRA compare with the reference. MUSHRA also has anchors.",
    )
    ready_made = models.ForeignKey(
        Corpus,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Take each sentence from this corpus instead, matched by file name.",
    )
    same_duration_as = models.ForeignKey(
        "self",
        models.RESTRICT,
        null=True,
        blank=True,
        related_name="+",
        help_text="End with the constant speed that makes each sentence as long as in that condition.",
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_condition_per_name")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        try:
            self.steps = str(self.chain)
        except UserError as error:
            raise ValidationError({"steps": str(error)}) from error

    @property
    def chain(self) -> Chain:
        return parse_chain(self.steps)

    @property
    def speed(self) -> float | None:
        """None where it differs from sentence to sentence."""
        match = self.same_duration_as or self
        return match.chain.speed if match.ready_made_id == self.ready_made_id else None

    @property
    def is_unprocessed(self) -> bool:
        return self.steps in ("", "speed:rate=1") and not (self.ready_made_id or self.same_duration_as_id)
