"""Items and listeners one by one, with their errors aligned and the most common confusions."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from analysis.outcomes.outcome import Outcome
from analysis.report.parts import Answer, Answers, Fold, Heading, Part, Table, Text
from analysis.report.wording import Namer, count, level, number
from analysis.summaries import errors
from inference.scoring import align

MOST_ROWS = 500
MOST_ITEMS_OPENED, MOST_LISTENERS_OPENED = 60, 20
ANSWERS_PER_ITEM, ANSWERS_PER_LISTENER = 5, 15
CONFUSIONS = 12


def individual_parts(outcome: Outcome, name: Namer) -> Iterator[Part]:
    if outcome.people.empty:
        return
    yield Heading("Items and listeners")
    if outcome.has_text and len(confusions := outcome.tables["confusions"]):
        rows = [
            {
                "Who": row["model"] or f"{name.person.capitalize()}s",
                "Word": row["said"],
                "Taken for": row["taken_for"],
            }
            | {"Times": number(row["count"], 0), "Times heard": number(row["heard"], 0)}
            for _, own in confusions.groupby("model")
            for row in own.head(CONFUSIONS // (2 if own["model"].iloc[0] else 1)).to_dict("records")
        ]
        yield Table.of("The most common confusions.", rows, "confusions")
    for kind, code, opened in (
        ("item", "item_code", MOST_ITEMS_OPENED),
        ("listener", "unit", MOST_LISTENERS_OPENED),
    ):
        table = outcome.tables[f"{kind}s"]
        yield Fold(f"{count(len(table), kind)}, lowest first", [_table(outcome, kind, table)])
        if outcome.has_text:
            wrong = errors.mistakes(outcome)
            folds: list[Part] = [
                Fold(f"{row[kind]}: {level(row['mean'], outcome.primary)}", [Answers(answers)])
                for key, row in table.head(opened).iterrows()
                if (answers := _answers(outcome, name, kind, wrong[wrong[code] == key]))
            ]
            key_text = Text(
                "Struck words were said but missed; marked words were typed in their place or added.",
                minor=True,
            )
            if folds:
                yield Fold(f"Aligned errors of the {count(len(folds), f'lowest {kind}')}", [key_text, *folds])


def _table(outcome: Outcome, kind: str, table: pd.DataFrame) -> Table:
    digits = outcome.primary.digits
    rows = [
        {kind.capitalize(): row[kind], "Group": row.get("group", ""), "Text": row.get("reference", "")}
        | {"Trials": number(row["n"], 0), outcome.primary.axis: number(row["mean"], digits)}
        | {
            "Relative": number(row["relative"], digits, signed=True),
            "Gave up (%)": number(row.get("gave_up_pct")),
        }
        for row in table.head(MOST_ROWS).to_dict("records")
    ]
    note = "Relative is the mean difference from the other scores in the same condition."
    if len(table) > MOST_ROWS:
        note += f" These are the lowest {MOST_ROWS}; {kind}s.csv has all."
    return Table.of(f"Scores by {kind}.", rows, note=note)


def _answers(outcome: Outcome, name: Namer, kind: str, wrong: pd.DataFrame) -> list[Answer]:
    if kind == "listener":
        worst = wrong.nlargest(ANSWERS_PER_LISTENER, "wer")
        picked = list(
            zip(worst["item"] + ", " + worst["condition"], worst["reference"], worst["response"], strict=True)
        )
    else:
        people, models = wrong[wrong["kind"] == "human"], wrong[wrong["kind"] == "model"].head(3)
        common = Counter(zip(people["reference"], people["response"], strict=True)).most_common(
            ANSWERS_PER_ITEM
        )
        picked = [(count(times, name.person), *answer) for answer, times in common]
        picked += zip(
            models["model"] + ", " + models["condition"], models["reference"], models["response"], strict=True
        )
    language, rules = outcome.description.language, outcome.description.rules
    return [
        Answer(label, typed, align(reference, typed, language, rules)) for label, reference, typed in picked
    ]
