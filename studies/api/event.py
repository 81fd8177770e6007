"""Everything that a listener does arrives as an event. Sending one twice changes nothing."""

from typing import Any

from rest_framework import serializers

from studies.visits.visit import Visit

SAVED, SUPERSEDED, REJECTED = "saved", "superseded", "rejected"
LARGEST_COUNT = 2**31 - 1


class Measurement(serializers.IntegerField):
    """A figure that comes with an answer. A wild one, as after a clock change, must not cost the answer."""

    def to_internal_value(self, data: Any) -> int:
        return min(max(super().to_internal_value(data), 0), LARGEST_COUNT)


class Event(serializers.Serializer):
    key = serializers.RegexField(r"\A[\w-]{8,64}\Z")

    def apply(self, visit: Visit, data: dict[str, Any]) -> str:
        raise NotImplementedError
