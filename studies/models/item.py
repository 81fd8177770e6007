from collections import Counter
from collections.abc import Collection

from django.db import models

from inference.models import Recording
from studies.models.study import Study

MAX_SENTENCES = 2000


class Item(models.Model):
    """A recording that a study uses."""

    class Role(models.TextChoices):
        TEST = "test"
        PRACTICE = "practice"
        ADAPTATION = "adaptation", "Model adaptation (no person hears it)"
        TRAP = "trap", "Trap trials"
        GOLD = "gold", "Gold trials"

    study = models.ForeignKey(Study, models.CASCADE, related_name="items")
    recording = models.ForeignKey(Recording, models.PROTECT, related_name="items")
    role = models.CharField(max_length=10, choices=Role, default=Role.TEST)
    expected = models.CharField(
        "right answer",
        max_length=100,
        blank=True,
        help_text="Of a trap recording that speaks its instruction, or a gold recording of known quality.",
    )
    # Copied by each build, so that editing the corpus cannot change an open study's scores.
    text = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["pk"]
        verbose_name = "sentence"
        constraints = [models.UniqueConstraint(fields=["study", "recording"], name="one_item_per_recording")]

    def __str__(self) -> str:
        return self.recording.name

    def expected_in(self, catch: str) -> str:
        """Its own right answer in a trap or gold trial. A practice sentence that stands in has none."""
        return self.expected if self.role == catch else ""


def table_names(items: Collection[Item]) -> dict[int, str]:
    """Two corpora may each have a file of the same name: those get their corpus as a prefix."""
    uses = Counter(map(str, items))
    return {i.pk: str(i) if uses[str(i)] == 1 else f"{i.recording.corpus}/{i}" for i in items}
