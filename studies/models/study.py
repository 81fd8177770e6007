import hashlib
import secrets
from typing import Any

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from inference.errors import UserError
from inference.models import Shared
from inference.stored.stimuli import LEVEL_DBFS
from studies.models.recruiting import RecruitingFields
from studies.models.screening import ScreeningFields
from studies.ordering import ORDERS
from studies.typed import filled_lines

MARKDOWN = "Markdown is allowed."


def new_seed() -> int:
    return secrets.randbelow(10**6)


class Study(Shared, RecruitingFields, ScreeningFields):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    class Measure(models.TextChoices):
        AUTOMATIC = "", "Words correct, or accuracy in a language without spaces"
        WORDS = "words_correct_pct", "Percentage of words correct"
        ACCURACY = "accuracy", "Character accuracy"
        KEYWORDS = "keywords_correct_pct", "Percentage of keywords correct (set them in the scoring rules)"

    class VarianceRule(models.TextChoices):
        WELCH = "welch", "Welch's t-test"
        BARTLETT = "bartlett", "Student's t-test, unless Bartlett's test rejects (Sun et al. 2024)"

    PLAN_FIELDS = ("primary_measure", "contrasts", "equivalence_margin", "variance_rule")
    FROZEN_FIELDS = ("slug", "order", "seed", *PLAN_FIELDS, *ScreeningFields.SCREENING_FIELDS)

    title = models.CharField(max_length=200, help_text="Listeners see it.")
    slug = models.SlugField(max_length=60, unique=True, help_text="The last part of the listeners' link.")
    template = models.CharField(max_length=50, blank=True, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, editable=False)

    consent = models.TextField(blank=True, help_text=f"Listeners agree to this first. {MARKDOWN}")
    instructions = models.TextField(blank=True, help_text=f"Shown before the first trial. {MARKDOWN}")
    debrief = models.TextField(blank=True, help_text=f"Shown after the last answer. {MARKDOWN}")
    language = models.CharField(
        max_length=10, choices=settings.LANGUAGES, default="en", help_text="Of the listeners' pages."
    )
    lease_minutes = models.PositiveIntegerField(
        default=15,
        validators=[MinValueValidator(1), MaxValueValidator(60 * 24 * 365)],
        help_text="After this long without activity, a listener's slot may go to the next arrival.",
    )

    order = models.CharField(max_length=10, choices=list(ORDERS.items()), default="cyclic")
    seed = models.PositiveIntegerField(default=new_seed, help_text="The same seed gives the same orders.")
    recognisers = models.TextField(
        blank=True, help_text="Models that hear the same stimuli: one Hugging Face name or folder a line."
    )

    primary_measure = models.CharField(max_length=20, choices=Measure, blank=True)
    equivalence_margin = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(0.001)],
        help_text="The largest difference that would not matter. With none, equivalence is not tested.",
    )
    contrasts = models.TextField(
        blank=True, help_text="Planned comparisons, one a line, such as “aix vs constant”."
    )

    variance_rule = models.CharField(max_length=10, choices=VarianceRule, default=VarianceRule.WELCH)

    build_id = models.UUIDField(null=True, editable=False)
    built_digest = models.CharField(max_length=64, blank=True, editable=False)
    gain_db = models.SmallIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    opened_at = models.DateTimeField(null=True, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    def save(self, **options: Any) -> None:
        stored = Study.objects.filter(pk=self.pk).exclude(state=self.State.DRAFT).first()
        if stored and any(getattr(stored, name) != getattr(self, name) for name in self.FROZEN_FIELDS):
            stored.require_draft()
        if not self._state.adding and options.get("update_fields") is None:
            # A form loaded before a build or the opening must not write the old state back.
            options["update_fields"] = [f.name for f in self._meta.fields if f.editable and not f.primary_key]
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("admin:studies_study_overview", args=[self.pk])

    @property
    def is_frozen(self) -> bool:
        return self.state != self.State.DRAFT

    @property
    def level_dbfs(self) -> int:
        """The RMS level of the speech as it is served."""
        return LEVEL_DBFS + self.gain_db

    @property
    def consent_digest(self) -> str:
        return hashlib.sha256(self.consent.replace("\r\n", "\n").strip().encode()).hexdigest()

    @property
    def recogniser_names(self) -> list[str]:
        return list(dict.fromkeys(filled_lines(self.recognisers)))

    @property
    def contrast_pairs(self) -> list[tuple[str, str]]:
        halves = (line.partition(" vs ") for line in self.contrasts.splitlines() if line.strip())
        return [(first.strip(), second.strip()) for first, _, second in halves]

    @property
    def analysis_plan(self) -> dict[str, Any]:
        plan = {
            "primary_measure": self.primary_measure or None,
            "contrasts": [list(pair) for pair in self.contrast_pairs],
            "margin": self.equivalence_margin,
            "variance_rule": self.variance_rule,
            "seed": self.seed,
        }
        return {name: value for name, value in plan.items() if value is not None}

    @classmethod
    def named(cls, slug: str) -> "Study":
        study = cls.objects.filter(slug=slug).first()
        if study is None:
            raise UserError(f"there is no study “{slug}”; `listenlab study list` shows them")
        return study

    def require_draft(self) -> None:
        if Study.objects.filter(pk=self.pk).exclude(state=self.State.DRAFT).exists():
            raise UserError(
                f"“{self.slug}” has been opened, so its design is frozen. Clone it to make changes."
            )
