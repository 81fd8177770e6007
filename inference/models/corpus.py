from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse

from inference.errors import UserError
from inference.models.shared import Shared
from inference.stored.storage import local_copy, local_path

if TYPE_CHECKING:
    from inference.audio import Audio
    from inference.corpora import SourceCorpus


class Corpus(Shared):
    name = models.CharField(max_length=100, unique=True)
    language = models.CharField(max_length=20, default="en", help_text="A code such as en, zh or ja.")
    synthetic = models.BooleanField(
        "synthetic speech", default=False, help_text="Listeners and reports are told that it is synthetic."
    )
    credit = models.TextField(blank=True, help_text="Source and licence, quoted in reports.")
    collection = models.CharField(
        max_length=100, blank=True, editable=False, help_text="Shared by corpora of the same sentences."
    )
    system = models.CharField(max_length=100, blank=True, editable=False, help_text="Its folder's name.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:inference_corpus_change", args=[self.pk])

    @property
    def label(self) -> str:
        """What a condition made from it is called."""
        return self.system or self.name

    @classmethod
    def named(cls, name: str) -> "Corpus":
        corpus = cls.objects.filter(name=name).first()
        if corpus is None:
            raise UserError(f"there is no corpus “{name}”; `listenlab corpus list` shows them")
        return corpus

    @contextmanager
    def as_source(self) -> Iterator["SourceCorpus"]:
        """This corpus as plain files, for code that knows nothing of the database."""
        from inference.corpora import SourceCorpus, SourceRecording

        with TemporaryDirectory() as folder:
            recordings = [
                SourceRecording(r.name, local_path(r.file, Path(folder)), r.text, r.speaker)
                for r in self.recordings.all()
            ]
            yield SourceCorpus(self.name, self.language, recordings)


class Recording(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="recordings")
    name = models.CharField(max_length=255)
    text = models.TextField(blank=True)
    text_is_draft = models.BooleanField(
        default=False, help_text="Written by a recogniser, not yet confirmed."
    )
    speaker = models.CharField(max_length=255, blank=True)
    file = models.CharField(max_length=255, editable=False)
    sha256 = models.CharField(max_length=64, editable=False, db_index=True)
    duration = models.FloatField(editable=False)
    sample_rate = models.PositiveIntegerField(editable=False)
    channels = models.PositiveSmallIntegerField(editable=False)
    flags = models.CharField(max_length=100, blank=True, editable=False)

    class Meta:
        ordering = ["corpus_id", "name"]
        constraints = [models.UniqueConstraint(fields=["corpus", "name"], name="one_recording_per_name")]

    def __str__(self) -> str:
        return self.name

    def audio(self) -> "Audio":
        from inference.audio import read_audio

        with local_copy(self.file) as path:
            return read_audio(path, name=self.name)
