"""The part of a results section that gives each condition's score."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from analysis.figures.levels import means_figure, ranked, speed_figure
from analysis.outcomes.cells import Key, sort_into
from analysis.outcomes.outcome import Outcome
from analysis.report.parts import Fold, Heading, Part, Picture, Table, Text
from analysis.report.wording import Namer, level, listing, number, sentence, with_interval

MOST_ROWS = 400


def score_parts(outcome: Outcome, name: Namer) -> Iterator[Part]:
    measure = outcome.primary
    yield Heading("Scores by condition")
    if outcome.sweeps_speed:
        shown = f"Word error rate and {measure.label}" if outcome.has_text else sentence(measure.label)
        yield Picture(
            "speed", f"{shown} against speed, with 95 % intervals.", partial(speed_figure, outcome, name)
        )
    caption = (
        f"{sentence(measure.mean_label)} in each condition, with 95 % intervals that allow for listeners "
        "and items."
    )
    yield Picture("conditions", caption, partial(means_figure, outcome, name))
    yield _means_table(outcome, name)
    for corpus, part in outcome.by_corpus.items():
        yield replace(
            _means_table(part, name), caption=f"Means for the corpus {corpus} alone.", name="corpus"
        )
    if outcome.has_text:
        yield Text(" ".join(_floors(outcome, name)))
        yield Fold("Error rates, chance floors and giving up", [_errors_table(outcome, name)], printed=True)
    if len(agreement := outcome.tables["agreement"]):
        names = {"krippendorff_alpha": "Krippendorff's α (interval)", "split_half": "Split-half reliability"}
        rows = [
            {
                "Statistic": names[row["statistic"]],
                "Of": row["over"],
                "n": number(row["n"], 0),
                "Value": number(row["value"], 2),
            }
            for row in agreement.to_dict("records")
        ]
        note = "Single scores can agree poorly while their means are dependable. 1 is perfect agreement."
        yield Table.of(f"Agreement among {name.person}s.", rows, "agreement", note)


def _floors(outcome: Outcome, name: Namer) -> Iterator[str]:
    table = outcome.tables["conditions"].dropna(subset="chance")
    table = table[table["kind"] == table["kind"].min()]
    if len(table):
        own = ((one, table[table["measure"] == one.name]) for one in outcome.measures)
        floors = (
            f"{level(np.average(rows['chance'], weights=rows['n']), one)} {one.label}" for one, rows in own
        )
        yield (
            f"Scored against other sentences, the answers would earn {listing(floors)}: that is the chance "
            "floor."
        )
    if len(outcome.people):
        yield f"The {name.person}s gave up in {number(100 * outcome.people['gave_up'].mean())} % of trials."


def _means_table(outcome: Outcome, name: Namer) -> Table:
    cells = outcome.shown()
    order = {label: place for place, label in enumerate(ranked(outcome, cells))}
    several = len(sort_into(cells, lambda cell: cell.key.who)) > 1
    rows = []
    for index in sorted(range(len(cells)), key=lambda index: order[cells[index].label])[:MOST_ROWS]:
        cell = cells[index]
        row = {"Condition": cell.label, "Who": name.title(cell.key) if several else ""}
        for measure in outcome.measures:
            mean = outcome.mean(outcome.shown(measure)[index], measure)
            row[measure.axis] = with_interval(mean["mean"], mean["ci_low"], mean["ci_high"], measure.digits)
        row |= {
            "Trials": number(len(cell.rows), 0),
            "Listeners": number(cell.listeners, 0),
            "Items": number(cell.items, 0),
        }
        rows.append(row | {"Note": outcome.mean(cell)["note"]})
    note = (
        "For an adapted model, the listeners are its runs. "
        if any(cell.key.adapted for cell in cells)
        else ""
    )
    if len(cells) < len(outcome.cells):
        note += "Groups are pooled in their opening block here; conditions.csv has each. "
    if len(cells) > MOST_ROWS:
        note += f"These are the first {MOST_ROWS} rows; conditions.csv has all."
    return Table.of("Means with 95 % intervals.", rows, "conditions", note.strip())


def _errors_table(outcome: Outcome, name: Namer) -> Table:
    summary = {
        (Key(*(row[field] for field in Key._fields)), row["measure"]): row
        for row in outcome.tables["conditions"].to_dict("records")
    }
    rows = []
    for cell, rates in zip(
        outcome.cells[:MOST_ROWS], outcome.tables["error-rates"].to_dict("records"), strict=False
    ):
        row = {"Condition": cell.label, "Who": name.title(cell.key)}
        row["WER"] = with_interval(rates["wer"], rates["wer_low"], rates["wer_high"])
        row |= {"WER, uncapped": number(rates["wer_uncapped"]), "CER": number(rates["cer"])}
        row["CER, uncapped"] = number(rates["cer_uncapped"])
        for measure in outcome.measures:
            row[f"Chance, {measure.label}"] = number(summary[cell.key, measure.name]["chance"])
        rows.append(row | {"Gave up": number(summary[cell.key, outcome.primary.name]["gave_up_pct"])})
    note = (
        "Error rates are pooled over words or characters, with each answer's errors capped at its "
        "sentence's length. Chance is what the same answers score against other sentences. An empty answer "
        "counts as giving up."
    )
    return Table.of("Error rates, chance floors and giving up, in percent.", rows, "error-rates", note)
