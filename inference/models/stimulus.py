from typing import TYPE_CHECKING

from django.db import models

from inference.stored.storage import local_copy

if TYPE_CHECKING:
    from inference.audio import Audio


class StoredAudio(models.Model):
    file = models.CharField(max_length=255)

    class Meta:
        abstract = True

    def audio(self) -> "Audio":
        from inference.audio import read_audio

        with local_copy(self.file) as path:
            return read_audio(path)


class Stimulus(StoredAudio):
    """A recording after a chain of steps, as floats. Studies share it."""

    key = models.CharField(max_length=64, unique=True)
    steps = models.TextField(blank=True)
    duration = models.FloatField()
    peak = models.FloatField()
    time_map = models.JSONField(null=True, help_text="Pairs of source and output seconds.")

    class Meta:
        verbose_name_plural = "stimuli"

    def __str__(self) -> str:
        return self.key


class Rendition(StoredAudio):
    """A stimulus at a study's final gain: the very file that people and recognisers hear."""

    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="renditions")
    gain_db = models.SmallIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stimulus", "gain_db"], name="one_rendition_per_gain")]

    def __str__(self) -> str:
        return self.file


class Transcript(models.Model):
    rendition = models.ForeignKey(Rendition, models.CASCADE, related_name="transcripts")
    model = models.CharField(max_length=255)
    revision = models.CharField(max_length=100)
    language = models.CharField(max_length=20)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["rendition", "model", "revision", "language"], name="one_transcript_per_model"
            )
        ]

    def __str__(self) -> str:
        return self.text
