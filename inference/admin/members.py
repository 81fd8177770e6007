"""Owners decide who else may see or change a study, a corpus or a file."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from inference.admin.base import go_back
from inference.errors import UserError
from inference.models import Shared

ROLES = {"owners": "Owner", "collaborators": "Collaborator", "readers": "Read-only"}


def members_context(request: HttpRequest, obj: Shared) -> dict[str, Any]:
    """For "admin/members.html" and "admin/delete.html"."""
    prefix = f"admin:{obj._meta.app_label}_{obj._meta.model_name}"
    return {
        "members": [(user, role) for role in ROLES for user in getattr(obj, role).order_by("username")],
        "roles": ROLES,
        "is_owner": obj.allows(request.user, "own"),
        "members_url": reverse(f"{prefix}_members", args=[obj.pk]),
        "delete_url": reverse(f"{prefix}_delete", args=[obj.pk]),
    }


@require_POST
def set_member(request: HttpRequest, obj: Shared) -> HttpResponse:
    """Give `username` one `role`, or none. People are named, so that no page lists the install's accounts."""
    name, role = request.POST.get("username", "").strip(), request.POST.get("role", "")
    users = get_user_model().objects.filter(is_staff=True)
    alike = list(users.filter(Q(username__iexact=name) | Q(email__iexact=name))[:2]) if name else []
    user = users.filter(username=name).first() or (alike[0] if len(alike) == 1 else None)
    if user is None:
        raise UserError(f"No researcher here is called “{name}”. An administrator can make them an account.")
    if role and role not in ROLES:
        raise UserError("Choose a role.")
    with transaction.atomic():
        had_owner = obj.owners.exists()
        for other in ROLES:
            getattr(obj, other).remove(user)
        if role:
            getattr(obj, role).add(user)
        if had_owner and not obj.owners.exists():
            raise UserError("That would leave no owner. Make someone else an owner first.")
    messages.success(request, f"{user}: {ROLES[role].lower()}." if role else f"{user} is no longer a member.")
    return go_back(request, obj) if obj.allows(request.user, "view") else redirect("admin:index")
