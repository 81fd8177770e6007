"""Sentences for each family of overall tests. "Not significant" is never worded as "no difference"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from analysis.outcomes.outcome import Outcome
from analysis.report.parts import Finding
from analysis.report.wording import Namer, ci, count, known, listing, number, p_is
from analysis.stats.student import ALPHA
from analysis.summaries.pairings import Pairing

TOPICS = {
    "feedback": "Feedback",
    "human-vs-model": "Listeners and models",
    "supervision": "Supervision",
    "conditions": "Conditions",
}
MOST_TOLD, MOST_PLANNED_TOLD = 3, 8
Row = Mapping[Any, Any]


def sides(pairing: Pairing, name: Namer) -> tuple[str, str]:
    comparison, a, b = pairing
    if comparison != "conditions":
        return name(a.key), name(b.key)
    if a.label == b.label:
        return f"{a.label} for {name(a.key)}", f"{b.label} for {name(b.key)}"
    return a.label, b.label


def comparison_findings(outcome: Outcome, name: Namer) -> Iterator[Finding]:
    for _, family in outcome.overall(outcome.primary).groupby("family", sort=False):
        rows = family.to_dict("records")
        yield Finding(TOPICS[rows[0]["comparison"]], _family(outcome, name, rows))


def _family(outcome: Outcome, name: Namer, rows: Sequence[Row]) -> str:
    comparison, a, b = outcome.pairings(outcome.primary)[rows[0]["pairing"]]
    subject, noun = {
        "feedback": ("Scores with and without feedback", "condition"),
        "human-vs-model": (f"{name.title(a.key)} and {name(b.key)}", "condition"),
        "supervision": (f"The supervised and self-supervised runs of {a.key.model}", "condition"),
        "conditions": ("Conditions", "pair"),
    }[comparison]
    tested = [row for row in rows if known(row["p"])]
    if not tested:
        return f"{subject} could not be compared, because {rows[0]['note']}."
    significant = [row for row in tested if row["p_fdr"] < ALPHA]
    planned = comparison == "conditions" and outcome.description.plan.contrasts
    if len(tested) <= (MOST_PLANNED_TOLD if planned else MOST_TOLD):
        sentences = [_effect(outcome, name, row) for row in tested]
    else:
        among = f"{f'{len(significant):,}' if significant else 'none'} of {count(len(tested), noun)}"
        higher = sum(row["estimate"] > 0 for row in significant)
        if len(significant) > 1 and comparison != "conditions":
            among += (
                ", always in one direction" if higher in (0, len(significant)) else ", in both directions"
            )
        largest = max(significant or tested, key=lambda row: abs(row["estimate"]))
        sentences = [
            f"{subject} differed significantly in {among}.",
            _effect(outcome, name, largest, "At the extreme, "),
        ]
    unsure = [row for row in tested if row["p_fdr"] >= ALPHA and not row["p_tost_fdr"] < ALPHA]
    if unsure and not significant:
        reach = number(
            max(max(abs(row["ci_low"]), abs(row["ci_high"])) for row in unsure), outcome.primary.digits
        )
        sentences.append(
            f"That does not show equality: the data allow a difference of up to {reach} "
            f"{outcome.primary.unit}."
        )
    if outcome.margin:
        equivalent = [row["condition"] for row in tested if row["p_tost_fdr"] < ALPHA]
        which = f": {listing(equivalent)}" if equivalent and comparison != "conditions" else ""
        sentences.append(
            f"Equivalence within ±{outcome.margin:g} {outcome.primary.unit} was shown in "
            f"{len(equivalent) or 'none'} of {count(len(tested), noun)}{which}."
        )
    if untested := [row for row in rows if not known(row["p"])]:
        sentences.append(f"{count(len(untested), noun)} could not be tested, because {untested[0]['note']}.")
    return " ".join(sentences)


def _effect(outcome: Outcome, name: Namer, row: Row, lead: str = "") -> str:
    pairing, measure = outcome.pairings(outcome.primary)[row["pairing"]], outcome.primary
    comparison, a, b = pairing
    first, second = sides(pairing, name)
    if comparison == "conditions" and row["estimate"] < 0:
        first, second, a, b = second, first, b, a
        row = {**row, "estimate": -row["estimate"], "ci_low": -row["ci_high"], "ci_high": -row["ci_low"]}
        row["effect_size"] = -row["effect_size"]
    sizes = [name.size(cell.key, cell.listeners) for cell in (a, b) if cell.key.adaptation != "none"]
    if a.key.kind == b.key.kind:
        everyone = len({*a.scores.listeners, *b.scores.listeners})
        apart = everyone == a.listeners + b.listeners
        sizes = [f"{a.listeners} and {sizes[-1]}" if apart else name.size(a.key, everyone)]
    details = [
        ci(row, measure.digits),
        f"{'g' if 'listener means' in row['method'] else 'd'} = {number(row['effect_size'], 2)}",
        f"adjusted {p_is(row['p_fdr'])}" + (", not significant" if row["p_fdr"] >= ALPHA else ""),
        ", ".join([*sizes, count(row["items"], "item")]),
        row["note"],
    ]
    size = f"{number(abs(row['estimate']), measure.digits)} {measure.unit}"
    if comparison == "feedback":
        second = "those without"
    text = f"{first} scored {size} {'below' if row['estimate'] < 0 else 'above'} {second}"
    if comparison != "conditions":
        text = f"{lead}{text} in {a.label}" if lead else f"In {a.label}, {text}"
    elif a.key.feedback == b.key.feedback and name(a.key) != f"{name.person}s":
        text = f"{lead}{text} among {name(a.key)}"
    else:
        text = lead + text
    return f"{text} ({'; '.join(filter(None, details))})."
