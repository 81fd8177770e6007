import logging
from typing import Any

from django.db import OperationalError
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed, ParseError
from rest_framework.permissions import BasePermission
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from studies.api.limits import VisitRate
from studies.visits.visit import Visit

logger = logging.getLogger(__name__)


class VisitToken(TokenAuthentication):
    """`Authorization: Visit TOKEN`. The visit becomes request.auth."""

    keyword = "Visit"

    def authenticate_credentials(self, key: str) -> tuple[None, Visit]:
        visit = Visit.with_token(key) if key.isprintable() else None
        if visit is None:
            raise AuthenticationFailed("This visit does not exist.")
        return None, visit


class IsParticipant(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Visit)


class ListenerView(APIView):
    schema = None  # The OpenAPI page describes the researchers' API.

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[JSONRenderer, str]:
        """There is only JSON to offer."""
        return JSONRenderer(), JSONRenderer.media_type

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, OperationalError):
            logger.error("A listener's request was not saved, and their browser will retry: %s", exc)
            return Response(
                {"detail": "Nothing was saved: the server's disk or database failed."}, status=503
            )
        if isinstance(exc, RecursionError):
            exc = ParseError("The JSON is nested too deeply.")
        return super().handle_exception(exc)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Cache-Control": "no-store"}


class VisitView(ListenerView):
    authentication_classes = [VisitToken]
    permission_classes = [IsParticipant]
    throttle_classes = [VisitRate]

    @property
    def visit(self) -> Visit:
        assert isinstance(self.request.auth, Visit)
        return self.request.auth
