"""From a response table to scored trials, each either analysed or set aside with a reason."""

from operator import attrgetter

import numpy as np
import pandas as pd

from analysis.inputs.description import Description
from analysis.outcomes.measures import SCORES
from analysis.tasks import TRANSCRIPTION, task_analysis
from inference.errors import UserError
from inference.languages import unspaced_language, writes_spaces
from inference.response_table import COLUMNS, MISSING_STATUSES, ResponseTable
from inference.scoring import normalise, score

NO_OUTCOME = "no outcome"
_TRANSCRIPTION_NAMES = (TRANSCRIPTION, "transcribe", "dictation")


def language_of(table: ResponseTable, stated: str) -> str:
    """Text without spaces, scored as English, would be one long word; so that is never done."""
    written = unspaced_language(table.columns.get("reference", []))
    if written and stated and writes_spaces(stated):
        raise UserError(f"{table.name}: the references are not written in {stated}; use --language {written}")
    return stated or written or "en"


def score_trials(table: ResponseTable, description: Description) -> pd.DataFrame:
    """Every column of the schema with its defaults, the scores, and codes for who answered and to what."""
    trials = pd.DataFrame(
        {
            name: pd.Series(table.columns.get(name, [None] * len(table)), dtype=float)
            if column.type in ("number", "ordinal")
            else pd.Series(table.columns.get(name, [""] * len(table)), dtype=object)
            for name, column in COLUMNS.items()
        }
    )
    typed = (trials["reference"].str.strip() != "") & ("response" in table.columns)
    _fill_models(trials)
    _fill_tasks(trials, typed)
    _score(trials, typed & (trials["task"] == TRANSCRIPTION), description)
    # A group is a between-listener cell, so ids that start again in each group are different people.
    identity = ["kind", "model", "adaptation", "recipe", "selection", "run", "_group", "listener"]
    people = trials["kind"] == "human"
    units = trials.assign(_group=trials["group"].where(people, ""), run=trials["run"].mask(people, ""))
    trials["unit"] = units.groupby(identity, sort=False).ngroup()
    # Parallel corpora share their items. Two corpora in one condition may merely share file names.
    mixed = trials[trials["corpus"] != ""].groupby(["condition", "item"])["corpus"].nunique().gt(1).any()
    trials["item_code"] = trials.groupby(["item", "corpus"] if mixed else ["item"], sort=False).ngroup()
    _set_aside(trials)
    return trials


def _fill_models(trials: pd.DataFrame) -> None:
    def default(column: str, rows: "pd.Series[bool] | bool", value: "str | pd.Series[str]") -> None:
        trials[column] = trials[column].mask((trials[column] == "") & rows, value)

    default("kind", True, "human")
    models = trials["kind"] == "model"
    trials.loc[~models, ["model", "adaptation", "recipe", "selection"]] = ""
    if models.any():
        # Only a model that adapts is tested on one sentence at several positions.
        tests = ["model", "listener", "feedback", "condition", "item"]
        adapted = trials.groupby(tests)["position"].transform("nunique") > 1
        default("adaptation", models & adapted & (trials["feedback"] == "yes"), "supervised")
        default("adaptation", models & adapted, "self")
        default("adaptation", models, "none")
        default("model", models & (trials["adaptation"] == "none"), trials["listener"])
        default("model", models, "model")
    default("feedback", trials["adaptation"] == "supervised", "yes")
    default("feedback", True, "no")


def _fill_tasks(trials: pd.DataFrame, typed: "pd.Series[bool]") -> None:
    """Where no task is named, a rating is the outcome unless it comes beside a typed or scored answer."""
    rated = trials["rating"].notna()
    answered = (typed & (trials["response"].str.strip() != "")) | trials["accuracy"].notna()
    run = [trials[name] for name in ("kind", "block", "condition")]
    both = (rated & answered).groupby(run).transform("any")
    only_rated = rated.groupby(run).transform("any") & ~answered.groupby(run).transform("any")
    guessed = np.where(only_rated | (rated & ~both), "rating", TRANSCRIPTION)
    trials["task"] = trials["task"].mask(trials["task"] == "", pd.Series(guessed, dtype=object))
    trials.loc[trials["task"].str.lower().isin(_TRANSCRIPTION_NAMES), "task"] = TRANSCRIPTION
    # Another platform's name for a task with text and no rating keeps its rows apart, as a scale does.
    foreign = (trials["task"] != TRANSCRIPTION) & ~rated.groupby(trials["task"]).transform("any")
    foreign &= answered.groupby(trials["task"]).transform("any")
    trials["scale"] = trials["scale"].mask(foreign & (trials["scale"] == ""), trials["task"])
    trials.loc[foreign, "task"] = TRANSCRIPTION


def _score(trials: pd.DataFrame, typed: "pd.Series[bool]", description: Description) -> None:
    gave_up = trials["status"] == "not_caught"
    missing = trials["status"].isin(MISSING_STATUSES)
    language, rules = description.language, description.rules
    worded = [text for text in set(trials["reference"]) if normalise(text, language, plain=rules.plain)]
    rows = trials[typed & ~missing & trials["reference"].isin(worded)]
    answers = list(zip(rows["reference"], rows["response"].mask(gave_up, ""), strict=True))
    scores = {answer: score(*answer, language, rules) for answer in dict.fromkeys(answers)}
    found = pd.Series([scores[answer] for answer in answers], rows.index, dtype=object)
    trials["score"] = found
    given = trials["accuracy"].mask(gave_up & (trials["task"] == TRANSCRIPTION), 0).mask(missing)
    for column, attribute in SCORES.items():
        trials[column] = pd.Series(map(attrgetter(attribute), found.tolist()), found.index, dtype=float)
    trials["accuracy"] = trials["accuracy"].fillna(given)
    empty = trials["score"].notna() & (trials["response"].str.strip() == "")
    trials["gave_up"] = gave_up | empty | (trials["gave_up"] == 1)


def _set_aside(trials: pd.DataFrame) -> None:
    def mark(rows: "pd.Series[bool]", reason: "str | pd.Series[str]") -> None:
        trials["set_aside"] = trials["set_aside"].mask(rows & (trials["set_aside"] == ""), reason)

    pools = trials["pool"].replace("", "real")[trials["kind"] == "human"]
    pool = next((name for name in ("real", "simulated", "preview") if (pools == name).any()), "real")
    trials.loc[pools.index[pools != pool], "set_aside"] = "other pool"
    mark(trials["status"].isin(MISSING_STATUSES), trials["status"].str.replace("_", " "))
    mark(trials["accuracy"].where(trials["task"] == TRANSCRIPTION, trials["rating"]).isna(), NO_OUTCOME)
    for (task, scale), rows in trials[trials["set_aside"] == ""].groupby(["task", "scale"]):
        reasons = task_analysis(str(task), str(scale)).screen(rows)
        trials.loc[reasons.index, "set_aside"] = reasons
