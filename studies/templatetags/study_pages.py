import re
from collections import defaultdict
from typing import Any

from django import template

from studies.models import Study

register = template.Library()


@register.inclusion_tag("studies/header.html", takes_context=True)
def study_header(context: template.RequestContext, study: Study) -> dict[str, Any]:
    # The theme loads every tag library while the admin is still being imported.
    from studies.admin.base import tabs_of

    return {"study": study, "tabs": tabs_of(context.request, study)}


@register.filter
def condensed(problems: list[str] | None) -> list[str]:
    """One line for a fault that several groups share."""
    alike = defaultdict(list)
    for problem in problems or ():
        alike[re.sub("^Group “.*?”: ", "", problem)].append(problem)
    return [
        found[0] if len(found) == 1 else f"In {len(found)} groups: {rest}" for rest, found in alike.items()
    ]
