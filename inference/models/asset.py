from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from inference.errors import UserError
from inference.models.shared import Shared
from inference.stored.storage import local_path


def _stored_name(asset: "Asset", filename: str) -> str:
    return f"assets/{uuid4().hex}"


class Asset(Shared):
    """A file that a condition's step may name. Steps in a study never read the server's own paths."""

    class Kind(models.TextChoices):
        ADJUSTER = "adjuster", "AIx Speed adjuster (.safetensors)"
        NOISE = "noise", "Noise (audio)"

    name = models.SlugField(max_length=100, help_text="How a condition names it.")
    kind = models.CharField(max_length=20, choices=Kind)
    file = models.FileField(upload_to=_stored_name)

    class Meta:
        ordering = ["kind", "name"]
        verbose_name = "adjuster or noise"
        verbose_name_plural = "adjusters and noises"
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="one_asset_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:inference_asset_change", args=[self.pk])

    @classmethod
    def path_of(cls, kind: str, name: str) -> Path:
        """Any copy is kept between calls, because a build asks once for every stimulus."""
        stored = cls.objects.filter(kind=kind, name=name).values_list("file", flat=True).first()
        if stored is None:
            raise UserError(f"no {kind} is named “{name}”: add it under “Adjusters and noises” in the admin")
        return local_path(stored, settings.HOME / "cache")
