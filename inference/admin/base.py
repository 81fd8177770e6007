"""What every admin page builds on: access by membership, and pages that belong to one object."""

from collections.abc import Callable, Container, Iterable
from functools import wraps
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from unfold.admin import ModelAdmin

from inference.errors import UserError
from inference.models.shared import Access, Shared

View = Callable[..., HttpResponseBase]
AnyResponse = TypeVar("AnyResponse", bound=HttpResponseBase)
_site_urls: list[URLPattern] = []
_nav_links: list[tuple[int, str, str, str, bool]] = []


class ResearcherAdmin(ModelAdmin):
    """Every staff account is a researcher, who sees what they are a member of and nothing else."""

    def permitted(self, request: HttpRequest, access: Access) -> QuerySet:
        return self.model.for_user(request.user, access)

    def allows(self, request: HttpRequest, obj: Model | None, access: Access) -> bool:
        if obj is None:
            return request.user.is_staff
        # Django asks many times for each page.
        answers = request.__dict__.setdefault("_access", {})
        key = (type(obj), obj.pk, access)
        if key not in answers:
            answers[key] = self.permitted(request, access).filter(pk=obj.pk).exists()
        return answers[key]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return self.permitted(request, "view")

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.allows(request, obj, "view")

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.allows(request, obj, "change")

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.allows(request, obj, "own")


def admin_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """A page in the admin's frame. Its template extends "admin/page.html"."""
    return TemplateResponse(
        request, template, {**admin.site.each_context(request), "title": title, **context}
    )


def member_view(model: type[Shared], access: Access, view: View) -> Callable[..., Any]:
    """Turn view(request, obj) into a view of `pk` for the object's members. POST always needs "change"."""

    @wraps(view)
    def guarded(request: HttpRequest, pk: int, **kwargs: Any) -> HttpResponseBase:
        obj = get_object_or_404(model.for_user(request.user), pk=pk)
        needed = "change" if request.method not in ("GET", "HEAD") and access == "view" else access
        if needed != "view" and not obj.allows(request.user, needed):
            raise PermissionDenied
        try:
            return view(request, obj, **kwargs)
        except UserError as error:
            for problem in error.problems:
                messages.error(request, problem)
            return go_back(request, obj)

    return admin.site.admin_view(guarded)


def go_back(request: HttpRequest, otherwise: Any) -> HttpResponse:
    """To the page that held the form. A failed GET must not return to itself."""
    page = request.headers.get("Referer", "")
    is_ours = request.method == "POST" and url_has_allowed_host_and_scheme(page, {request.get_host()})
    return redirect(page if is_ours else otherwise)


def page_of(request: HttpRequest, rows: Any, size: int) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def choice_in(request: HttpRequest, name: str, choices: Container[str], default: str) -> str:
    given = request.GET.get(name, "")
    return given if given in choices else default


def search_words(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()[:200]


def as_download(response: AnyResponse, name: str) -> AnyResponse:
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def closest_link(request: HttpRequest, links: Iterable[str]) -> str:
    """The one that the page is, or lies under."""
    return max(filter(request.path.startswith, links), key=len, default="")


def site_view(route: str, name: str) -> Callable[[View], View]:
    """Serve a view to every researcher, as the URL "admin:NAME"."""

    def register(view: View) -> View:
        _site_urls.append(path(route, admin.site.admin_view(view), name=name))
        return view

    return register


def nav_link(order: int, title: str, icon: str, url_name: str, superusers_only: bool = False) -> None:
    """An entry in the side bar. `icon` names a Material Symbol."""
    _nav_links.append((order, title, icon, url_name, superusers_only))


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    allowed = [link for link in sorted(_nav_links) if request.user.is_superuser or not link[4]]
    items: list[dict[str, Any]] = [
        {"title": title, "icon": icon, "link": reverse(name)} for _, title, icon, name, _ in allowed
    ]
    # The home page lists the studies, so it is the closest match for any page of a study.
    closest = closest_link(request, (item["link"] for item in items))
    return [{"items": [item | {"active": item["link"] == closest} for item in items]}]


admin.site.extra_urls = lambda: _site_urls  # type: ignore[attr-defined]
