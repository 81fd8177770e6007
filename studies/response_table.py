"""A study's answers and transcripts, as rows of the response table."""

import io
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from inference.adaptation.outcome import Outcome
from inference.errors import UserError
from inference.models import Transcript
from inference.response_table import SetAside, write_responses
from studies.building.build import clips_for_models
from studies.building.design import Design
from studies.model_listeners.runs import reported_runs
from studies.models import Pool, Response, Study
from studies.models.item import table_names
from studies.visits.script import TRIAL_FIELDS, Script, ScriptBlock, script_of

TableRow = dict[str, Any]


def response_rows(study: Study, pool: str = Pool.REAL) -> Iterator[TableRow]:
    """Every row. `set_aside` holds the reason why one is not analysed, or is empty."""
    if Design(study).is_stale:
        raise UserError(
            f"The design of “{study.slug}” has changed since it was built, so the answers and transcripts "
            "from before no longer fit it. Build it again."
        )
    yield from human_rows(study, pool)
    yield from transcript_rows(study)
    yield from adapted_rows(study)


def responses_csv(study: Study, pool: str) -> IO[bytes]:
    """A temporary file, for a FileResponse, which closes it."""
    text = io.TextIOWrapper(TemporaryFile(), "utf-8", "replace", newline="")  # noqa: SIM115
    write_responses(text, response_rows(study, pool))
    file = text.detach()
    file.seek(0)
    return file


def human_rows(study: Study, pool: str) -> Iterator[TableRow]:
    script = script_of(study)
    items = item_columns(script)
    conditions = condition_columns(script)
    visits = study.participants.filter(pool=pool, slot__isnull=False).select_related(
        "slot__row__group", "earlier_visit"
    )
    listeners = {
        visit.pk: {
            "listener": visit.label,
            "kind": "human",
            "pool": pool,
            "group": visit.slot.row.group.name,
            "slot": visit.slot.rank + 1,
            "set_aside": visit.set_aside,
        }
        | ({"earlier_listener": visit.earlier_visit.label} if visit.earlier_visit else {})
        for visit in visits.defer("slot__row__trials")
        if visit.slot
    }
    responses = Response.objects.filter(participant__in=visits).order_by("participant", "trial")
    own_columns = ("trial", "position", "status", "plays", "response_ms", "focus_lost")
    fields = {"participant", "answer", "passed", *TRIAL_FIELDS, *own_columns}
    for response in responses.values(*fields).iterator():
        # Someone who joined while this was being read belongs to the next export.
        if response["participant"] not in listeners:
            continue
        trial = script.answered(response)
        block, listener = trial.block, listeners[response["participant"]]
        common = listener | items[trial.item.pk] | {name: response[name] for name in own_columns}
        common |= {
            "block": block.name,
            "task": block.task.name,
            "feedback": "yes" if block.feedback else "no",
        }
        reason = _never_analysed(block, response["passed"]) or listener["set_aside"]
        for outcome in block.task.rows(response["answer"], trial):
            set_aside = reason or outcome.get("set_aside", "")
            yield common | conditions.get(outcome["condition"], {}) | outcome | {"set_aside": set_aside}


def _never_analysed(block: ScriptBlock, passed: bool | None) -> str:
    if block.catch:
        mark = {True: "passed", False: "failed", None: "unheard"}[passed]
        return f"{SetAside.CATCH}: {block.catch}, {mark}"
    return SetAside.PRACTICE.value if block.practice else ""


def transcript_rows(study: Study) -> Iterator[TableRow]:
    script = script_of(study)
    items, conditions = item_columns(script), condition_columns(script)
    clips = clips_for_models(study)
    for model in study.recogniser_names:
        made = Transcript.objects.filter(model=model, rendition__clips__item__study=study).order_by("pk")
        transcripts = {(t.rendition_id, t.language): t for t in made}
        for clip in clips:
            transcript = transcripts.get((clip.rendition_id, clip.item.recording.corpus.language))
            if transcript and clip.condition_id:
                yield (
                    items[clip.item_id]
                    | conditions[script.conditions[clip.condition_id].name]
                    | {
                        "listener": model,
                        "kind": "model",
                        "model": model,
                        "revision": transcript.revision,
                        "adaptation": "none",
                        "task": "transcription",
                        "feedback": "no",
                        "status": "answered",
                        "reference": clip.item.text,
                        "response": transcript.text,
                        "set_aside": "",
                    }
                )


def adapted_rows(study: Study) -> Iterator[TableRow]:
    runs = reported_runs(study)
    if not runs:
        return
    script = script_of(study)
    conditions = condition_columns(script)
    items = {
        columns["item"]: columns | {"reference": script.items[pk].text, "set_aside": ""}
        for pk, columns in item_columns(script).items()
    }
    for run in runs:
        if run.condition in conditions:
            yield from (row | conditions[run.condition] for row in Outcome(**run.outcome).rows(items))


def item_columns(script: Script) -> dict[int, TableRow]:
    names = table_names(script.items.values())
    return {
        pk: {"item": names[pk], "speaker": item.recording.speaker, "corpus": item.recording.corpus.name}
        for pk, item in script.items.items()
    }


def condition_columns(script: Script) -> dict[str, TableRow]:
    return {c.name: {"condition": c.name, "speed": c.speed} for c in script.conditions.values()}
