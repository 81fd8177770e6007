import io
import logging

from django.core.files.storage import default_storage
from django.core.signing import BadSignature
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.exceptions import NotFound, PermissionDenied, Throttled
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from inference.audio import write_wav
from studies.api.auth import ListenerView, VisitView
from studies.api.limits import ArrivalRate, address_hash
from studies.api.recording import record_events
from studies.api.stage_events import headphone_seed
from studies.api.state import visit_state
from studies.models import Participant, Pool, Study
from studies.screening import headphones
from studies.visits.arrival import TurnedAway, admit
from studies.visits.entry import read_entry
from studies.visits.visit import Visit

logger = logging.getLogger(__name__)
MAX_EVENTS = 100


class JoinRequest(serializers.Serializer):
    key = serializers.RegexField(r"\A[\w-]{22,64}\Z", help_text="Random, and the same when retrying.")
    consent = serializers.BooleanField(help_text="False only resumes a visit.")
    consent_digest = serializers.CharField(required=False, help_text="Of the text that was shown.")
    entry_pass = serializers.CharField(default="", allow_blank=True)
    query = serializers.DictField(
        child=serializers.CharField(allow_blank=True), default=dict, help_text="The link's parameters."
    )


class EventsRequest(serializers.Serializer):
    events = serializers.ListField(child=serializers.DictField(), max_length=MAX_EVENTS)


class Join(ListenerView):
    authentication_classes = []
    permission_classes = [AllowAny]
    form = JoinRequest()

    def post(self, request: Request, slug: str) -> Response:
        study = get_object_or_404(Study, slug=slug)
        data = self.form.run_validation(request.data)
        agreed_to = data.get("consent_digest", study.consent_digest) if data["consent"] else None
        try:
            entry = read_entry(study, data["entry_pass"], data["query"], address_hash(request, study.pk))
            rate = ArrivalRate(entry.address)
            if entry.pool == Pool.REAL and not rate.allow_request(request, self):
                raise Throttled(rate.wait())
            participant = admit(study, entry, data["key"], agreed_to)
        except BadSignature:
            raise PermissionDenied("This link is not valid.") from None
        except TurnedAway as refusal:
            return Response({"refusal": str(refusal)}, status=409)
        visit = Visit.with_token(participant.token)
        return Response({"token": participant.token, "visit": visit and visit_state(visit)})


class Events(VisitView):
    """Saves the events, if any, renews the lease, and says where the listener stands."""

    form = EventsRequest()

    def post(self, request: Request) -> Response:
        outcomes = record_events(self.visit, self.form.run_validation(request.data)["events"])
        return Response({"outcomes": outcomes, "visit": visit_state(self.visit)})


class Audio(VisitView):
    def get(self, request: Request, trial: int, key: str) -> HttpResponse:
        sound = self.visit.sound(trial, key)
        if sound is None:
            raise NotFound
        try:
            with default_storage.open(sound.file) as file:
                return HttpResponse(file.read(), content_type="audio/wav")
        except FileNotFoundError:
            raise
        except Exception:
            # Each storage has errors of its own. The browser waits out a 503, where a 500 costs the trial.
            logger.exception("The storage failed to give %s", sound.file)
            return HttpResponse(status=503)


class HeadphoneAudio(VisitView):
    def get(self, request: Request, attempt: int, trial: int) -> HttpResponse:
        participant, study = self.visit.participant, self.visit.participant.study
        is_due = participant.stage == Participant.Stage.HEADPHONES and trial < headphones.TRIALS
        if not is_due or attempt != len(participant.headphone_scores) + 1:
            raise NotFound
        check = headphones.CHECKS[study.headphone_check]
        file = io.BytesIO()
        write_wav(file, check.audio(headphone_seed(participant), trial, study.level_dbfs), "PCM_16")
        return HttpResponse(file.getvalue(), content_type="audio/wav")
