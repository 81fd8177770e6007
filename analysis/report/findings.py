"""The findings in plain sentences, each with its effect, interval and n. The tables hold the rest."""

from collections.abc import Iterator

from analysis.outcomes.cells import Cell, sort_into
from analysis.outcomes.outcome import Outcome
from analysis.report.comparison_findings import comparison_findings
from analysis.report.parts import Finding
from analysis.report.wording import Namer, ci, count, known, level, listing, number
from analysis.stats.curve import Curve

FEW = 3


def findings(outcome: Outcome, name: Namer) -> Iterator[Finding]:
    yield from _levels(outcome, name)
    yield from _adaptation(outcome, name)
    yield from comparison_findings(outcome, name)
    for corpus, part in outcome.by_corpus.items():
        yield from (Finding(f"Only {corpus}", found.text) for found in comparison_findings(part, name))
    yield from _likeness(outcome, name)
    yield from _predictions(outcome)
    yield from (Finding(outcome.analysis.title, text) for text in outcome.analysis.findings(outcome))


def _levels(outcome: Outcome, name: Namer) -> Iterator[Finding]:
    sides = sort_into(outcome.shown(), lambda cell: cell.key.who)
    people = {who: cells for who, cells in sides.items() if who.kind == "human"}
    for who, cells in list((people or sides).items())[:FEW]:
        opening = f"For {name(who)}, the {outcome.primary.mean_label}"
        if len(cells) <= FEW:
            text = f"{opening} was {listing(_level(outcome, name, cell) for cell in cells)}."
        else:
            ranked = sorted(cells, key=lambda cell: outcome.mean(cell)["mean"])
            low, high = (_level(outcome, name, cell) for cell in (ranked[0], ranked[-1]))
            text = f"{opening} ranged from {low} to {high}."
        yield Finding("Scores", text)


def _level(outcome: Outcome, name: Namer, cell: Cell) -> str:
    row = outcome.mean(cell)
    sure = ci(row, outcome.primary.digits) if known(row["ci_low"]) else ""
    size = "" if cell.key.adaptation == "none" else f"{name.size(cell.key, cell.listeners)}, "
    details = filter(None, [sure, size + count(cell.items, "item"), row["note"]])
    return f"{level(row['mean'], outcome.primary)} in {cell.label} ({'; '.join(details)})"


def _adaptation(outcome: Outcome, name: Namer) -> Iterator[Finding]:
    curves = outcome.main_curves
    for who, cells in sort_into(curves, lambda cell: cell.key.who).items():
        judged = [cell for cell in cells if curves[cell].intervals]
        moved = sort_into(
            (cell for cell in judged if curves[cell].direction), lambda cell: curves[cell].direction
        )
        opening, among = f"For {name(who)}", f" of {count(len(cells), 'condition')}"
        largest = max(
            judged or cells, key=lambda cell: (bool(curves[cell].direction), abs(curves[cell].values["gain"]))
        )
        example = _gain(outcome, name, largest, curves[largest])
        if not judged:
            text = f"{opening}, change over the block cannot be judged, because {curves[largest].reason}."
        elif len(cells) == 1:
            verdict = curves[largest].direction or "showed no clear change"
            text = f"{opening}, scores {verdict} over the block: {example}."
        elif moved:
            changes = " and ".join(
                f"{direction} in {len(own)}" for direction, own in sorted(moved.items())[::-1]
            )
            text = f"{opening}, scores {changes}{among}. The largest change was {example}."
        else:
            text = (
                f"{opening}, scores showed no clear change in any{among}. The largest estimate was {example}."
            )
        if judged and not moved:
            text += " That does not show that nothing changed."
        elif judged and len(cells) > 1:
            text += (
                f" The time constant is reliable in {sum(curves[cell].reliable for cell in cells)}{among}."
            )
        yield Finding("Adaptation", text)


def _gain(outcome: Outcome, name: Namer, cell: Cell, curve: Curve) -> str:
    if not curve.intervals:
        return ""
    measure, values = outcome.primary, curve.values
    text = f"{number(values['gain'], measure.digits, signed=True)} {measure.unit} in {cell.label} "
    text += f"({_ci(curve, 'gain', measure.digits)}; {name.size(cell.key, cell.listeners)})"
    text += f", from a fitted {level(values['first'], measure)} to {level(values['last'], measure)}"
    if curve.reliable:
        text += f", with a time constant of {number(values['tau'], 1)} trials ({_ci(curve, 'tau', 1)})"
    return text


def _ci(curve: Curve, name: str, digits: int) -> str:
    return ci(dict(zip(("ci_low", "ci_high"), curve.intervals[name], strict=True)), digits)


def _likeness(outcome: Outcome, name: Namer) -> Iterator[Finding]:
    table = outcome.tables["correlations"]
    rows = [
        row for row in table.to_dict("records") if row["measure"] == outcome.primary.name and known(row["r"])
    ]
    unadapted = [one for one in outcome.likenesses if not one.model_key.adapted]
    for likeness in (unadapted or outcome.likenesses)[:FEW]:
        own = [row for row in rows if likeness.identity.items() <= row.items()]
        nouns = {"conditions": "conditions", "faster": "speeds above 1×", "slower": "speeds below 1×"}
        clauses = [
            f"r = {number(row['r'], 2)} over {row['n']} "
            f"{nouns.get(row['over'], 'stimuli, within their conditions')} ({ci(row, 2)})"
            for row in own
        ]
        if clauses:
            text = (
                f"{name.title(likeness.person_key)} and {name(likeness.model_key)} correlated at "
                f"{listing(clauses)}."
            )
            if any(row["n"] <= 5 for row in own):
                text += " So few points prove little: any two rising series of four correlate at about 0.9."
            yield Finding("Correlation", text)


def _predictions(outcome: Outcome) -> Iterator[Finding]:
    rows = [row for row in outcome.tables["calibration"].to_dict("records") if known(row["ci_low"])]
    if rows:
        best = min(rows, key=lambda row: row["cv_error"])
        rows = [row for row in rows if row["cv_error"] == best["cv_error"]]
        predictions = (
            f"{level(row['predicted'], outcome.primary)} in {row['condition']} (95 % prediction interval "
            f"{number(row['ci_low'])} to "
            f"{number(row['ci_high'])}{'; extrapolated' if row['extrapolated'] else ''})"
            for row in rows
        )
        yield Finding(
            "Prediction",
            f"For conditions that no listener heard, {best['model']} predicts {listing(predictions, FEW)}. "
            "On conditions that listeners did hear, held-out predictions missed by "
            f"{number(best['cv_error'])} points on average.",
        )
