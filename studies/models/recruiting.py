"""How listeners reach a study and leave it. These are fields of Study."""

import secrets
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

PROLIFIC_RETURN_URL = "https://app.prolific.com/submissions/complete?cc={code}"
NEEDS_IDS = "A follow-up or a related study needs to know who arrives: choose a recruiter that gives ids."


def new_code() -> str:
    return "".join(secrets.choice("ABCDEFGHJKMNPQRSTUVWXYZ23456789") for _ in range(8))


class Recruiter(models.TextChoices):
    LINK = "link", "Anyone with the link"
    PROLIFIC = "prolific", "Prolific"
    GENERIC = "generic", "Another recruiter that adds an id to the link (SONA, CloudResearch…)"
    INVITATION = "invitation", "Personal invitation links"
    LAB = "lab", "A shared computer in a lab"


class RecruitingFields(models.Model):
    RECRUITING_FIELDS = (
        "recruiter",
        "id_parameter",
        "submission_parameter",
        "return_url",
        "completion_code",
        "screened_out_code",
        "declined_code",
        "full_code",
        "barred_by",
        "follow_up_of",
    )

    recruiter = models.CharField(max_length=12, choices=Recruiter, default=Recruiter.LINK)
    id_parameter = models.SlugField(
        blank=True,
        db_index=False,
        help_text="The link parameter that names the person. Empty for PROLIFIC_PID, or for “id” elsewhere.",
    )
    submission_parameter = models.SlugField(
        blank=True,
        db_index=False,
        help_text="One that only that person knows, which lets them change device. Empty for SESSION_ID.",
    )
    return_url = models.CharField(
        "return address",
        max_length=500,
        blank=True,
        validators=[RegexValidator(r"\Ahttps?://\S+\Z", "Enter an address that starts with https://.")],
        help_text="{code} and {id} are filled in. Without {code}, only those who finish are sent there. "
        "Prolific's is built in.",
    )
    completion_code = models.CharField(max_length=50, default=new_code)
    screened_out_code = models.CharField(max_length=50, default=new_code)
    declined_code = models.CharField(max_length=50, default=new_code)
    full_code = models.CharField("study-full code", max_length=50, default=new_code)
    barred_by = models.ManyToManyField(
        "self",
        symmetrical=False,
        blank=True,
        related_name="+",
        verbose_name="related studies",
        help_text="Anyone whose id has started one of these is turned away.",
    )
    follow_up_of = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name="follow-up of",
        help_text="Only those who finished that study may take part, and their data is linked.",
    )

    class Meta:
        abstract = True

    def clean(self) -> None:
        if self.follow_up_of and self.recruiter == Recruiter.LINK:
            raise ValidationError({"recruiter": NEEDS_IDS})
        if self.follow_up_of == self:
            raise ValidationError({"follow_up_of": "A study cannot follow itself."})
        if self.id_name.lower() == self.submission_name.lower():
            raise ValidationError({"submission_parameter": "It must differ from the id parameter."})
        if self.completion_code and self.completion_code in (self.declined_code, self.full_code):
            raise ValidationError(
                "Anyone can see the declined and study-full codes: the completion code must differ."
            )

    @property
    def pays_through_recruiter(self) -> bool:
        return self.recruiter in (Recruiter.PROLIFIC, Recruiter.GENERIC)

    @property
    def knows_people(self) -> bool:
        return self.pays_through_recruiter or self.recruiter == Recruiter.INVITATION

    @property
    def id_name(self) -> str:
        return self.id_parameter or ("PROLIFIC_PID" if self.recruiter == Recruiter.PROLIFIC else "id")

    @property
    def submission_name(self) -> str:
        return self.submission_parameter or "SESSION_ID"

    def way_out(self, outcome: str, recruit_id: str) -> dict[str, str]:
        """The code and the address for: completion, screened_out, declined or full."""
        completed = outcome == "completion"
        if not (completed or self.pays_through_recruiter):
            return {"code": "", "url": ""}
        code = getattr(self, f"{outcome}_code")
        url = self.return_url or (PROLIFIC_RETURN_URL if self.recruiter == Recruiter.PROLIFIC else "")
        # An address without a code grants credit by being visited.
        url = url if completed or "{code}" in url else ""
        return {
            "code": code,
            "url": url.replace("{code}", quote(code, "")).replace("{id}", quote(recruit_id, "")),
        }
