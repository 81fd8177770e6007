from datetime import timedelta

from django.db import connection, models, transaction
from django.utils import timezone

from studies.models.built import Row
from studies.models.study import Study

# More leases than this at one address may be a script, and yield to others when none is free.
HOARD = 10
# Plain SQL, because every answer waits while an arrival looks for a slot. Group 0 means any.
FIRST_FREE = """
    SELECT slot.* FROM studies_slot slot
    LEFT JOIN studies_participant holder ON holder.id = slot.holder_id
    WHERE slot.study_id = %s AND slot.pool = %s AND slot.owner_id IS NULL
      AND (slot.holder_id IS NULL OR holder.last_seen_at < %s)
      AND (%s = 0 OR slot.row_id IN (SELECT id FROM studies_row WHERE group_id = %s))
    ORDER BY slot.rank LIMIT 1"""


class Pool(models.TextChoices):
    REAL = "real"
    PREVIEW = "preview"
    SIMULATED = "simulated"


class Slot(models.Model):
    """A row of the design in one pool: leased to one listener, owned by its first usable finisher."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="slots")
    pool = models.CharField(max_length=10, choices=Pool)
    row = models.ForeignKey(Row, models.CASCADE, related_name="slots")
    rank = models.PositiveIntegerField()
    holder = models.OneToOneField("Participant", models.SET_NULL, null=True, related_name="+")
    owner = models.OneToOneField("Participant", models.SET_NULL, null=True, related_name="+")
    address = models.CharField(
        max_length=40,
        blank=True,
        help_text="A keyed hash of the holder's network address, while they hold it.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "pool", "rank"], name="one_slot_per_rank")]

    def __str__(self) -> str:
        return f"{self.pool} slot {self.rank + 1}"

    @classmethod
    def add_round(cls, study: Study, pool: str) -> None:
        """One more slot for every row of the design."""
        first = cls.objects.filter(study=study, pool=pool).count()
        rows = Row.objects.filter(group__study=study).values_list("pk", "rank")
        slots = [cls(study=study, pool=pool, row_id=pk, rank=first + rank) for pk, rank in rows]
        # Two first arrivals may both add the round: the ranks collide, and one set stays.
        Slot.objects.bulk_create(slots, ignore_conflicts=True)

    @classmethod
    def next_for(cls, study: Study, pool: str, group_id: int | None, address: str) -> "Slot | None":
        """The slot that an arrival would get."""
        expired = timezone.now() - timedelta(minutes=study.lease_minutes)
        given = [
            study.pk,
            pool,
            connection.ops.adapt_datetimefield_value(expired),
            group_id or 0,
            group_id or 0,
        ]
        free = next(iter(cls.objects.raw(FIRST_FREE, given)), None)
        if free or not address:
            return free
        unowned = cls.objects.filter(study=study, pool=pool, owner=None)
        if group_id:
            unowned = unowned.filter(row__group=group_id)
        leased = unowned.exclude(holder=None).exclude(address__in=["", address])
        hoarders = leased.values("address").annotate(held=models.Count("pk")).filter(held__gt=HOARD)
        return (
            leased.filter(address__in=hoarders.values("address")).order_by("holder__answered", "rank").first()
        )

    def lease_to(self, participant_id: int, address: str) -> bool:
        # Simultaneous arrivals see the same free slot: only one UPDATE still finds it as they saw it.
        as_seen = Slot.objects.filter(pk=self.pk, holder=self.holder_id, owner=None)
        return bool(as_seen.update(holder=participant_id, address=address))

    @transaction.atomic
    def settle(self) -> None:
        """Work out the owner again, after someone finished, left, was excluded or was put back."""
        # Locked, so that a holder and a latecomer who finish together each see the other.
        Slot.objects.select_for_update(no_key=True).get(pk=self.pk)
        usable = self.participants.filter(finished_at__isnull=False, exclusion="")
        this = Slot.objects.filter(pk=self.pk)
        this.update(owner=usable.order_by("finished_at", "pk").first())
        this.exclude(holder__in=self.participants.filter(ended_at=None, exclusion="")).update(
            holder=None, address=""
        )
