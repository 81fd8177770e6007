from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.template.response import SimpleTemplateResponse
from django.urls import resolve

Handler = Callable[[HttpRequest], HttpResponse]

STRICT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# The admin's theme evaluates Alpine.js expressions and has inline styles.
ADMIN_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
LISTENER_PAGES, LISTENER_API = "/s/", ("/api/visit/", "/api/join/")


def content_security_policy(get_response: Handler) -> Handler:
    """Strict unless a response is the admin's or brings its own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        policy = ADMIN_POLICY if request.path.startswith("/admin/") else STRICT_POLICY
        response.headers.setdefault("Content-Security-Policy", policy)
        return response

    return middleware


def listeners_go_straight(get_response: Handler) -> Handler:
    """The listener's API has no use for the middleware after this one: sessions, accounts and forms."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith(LISTENER_API):
            return get_response(request)
        # These refuse an unknown host and a body that is too large.
        request.get_host()
        request.body  # noqa: B018
        route = resolve(request.path_info)
        response = route.func(request, **route.kwargs)
        if isinstance(response, SimpleTemplateResponse):
            response.render()
        response["Content-Length"] = len(response.content)
        return response

    return middleware
