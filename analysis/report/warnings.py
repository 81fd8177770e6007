"""What a reader must know before any finding."""

import unicodedata
from collections.abc import Iterator
from functools import partial

from analysis.figures.fonts import cjk_font
from analysis.report.wording import count, listing
from analysis.results import Results
from inference.scoring import normalise


def warnings_of(results: Results) -> Iterator[str]:
    description, trials = results.description, results.analysed
    if results.pool == "simulated":
        yield "These listeners are simulated. Nothing here is a finding about people."
    if results.pool == "preview":
        yield "These answers come from previews of the study, not from recruited listeners."
    if description.synthetic_speech:
        yield "The speech is synthetic."
    if (trials["selection"] == "test").any():
        yield "A model's settings were chosen on the test sentences, so its results are optimistic."
    table = results.tables.get("participation")
    if table is not None and len(trials):
        slots = table["slots"].astype(float)
        if empty := int((slots - table["analysed"]).clip(lower=0).sum()):
            yield (
                f"The study is unfinished: {empty:,} of its {count(slots.sum(), 'slot')} had no usable "
                "listener. Stopping when a result looks good raises the rate of false findings."
            )
    pairs = set(zip(trials["condition"], trials["versus"], strict=True))
    heard = {name for own, other in pairs for name in (own, own.removesuffix(f" over {other}"), other)}
    if len(trials) and (
        absent := sorted({name for pair in description.plan.contrasts for name in pair} - heard)
    ):
        yield (
            f"The plan names {listing(absent)}, which no analysed answer has, so those contrasts were not "
            "tested."
        )
    said = partial(normalise, language=description.language, plain=description.rules.plain)
    references = set(map(said, set(results.trials["reference"]))) if description.rules.keywords else set()
    if len(trials) and (idle := [f"“{t}”" for t in description.rules.keywords if said(t) not in references]):
        yield f"Keywords are listed for {listing(idle, 3)}, which no trial has as its reference."
    if not cjk_font() and any("\u3040" <= letter <= "\ud7af" for name in heard for letter in name):
        yield (
            "No CJK font is installed, so the PDF and PNG figures lack those characters. Install Noto Sans "
            "CJK."
        )
    for column in ("condition", "group", "block"):
        alike: dict[str, list[str]] = {}
        for name in trials[column].unique():
            folded = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            alike.setdefault(folded, []).append(f"“{name}”")
        if twins := next((names for names in alike.values() if len(names) > 1), None):
            yield f"The {column}s {listing(twins)} were analysed apart. If they are one, spell them alike."
    stimuli = trials[["kind", "model", "task", "condition", "item_code"]].drop_duplicates()
    for (model, task), own in stimuli[stimuli["kind"] == "model"].groupby(["model", "task"]):
        people = stimuli[(stimuli["kind"] == "human") & (stimuli["task"] == task)]
        shared = people.merge(own, "left", on=["condition", "item_code"])
        if lacking := shared.loc[shared["condition"].isin(own["condition"]), "model_y"].isna().sum():
            yield (
                f"{model} has no answer for {lacking:,} of the stimuli that listeners heard in its "
                "conditions."
            )
