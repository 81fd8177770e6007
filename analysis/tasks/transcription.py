"""Typed or recognised text, scored against a reference; or an accuracy that was scored elsewhere."""

from typing import TYPE_CHECKING

import pandas as pd

from analysis.inputs.description import Description
from analysis.outcomes.measures import ACCURACY, KEYWORDS, WORDS, Measure
from analysis.summaries import errors
from analysis.tasks.base import TaskAnalysis
from inference.errors import UserError
from inference.scoring import describe_rules, writes_spaces

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome


class Transcription(TaskAnalysis):
    title = "Intelligibility"
    adapts = True

    def measures(self, trials: pd.DataFrame, description: Description) -> list[Measure]:
        planned = description.plan.primary_measure
        if trials[WORDS.name].isna().any():
            if planned not in ("", ACCURACY.name):
                raise UserError(
                    f"The primary measure {planned} needs a reference and a response in every row."
                )
            return [ACCURACY]
        measures = [WORDS, ACCURACY] if writes_spaces(description.language) else [ACCURACY]
        if description.rules.scores_keywords:
            measures.append(KEYWORDS)
        first = [measure for measure in (WORDS, KEYWORDS, ACCURACY) if measure.name == planned]
        return list(dict.fromkeys(first + measures))

    def tables(self, outcome: "Outcome") -> dict[str, pd.DataFrame]:
        if not outcome.has_text:
            return {}
        return {"error-rates": errors.error_rates(outcome), "confusions": errors.confusions(outcome)}

    def methods(self, outcome: "Outcome") -> str:
        if not outcome.has_text:
            return "Accuracy was taken from the table as given."
        return describe_rules(outcome.description.language, outcome.description.rules)


TASKS = {"transcription": Transcription()}
