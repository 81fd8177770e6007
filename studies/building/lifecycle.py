from django.db import transaction
from django.utils import timezone

from inference.errors import UserError
from studies.building.checks import opening_errors
from studies.building.design import Design
from studies.models import Pool, Slot, Study


@transaction.atomic
def open_study(study: Study) -> None:
    """Freeze the design and let listeners in. A closed study opens again as it was."""
    stored = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    if not stored.is_frozen:
        if errors := opening_errors(Design(stored)):
            raise UserError.of(errors)
        Slot.add_round(stored, Pool.REAL)
    Study.objects.filter(pk=study.pk).update(
        state=Study.State.OPEN, opened_at=stored.opened_at or timezone.now(), closed_at=None
    )
    study.refresh_from_db()


def close_study(study: Study) -> None:
    """Turn new listeners away. Those under way may finish."""
    Study.objects.filter(pk=study.pk, state=Study.State.OPEN).update(
        state=Study.State.CLOSED, closed_at=timezone.now()
    )
    study.refresh_from_db()
    if not study.is_frozen:
        raise UserError(f"“{study.slug}” has not been opened")
