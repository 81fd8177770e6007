from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from studies.models import Participant, Response
from studies.response_table import response_rows
from tests.factories import Visitor, make_study

pytestmark = pytest.mark.django_db


def fall_silent(visitor, minutes=16):
    Participant.objects.filter(token=visitor.token).update(
        last_seen_at=timezone.now() - timedelta(minutes=minutes)
    )


def together(action, arguments):
    def in_thread(argument):
        try:
            return action(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(in_thread, arguments))


@pytest.mark.django_db(transaction=True)
def test_simultaneous_arrivals_never_share_a_slot():
    study = make_study(groups=3, listeners=4)
    visitors = together(Visitor, [study] * 16)
    assert Counter(visitor.joined.status_code for visitor in visitors) == {200: 12, 409: 4}
    assert (
        len({participant.slot_id for participant in Participant.objects.all()})
        == Participant.objects.count()
        == 12
    )


@pytest.mark.django_db(transaction=True)
def test_a_holder_and_a_latecomer_who_finish_together_count_once():
    study = make_study(listeners=1, trials=1)
    late = Visitor(study)
    fall_silent(late)
    together(Visitor.finish, [late, Visitor(study)])
    assert sorted(participant.set_aside for participant in Participant.objects.all()) == [
        "",
        "second finisher",
    ]


def test_groups_fill_evenly_at_every_point():
    study = make_study(groups=3, listeners=4)
    filled = Counter(dict.fromkeys(study.groups.all(), 0))
    for _ in range(12):
        filled[Visitor(study).participant.slot.row.group] += 1
        assert max(filled.values()) - min(filled.values()) <= 1


def test_an_abandoned_slot_goes_to_the_next_arrival_and_activity_keeps_one():
    study = make_study()
    active, gone = Visitor(study), Visitor(study)
    fall_silent(active)
    fall_silent(gone)
    active.start()
    assert Visitor(study).participant.slot == gone.participant.slot


def test_a_finished_slot_never_expires():
    study = make_study(listeners=1)
    fall_silent(Visitor(study).finish())
    assert Visitor(study).joined.json() == {"refusal": "full"}


@pytest.mark.parametrize("latecomer_is_first", [True, False])
def test_a_latecomer_is_kept_and_paid_but_the_slot_counts_once(latecomer_is_first):
    study = make_study(listeners=1)
    late = Visitor(study)
    fall_silent(late)
    visitors = [late, Visitor(study)]
    first, second = visitors if latecomer_is_first else visitors[::-1]
    assert (
        first.finish().visit["completion_code"]
        == second.finish().visit["completion_code"]
        == study.completion_code
    )
    assert Response.objects.count() == 8
    reasons = {row["listener"]: row["set_aside"] for row in response_rows(study)}
    assert reasons == {first.participant.label: "", second.participant.label: "second finisher"}


def test_leaving_or_exclusion_frees_the_slot_and_putting_back_restores_the_owner():
    study = make_study(listeners=1)
    Visitor(study).send({"type": "leave"})
    first = Visitor(study).finish()
    first.participant.exclude("asleep")
    second = Visitor(study).finish()
    assert (first.participant.set_aside, second.participant.set_aside) == ("excluded: asleep", "")
    first.participant.exclude("")
    assert (first.participant.set_aside, second.participant.set_aside) == ("", "second finisher")
