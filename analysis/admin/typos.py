"""The review of likely typos, which shows no condition and no listener."""

import json
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from analysis.jobs import find_typos
from analysis.models import Scoring
from inference.admin.base import admin_page
from inference.models import Job
from studies.admin.base import study_view
from studies.models import Study

PROPOSALS_SHOWN = 100


@study_view("typos/", "typos")
def typo_review(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        if "find" in request.POST:
            find_typos.enqueue("Find likely typos", subject=study, by=request.user, study_id=study.pk)
        else:
            _decide(study, request.POST)
        return redirect(request.path)
    scoring = Scoring.of(study)
    waiting = _waiting(scoring)
    context = {
        "proposals": list(waiting.items())[:PROPOSALS_SHOWN],
        "waiting": len(waiting),
        "accepted": len(scoring.rules.get("typos", [])),
        "refused": len(scoring.refused),
        "job": Job.about(study).filter(kind__endswith=".find_typos").first(),
        "can_change": study.allows(request.user, "change"),
    }
    return admin_page(request, "analysis/typos.html", "Review typos", study=study, **context)


def _waiting(scoring: Scoring) -> dict[str, dict[str, Any]]:
    """Keyed by the pair itself, so that a decision holds even if the list was made again meanwhile."""
    decided = {tuple(pair) for pair in [*scoring.rules.get("typos", []), *scoring.refused]}
    pairs = (((typo["typed"], typo["meant"]), typo) for typo in scoring.proposals)
    return {json.dumps(pair): typo for pair, typo in pairs if pair not in decided}


@transaction.atomic
def _decide(study: Study, decisions: Any) -> None:
    scoring = Scoring.objects.select_for_update().get_or_create(study=study)[0]
    for key in _waiting(scoring):
        if decisions.get(key) == "accept":
            scoring.rules.setdefault("typos", []).append(json.loads(key))
            scoring.changed_at = timezone.now()
        elif decisions.get(key) == "refuse":
            scoring.refused.append(json.loads(key))
    scoring.save()
