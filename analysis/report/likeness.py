"""The part of a results section that gives the correlations and the calibration."""

from collections.abc import Iterator
from functools import partial

from analysis.figures.likeness import likeness_figure
from analysis.outcomes.outcome import Outcome
from analysis.report.parts import Heading, Part, Picture, Table
from analysis.report.wording import Namer, known, number, p_value, sentence, with_interval

_OVER = {"faster": "speeds above 1×", "slower": "speeds below 1×", "items": "items, centred within condition"}


def likeness_parts(outcome: Outcome, name: Namer) -> Iterator[Part]:
    correlations, calibration = (
        outcome.tables[table].to_dict("records") for table in ("correlations", "calibration")
    )
    rows, predictions, errors = [], [], []
    for likeness in outcome.likenesses:
        pair = f"{name.title(likeness.person_key)} and {name(likeness.model_key)}"
        identity = (likeness.identity | {"measure": outcome.primary.name}).items()
        rows += [
            {
                "Who": pair,
                "Over": _OVER.get(row["over"], row["over"]),
                "n": number(row["n"], 0),
                "Pearson's r": with_interval(row["r"], row["ci_low"], row["ci_high"], 2),
                "p": p_value(row["p"]),
                "Spearman's ρ": with_interval(row["spearman"], row["spearman_low"], row["spearman_high"], 2),
                "Ceiling": number(row["split_half"], 2),
                "Mean gap": number(row["mean_gap"], outcome.primary.digits, signed=True),
            }
            for row in correlations
            if identity <= row.items()
        ]
        own = [row for row in calibration if identity <= row.items()]
        names = {
            "cv_error": "Calibrated",
            "uncalibrated_error": "Model's score as it is",
            "no_model_error": "Mean of the other conditions",
        }
        errors += [
            {"Who": pair, "Conditions": str(len(likeness.shared))}
            | {text: number(row[key]) for key, text in names.items()}
            for row in own[:1]
        ]
        predictions += [
            {"Who": pair, "Condition": row["condition"], "Model": number(row["model_mean"])}
            | {"Predicted for listeners": with_interval(row["predicted"], row["ci_low"], row["ci_high"])}
            | {"Note": "outside the range that was calibrated" if row["extrapolated"] else ""}
            for row in own
            if not known(row["human_mean"])
        ]
    if not rows:
        return
    yield Heading(sentence(f"{name.person}s and models"))
    drawn = [one for one in outcome.likenesses if not one.model_key.adapted] or outcome.likenesses
    caption = (
        "Listeners against models. Left: condition means"
        + (", with the calibration" if errors else "")
        + ". Right: single items."
    )
    yield Picture("correlation", caption, partial(likeness_figure, outcome, name, drawn[:4]))
    note = (
        "The ceiling is the listeners' split-half reliability, and the gap is listeners minus model. Any "
        "two rising series of four points correlate at about 0.9, so a few conditions prove little; three "
        "points get no interval."
    )
    yield Table.of(
        f"Correlations in {outcome.primary.label}, with 95 % intervals.", rows, "correlations", note
    )
    if errors:
        note = (
            "Each condition is predicted by a line, between logits, that was fitted to the other conditions."
        )
        yield Table.of(
            "Calibration: mean absolute error, in points, of predicting listeners' scores.",
            errors,
            "calibration",
            note,
        )
    if predictions:
        yield Table.of(
            "Conditions that no listener heard, with 95 % prediction intervals.", predictions, "predictions"
        )
