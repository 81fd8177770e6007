"""Apply a study's exclusion rules to someone who has finished."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median, pvariance

from inference.response_table.columns import MISSING_STATUSES
from inference.scoring import score
from studies.models import Participant, Response, Study
from studies.screening.catch_trials import catch_results
from studies.visits.script import Script, script_of

# With fewer, an honest listener may well give one rating throughout.
RATINGS_FOR_VARIANCE = 10


def apply_rules(participant: Participant) -> None:
    study, script = participant.study, script_of(participant.study)
    responses = list(participant.responses.filter(block__catch=""))
    counted = [response for response in responses if not script.blocks[response.block_id].practice]
    unheard = sum(response.status in MISSING_STATUSES for response in counted)
    catches = catch_results(participant)
    counts = {
        "trap items failed": (catches.traps_failed, study.max_traps_failed),
        "gold items failed": (catches.golds_failed, study.max_golds_failed),
        "trials unheard": (unheard, study.max_unheard),
        "trials with the page left": (sum(r.focus_lost > 0 for r in counted), study.max_focus_lost),
    }
    reasons = [
        f"{name}: more than {most}" for name, (n, most) in counts.items() if most is not None and n > most
    ]
    reasons += [*_flat_ratings(study, script, counted), *_poor_in_clear(study, script, responses)]
    times = [response.response_ms for response in counted if response.response_ms is not None]
    if study.min_response_ms and times and median(times) < study.min_response_ms:
        reasons.append(f"median response time below {study.min_response_ms} ms")
    if unheard == len(counted):
        # Such a visit would use up a slot and leave nothing in it.
        reasons = ["no trial was heard"]

    # A clip that failed to load is no fault of the listener's.
    cut_short = participant.responses.filter(status=Response.Status.INTERRUPTED, block__practice=False)
    if study.pay_only_attentive and (catches.traps_failed or cut_short.exists()):
        participant.withheld = (
            "a trap item failed" if catches.traps_failed else "a clip not played to its end"
        )
        participant.save(update_fields=["withheld"])
    # A researcher's exclusion during the visit keeps its own reason.
    if reasons and Participant.objects.filter(pk=participant.pk, exclusion="").exists():
        participant.exclude("; ".join(reasons))


def _flat_ratings(study: Study, script: Script, responses: list[Response]) -> Iterator[str]:
    by_task = defaultdict(list)
    for response in responses:
        if isinstance(rating := response.answer.get("rating"), int):
            by_task[script.blocks[response.block_id].task.name].append(rating)
    least = study.min_rating_variance
    if least and any(
        len(given) >= RATINGS_FOR_VARIANCE and pvariance(given) < least for given in by_task.values()
    ):
        yield f"rating variance below {least:g}"


def _poor_in_clear(study: Study, script: Script, responses: list[Response]) -> Iterator[str]:
    if not study.min_clear_words:
        return
    clear = {pk for pk, condition in script.conditions.items() if condition.is_unprocessed}
    scores = [
        score(item.text, response.answer["text"], item.recording.corpus.language)
        for response in responses
        if "text" in response.answer and response.status not in MISSING_STATUSES
        if clear.issuperset(response.conditions) and (item := script.items[response.item_id]).text
    ]
    if scores and 100 * sum(s.words_correct for s in scores) < study.min_clear_words * sum(
        s.words for s in scores
    ):
        yield f"words correct in clear speech below {study.min_clear_words} %"
