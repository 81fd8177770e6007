"""calibration.csv: people's scores as predicted from a model's."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome


def calibration(outcome: "Outcome") -> pd.DataFrame:
    """A row for each condition that the model heard. Where people did too, the prediction is held out."""
    rows, heard = [], {cell.key.condition for cell in outcome.cells if cell.key.kind == "human"}
    for likeness in outcome.likenesses if outcome.primary.limits == (0, 100) else []:
        if (fit := likeness.calibration()) is None:
            continue
        known, people = likeness.means(likeness.shared)
        others = (people.sum() - people) / (len(people) - 1)
        errors = {"cv_error": fit.held_out - people, "uncalibrated_error": known - people}
        summary = {name: np.abs(error).mean() for name, error in errors.items()}
        summary |= {
            "no_model_error": np.abs(others - people).mean(),
            "intercept": fit.intercept,
            "slope": fit.slope,
        }
        for name, cell in likeness.model.items():
            if name in heard and name not in likeness.people:
                continue
            score = cell.scores.values.mean()
            predicted, low, high = (float(part[0]) for part in fit.predict(np.array([score])))
            observed = math.nan
            if name in likeness.people:
                index = likeness.shared.index(name)
                observed, predicted, low, high = people[index], fit.held_out[index], math.nan, math.nan
            row = {"condition": name, "model_mean": score, "human_mean": observed, "predicted": predicted}
            row |= {"ci_low": low, "ci_high": high, "extrapolated": not known.min() <= score <= known.max()}
            rows.append(row | summary | likeness.identity | {"measure": outcome.primary.name})
    return pd.DataFrame(rows)
