"""What a researcher should do with a study now."""

from dataclasses import dataclass

from django.urls import reverse

from inference.models import Job
from studies.models import Study

PATH = ("Recordings", "Template", "Conditions", "Listen", "Preview", "Open")


@dataclass(frozen=True)
class NextStep:
    situation: str
    action: str
    url: str
    place: str = ""
    """Where a draft stands in PATH."""


def next_step(study: Study, *, is_built: bool, filled: int, slots: int, job: Job | None) -> NextStep:
    """`job` is the latest one about the study."""

    def page(name: str) -> str:
        return reverse(f"admin:studies_study_{name}", args=[study.pk])

    place = "" if study.is_frozen else "Listen" if is_built or (job and job.is_active) else "Conditions"
    if job and job.state == Job.State.FAILED:
        return NextStep(f"“{job}” failed.", "See why", reverse("admin:job", args=[job.pk]), place)
    if not study.is_frozen:
        if is_built:
            return NextStep(
                "The stimuli are built. Listen to them, preview the study and open it.",
                "Listen",
                page("listen"),
                place,
            )
        if job and job.is_active:
            return NextStep("The stimuli are being built.", "Follow the build", page("listen"), place)
        return NextStep(
            "Check the conditions, then build the stimuli.", "Check the conditions", page("design"), place
        )
    counted = f"{filled:,} of {slots:,} slots are filled."
    if study.state == Study.State.CLOSED:
        return NextStep(f"{counted} The results are ready to report.", "Go to the report", page("overview"))
    if filled >= slots:
        return NextStep(
            "Every slot is filled. Close the study and make its report.", "Close and report", page("overview")
        )
    if not filled:
        return NextStep("Nobody has finished yet. Send out the link.", "Get the link", page("overview"))
    return NextStep(counted, "Watch the listeners", page("listeners"))
