"""How this app and others add a page, a tab or an overview card to a study."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse

from inference.admin.base import admin_page, closest_link, member_view
from inference.models.shared import Access
from studies.models import Study

PanelContext = Callable[[HttpRequest, Study], dict[str, Any] | None]
StudyView = Callable[..., HttpResponseBase]


@dataclass(frozen=True)
class Panel:
    order: int
    template: str
    context: PanelContext


_panels: list[Panel] = []
_tabs: list[tuple[int, str, str, Access]] = []
study_urls: list[URLPattern] = []


def study_panel(order: int, template: str) -> Callable[[PanelContext], PanelContext]:
    """Show a card on the study's page. The function gives its template's context, or None to hide it."""

    def register(context: PanelContext) -> PanelContext:
        _panels.append(Panel(order, template, context))
        return context

    return register


def study_view(route: str, name: str, access: Access = "view") -> Callable[[StudyView], StudyView]:
    """Serve view(request, study, ...) to the study's members, as the URL "admin:studies_study_NAME"."""

    def register(view: StudyView) -> StudyView:
        study_urls.append(
            path(f"<int:pk>/{route}", member_view(Study, access, view), name=f"studies_study_{name}")
        )
        return view

    return register


def study_tab(order: int, title: str, name: str, access: Access = "view") -> None:
    """List the `study_view` of this name among every study's tabs."""
    _tabs.append((order, title, name, access))


def tabs_of(request: HttpRequest, study: Study) -> list[tuple[str, str, bool]]:
    """Title, address, and whether the page is that tab or lies under it."""
    links = [
        (title, reverse(f"admin:studies_study_{name}", args=[study.pk]))
        for _, title, name, access in sorted(_tabs)
        if access == "view" or study.allows(request.user, access)
    ]
    closest = closest_link(request, (url for _, url in links))
    return [(title, url, url == closest) for title, url in links]


def study_page(request: HttpRequest, study: Study, template: str, **context: Any) -> HttpResponse:
    """`can_edit` says whether this researcher may change the design now."""
    can_change = study.allows(request.user, "change")
    rights = {"can_change": can_change, "can_edit": can_change and not study.is_frozen}
    return admin_page(request, f"studies/{template}.html", study.slug, study=study, **rights | context)


def render_panels(request: HttpRequest, study: Study) -> list[str]:
    shared = {"study": study, "can_change": study.allows(request.user, "change")}
    contexts = (
        (panel, panel.context(request, study)) for panel in sorted(_panels, key=lambda panel: panel.order)
    )
    return [
        render_to_string(p.template, shared | context, request)
        for p, context in contexts
        if context is not None
    ]
