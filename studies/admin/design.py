"""A study's conditions, groups and blocks."""

from collections import defaultdict
from itertools import count
from typing import Any

from django.contrib import messages
from django.db.models import Max, ProtectedError, RestrictedError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from inference.admin.forms import ChainEditor, VariantForm, bound_data
from inference.errors import UserError
from inference.models import Asset
from studies.admin.base import study_page, study_tab, study_view
from studies.admin.design_forms import BlockForm, ConditionForm, GroupForm, editing
from studies.building.checks import design_errors
from studies.building.design import Design
from studies.building.sources import files_of
from studies.building.warnings import design_warnings
from studies.models import Block, Condition, Group, Study
from studies.tasks import TASKS

study_tab(20, "Conditions", "design")


@study_view("design/", "design")
def design_page(request: HttpRequest, study: Study) -> HttpResponse:
    design = Design(study)
    errors = [] if study.is_frozen else design_errors(design)
    used = {condition.pk for block in design.blocks for condition in block.conditions.all()}
    return study_page(
        request,
        study,
        "design",
        conditions=[(condition, pk in used) for pk, condition in design.conditions.items()],
        groups=design.groups,
        listeners=sum(group.listeners for group in design.groups),
        errors=errors,
        warnings=[] if errors or study.is_frozen else design_warnings(design),
        is_built=design.is_built,
    )


@study_view("design/conditions/add/", "add_condition")
@study_view("design/conditions/<int:part_id>/", "condition")
def condition_page(request: HttpRequest, study: Study, part_id: int | None = None) -> HttpResponse:
    condition = get_object_or_404(study.conditions, pk=part_id) if part_id else Condition(study=study)
    if "delete" in request.POST and part_id:
        return _delete(request, study, condition)
    form = ConditionForm(request, study, condition, study.conditions.all())
    steps = ChainEditor(bound_data(request), condition.chain, _asset_names(request, study))
    if not part_id:
        form.offer_blocks()
    described = condition.chain.describe() if condition.steps else ""
    if steps.is_valid() & form.is_valid():
        condition.steps = str(steps.chain)
        if len(condition.steps) <= (Condition._meta.get_field("steps").max_length or 0):
            with editing(study):
                form.save()
                for block in Block.objects.filter(
                    group__study=study, name__in=form.cleaned_data.get("blocks", [])
                ):
                    block.conditions.add(condition)
            return _saved(request, study, condition)
        steps.error = "These steps are too long for one condition."
    return study_page(request, study, "part", kind="condition", form=form, steps=steps, described=described)


@study_view("design/groups/add/", "add_group")
@study_view("design/groups/<int:part_id>/", "group")
def group_page(request: HttpRequest, study: Study, part_id: int | None = None) -> HttpResponse:
    group = get_object_or_404(study.groups, pk=part_id) if part_id else Group(study=study)
    if "delete" in request.POST and part_id:
        return _delete(request, study, group)
    if "duplicate" in request.POST and part_id:
        return redirect("admin:studies_study_group", study.pk, _duplicate(study, group).pk)
    form = GroupForm(request, study, group, study.groups.all())
    if part_id and form.siblings.exists():
        form.offer_everywhere("Make the same changes in every group")
    if form.is_valid():
        with editing(study):
            form.save()
            form.copy_changes(form.siblings)
        return (
            _saved(request, study, group)
            if part_id
            else redirect("admin:studies_study_add_block", study.pk, group.pk)
        )
    return study_page(request, study, "part", kind="group", form=form)


@study_view("design/groups/<int:group_id>/blocks/add/", "add_block")
@study_view("design/groups/<int:group_id>/blocks/<int:part_id>/", "block")
def block_page(request: HttpRequest, study: Study, group_id: int, part_id: int | None = None) -> HttpResponse:
    group = get_object_or_404(study.groups, pk=group_id)
    if part_id:
        block = get_object_or_404(group.blocks, pk=part_id)
    else:
        block = Block(group=group, number=group.blocks.aggregate(last=Max("number", default=0))["last"] + 1)
    if "delete" in request.POST and part_id:
        return _delete(request, study, block)
    form = BlockForm(request, study, block, group.blocks.all())
    task = VariantForm(
        bound_data(request), TASKS, label="Task", prefix="task", chosen=block.task, values=block.params
    )
    namesakes = Block.objects.filter(group__study=study, name=block.name).exclude(pk=block.pk)
    if part_id and namesakes.exists():
        form.offer_everywhere(f"Make the same changes in every group's block “{block}”")
    if task.is_valid() & form.is_valid():
        with editing(study):
            if task.has_changed():
                chosen = {"task": task.cleaned_data["kind"], "params": task.cleaned_data["values"]}
                block.task, block.params = chosen.values()
                if form.cleaned_data.get("everywhere"):
                    namesakes.update(**chosen)
            form.save()
            form.copy_changes(namesakes)
        return _saved(request, study, block)
    return study_page(request, study, "part", kind="block", form=form, task=task, group=group)


def _asset_names(request: HttpRequest, study: Study) -> dict[str, list[str]]:
    """The researcher's own files, and those that the study has already."""
    names = defaultdict(list)
    for kind, name in sorted({*Asset.for_user(request.user).values_list("kind", "name"), *files_of(study)}):
        names[kind].append(name)
    return names


def _duplicate(study: Study, group: Group) -> Group:
    blocks = [(block, list(block.conditions.all())) for block in group.blocks.all()]
    with editing(study):
        taken = set(study.groups.values_list("name", flat=True))
        names = (f"{group.name[:90]} ({number})" for number in count(2))
        group.pk, group._state.adding, group.name = None, True, next(n for n in names if n not in taken)
        group.save()
        for block, conditions in blocks:
            block.pk, block._state.adding, block.group = None, True, group
            block.save()
            block.conditions.set(conditions)
    return group


def _delete(request: HttpRequest, study: Study, part: Any) -> HttpResponse:
    try:
        with editing(study):
            part.delete()
    except (ProtectedError, RestrictedError):
        raise UserError(f"“{part}” cannot be deleted while another condition takes its duration.") from None
    messages.success(request, f"Deleted “{part}”.")
    return redirect("admin:studies_study_design", study.pk)


def _saved(request: HttpRequest, study: Study, part: Any) -> HttpResponse:
    messages.success(request, f"Saved “{part}”.")
    return redirect("admin:studies_study_design", study.pk)
