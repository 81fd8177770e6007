"""The whole analysis of a response table. This is the way in from a notebook."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import pandas as pd

from analysis.inputs.description import Description
from analysis.outcomes.measures import SCORES
from analysis.outcomes.outcome import Outcome
from analysis.outcomes.trials import language_of, score_trials
from analysis.summaries import means, people
from analysis.summaries.balance import balance
from analysis.summaries.sensitivity import sensitivity
from analysis.tasks import TRANSCRIPTION
from inference.response_table import COLUMNS, ResponseTable

_CONTRACT_SCORES = ("wer", "cer", "accuracy", "words_correct")


class Results:
    def __init__(self, table: ResponseTable, description: Description | None = None) -> None:
        description = description or Description()
        self.table = table
        self.description = replace(description, language=language_of(table, description.language))
        self.trials = score_trials(table, self.description)
        self.analysed = self.trials[self.trials["set_aside"] == ""]
        self.fates = people.fates(self.trials)
        pools = set(self.trials.loc[self.fates.index, "pool"])
        self.pool = next(iter(pools & {"simulated", "preview"}), "real")
        counts = Counter(zip(*(self.analysed[name] for name in ("task", "scale", "kind")), strict=True))
        # What people did leads, so a recogniser's transcripts never head a rating study.
        found = sorted(
            {key[:2] for key in counts},
            key=lambda key: (not counts[*key, "human"], key[0] != TRANSCRIPTION, key),
        )
        # A margin has the units of one measure, so it belongs to the first outcome alone.
        self.outcomes = [
            Outcome(
                task,
                scale,
                _of(self.analysed, task, scale),
                self.description,
                None if i else description.plan.margin,
            )
            for i, (task, scale) in enumerate(found)
        ]

    @cached_property
    def sensitivity(self) -> dict[Outcome, pd.DataFrame]:
        return {one: sensitivity(one, _of(self.trials, one.task, one.scale)) for one in self.outcomes}

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table that applies, by the name of its file."""
        rows, aside = self._rows(), self.trials["set_aside"] != ""
        tables = {
            "trials": rows[~aside],
            "set-aside": rows[aside].assign(reason=self.trials["set_aside"][aside]),
            "conditions": pd.DataFrame(columns=[*means.CONDITION_COLUMNS, "model", "adaptation", "measure"]),
        }
        parts: dict[str, list[pd.DataFrame]] = {}
        for outcome in self.outcomes:
            for name, table in (outcome.tables | {"sensitivity": self.sensitivity[outcome]}).items():
                if len(table):
                    parts.setdefault(name, []).append(table.assign(task=outcome.task, scale=outcome.scale))
        tables |= {name: pd.concat(found, ignore_index=True) for name, found in parts.items()}
        whole = {
            "participation": people.participation(self.fates, self.description),
            "balance": balance(self.analysed),
            "stimuli": pd.DataFrame(self.description.stimuli),
        }
        return tables | {name: table for name, table in whole.items() if len(table)}

    def _rows(self) -> pd.DataFrame:
        """The table's own columns in its order, with the defaults filled in, and then the scores."""
        trials = self.trials
        columns = {
            name: trials[name] if name in COLUMNS else pd.Series(cells, dtype=object)
            for name, cells in self.table.columns.items()
            if name != "set_aside"
        }
        columns |= {name: trials[name] for name in ("kind", "feedback", "task")}
        columns |= {
            name: trials[name] for name in ("model", "adaptation", "scale") if (trials[name] != "").any()
        }
        scores = list(SCORES if trials["score"].notna().any() else _CONTRACT_SCORES)
        if "keywords_correct_pct" in scores and all(
            measure.name != "keywords_correct_pct" for one in self.outcomes for measure in one.measures
        ):
            scores.remove("keywords_correct_pct")
        return pd.DataFrame(columns | {name: trials[name] for name in scores})


def _of(trials: pd.DataFrame, task: str, scale: str) -> pd.DataFrame:
    return trials[(trials["task"] == task) & (trials["scale"] == scale)]
