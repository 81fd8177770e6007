from functools import partial
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from analysis.models.scoring import Scoring
from inference.models.shared import Access
from studies.models import Participant, Pool, Study
from studies.visits.withdrawal import withdrew


class Report(models.Model):
    """A report on a study, or on a table that was uploaded."""

    FILES = {
        "report.html": "The report",
        "report.zip": "Everything (ZIP)",
        "tables.xlsx": "Tables (XLSX)",
        "bundle.zip": "Anonymised bundle",
    }

    title = models.CharField(max_length=200)
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="reports")
    pool = models.CharField(max_length=10, choices=Pool, default=Pool.REAL)
    key = models.UUIDField(default=uuid4, editable=False)
    summary = models.TextField(blank=True)
    upload = models.CharField(max_length=255, blank=True, help_text="The stored name of an uploaded table.")
    sample = models.JSONField(default=list, help_text="The uploaded table's header and first rows.")
    options = models.JSONField(default=dict, help_text="How to read and analyse the uploaded table.")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    made_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("admin:analysis_report_change", args=[self.pk])

    @classmethod
    def for_user(cls, user: Any, access: Access = "view") -> models.QuerySet["Report"]:
        """A study's reports belong to its members, and an upload to whoever made it."""
        if not (user.is_active and user.is_staff):
            return cls.objects.none()
        uploads = models.Q(study=None) if user.is_superuser else models.Q(study=None, created_by=user)
        return cls.objects.filter(uploads | models.Q(study__in=Study.for_user(user, access)))

    def stored_name(self, file: str) -> str:
        return f"reports/{self.key.hex}/{file}"

    def delete_files(self) -> None:
        for name in map(self.stored_name, self.FILES):
            default_storage.delete(name)


@receiver(post_delete, sender=Report)
def _delete_files(instance: Report, **signal: Any) -> None:
    transaction.on_commit(instance.delete_files, robust=True)
    if instance.upload:
        transaction.on_commit(partial(default_storage.delete, instance.upload), robust=True)


@receiver(withdrew)
def _forget(participant: Participant, **signal: Any) -> None:
    """Stored reports and proposed typos hold the answers that were just erased."""
    Scoring.objects.filter(study=participant.study_id).update(proposals=[])
    Report.objects.filter(study=participant.study_id, pool=participant.pool).delete()
