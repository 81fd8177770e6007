"""Make everything that a study plays, and what its recognisers hear in it."""

from collections import defaultdict
from typing import Any, cast
from uuid import uuid4

from django.db import transaction

from inference.errors import UserError
from inference.jobs import job_kind
from inference.models import Job, Recording, Rendition, Stimulus
from inference.progress import Progress, no_progress
from inference.steps import Chain, parse_chain
from inference.stored.stimuli import common_gain_db, make_renditions, make_stimuli, make_transcripts
from studies.building.checks import design_errors
from studies.building.design import Design
from studies.models import Clip, Condition, Item, Row, Study


def start_build(study: Study, by: Any) -> Job:
    if not study.is_frozen and (errors := design_errors(Design(study))):
        raise UserError.of(errors)
    return build_study.enqueue("Build stimuli and transcripts", subject=study, by=by, study_id=study.pk)


@job_kind("build")
def build_study(progress: Progress, study_id: int) -> None:
    study = Study.objects.get(pk=study_id)
    build_stimuli(study, progress)
    build_transcripts(study, progress)


def build_stimuli(study: Study, progress: Progress = no_progress) -> None:
    if study.is_frozen:
        return
    design = Design(study)
    # Read first, so that any edit from here on shows when it is read again.
    digest = design.digest
    if errors := design_errors(design):
        raise UserError.of(errors)
    stimuli = _stimuli(design, progress)
    gain_db = common_gain_db(stimuli)
    renditions = make_renditions(stimuli, gain_db, progress)
    built = set(Clip.objects.filter(item__study=study).values_list("rendition", flat=True))
    if not design.is_built or built != {rendition.pk for rendition in renditions}:
        _publish(design, digest, renditions, gain_db)
    study.refresh_from_db()


def build_transcripts(study: Study, progress: Progress = no_progress) -> None:
    by_language = defaultdict(list)
    for clip in clips_for_models(study):
        by_language[clip.item.recording.corpus.language].append(clip.rendition)
    for model in study.recogniser_names:
        for language, renditions in by_language.items():
            make_transcripts(renditions, model, language, progress)


def clips_for_models(study: Study) -> list[Clip]:
    clips = Clip.objects.filter(item__study=study, item__role=Item.Role.TEST, condition__isnull=False)
    return list(clips.exclude(item__text="").select_related("item__recording__corpus", "rendition"))


def _stimuli(design: Design, progress: Progress) -> list[Stimulus]:
    def recipe(item: Item, condition: Condition | None) -> tuple[Recording, Chain]:
        return cast(Recording, design.source(item, condition)), condition.chain if condition else Chain()

    wanted = {need: recipe(*need) for need in design.clips_needed}
    matched = {(item, c): recipe(item, c.same_duration_as) for item, c in wanted if c and c.same_duration_as}
    for need, model in zip(matched, make_stimuli(list(matched.values()), progress), strict=True):
        recording = wanted[need][0]
        wanted[need] = recording, parse_chain(f"speed:rate={recording.duration / model.duration!r}")
    return make_stimuli(list(wanted.values()), progress)


def _publish(design: Design, digest: str, renditions: list[Rendition], gain_db: int) -> None:
    study, rows = design.study, design.rows()
    for item in design.items:
        item.text = item.recording.text
    with transaction.atomic():
        # The study may have been opened during the build; then what was frozen stays.
        still_draft = Study.objects.filter(pk=study.pk, state=Study.State.DRAFT)
        if not still_draft.update(build_id=uuid4(), built_digest=digest, gain_db=gain_db):
            return
        if Design(Study.objects.get(pk=study.pk)).digest != digest:
            raise UserError("The design changed during the build. Build again: finished stimuli are kept.")
        # Previews and simulations of the former design go with its rows.
        Row.objects.filter(group__study=study).delete()
        Clip.objects.filter(item__study=study).delete()
        Row.objects.bulk_create(rows)
        Item.objects.bulk_update(design.items, ["text"], batch_size=500)
        Clip.objects.bulk_create(
            Clip(item=item, condition=condition, rendition=rendition)
            for (item, condition), rendition in zip(design.clips_needed, renditions, strict=True)
        )
