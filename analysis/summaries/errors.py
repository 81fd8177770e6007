"""What went wrong in typed answers: error rates, confusions, and what guessing alone would earn."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.outcomes.cells import Key
from analysis.outcomes.measures import SCORES
from analysis.stats.crossed import crossed_mean
from inference.scoring import align, corpus_error_rates, score

if TYPE_CHECKING:
    from analysis.outcomes.outcome import Outcome

SHUFFLED_PER_CELL = 200


def error_rates(outcome: "Outcome") -> pd.DataFrame:
    """Pooled over words, in percent. The interval is for the capped WER, a ratio, by linearising it."""
    every = outcome.trials["score"].to_numpy()
    rows = []
    for cell in outcome.cells:
        scores = every[cell.rows]
        rates = corpus_error_rates(scores)
        words, errors = np.array([(one.words, min(one.word_errors, one.words)) for one in scores]).T
        linear = 100 * (rates.wer + (errors - rates.wer * words) / words.mean())
        estimate = crossed_mean(cell.scores._replace(values=linear), cell.key.kind == "model")
        row = {name: 100 * getattr(rates, name) for name in ("wer", "cer", "wer_uncapped", "cer_uncapped")}
        row["wer_low"], row["wer_high"] = np.clip(estimate.interval, 0, 100)
        rows.append(cell.key._asdict() | {"n": len(scores), "words": rates.words} | row)
    return pd.DataFrame(rows)


def chance_floors(outcome: "Outcome") -> dict[Key, dict[str, float]]:
    """Each cell's answers, scored against the references of other sentences."""
    trials, description = outcome.trials, outcome.description
    references = sorted(set(trials["reference"]))
    place = {reference: index for index, reference in enumerate(references)}
    answers = list(zip(trials["reference"], trials["response"].mask(trials["gave_up"], ""), strict=True))
    floors: dict[Key, dict[str, float]] = {cell.key: {} for cell in outcome.cells}
    for cell in outcome.cells if len(references) > 1 else []:
        rng = np.random.default_rng(description.plan.seed)
        own = sorted(answers[row] for row in cell.rows)
        drawn = np.resize(rng.permutation(len(own)), SHUFFLED_PER_CELL)
        shifts = rng.integers(1, len(references), SHUFFLED_PER_CELL)
        scores = [
            score(
                references[(place[own[index][0]] + shift) % len(references)],
                own[index][1],
                description.language,
                description.rules,
            )
            for index, shift in zip(drawn, shifts, strict=True)
        ]
        for name in (measure.name for measure in outcome.measures):
            floors[cell.key][name] = float(np.mean([getattr(one, SCORES[name]) for one in scores]))
    return floors


def mistakes(outcome: "Outcome") -> pd.DataFrame:
    """The wrong answers of people and of unadapted models, without those that gave up."""
    trials = outcome.trials
    return trials[(trials["wer"] > 0) & ~trials["gave_up"] & trials["adaptation"].isin(["", "none"])]


def confusions(outcome: "Outcome") -> pd.DataFrame:
    """How often each word was taken for another, by people and by each unadapted model."""
    language, rules = outcome.description.language, outcome.description.rules
    unadapted = outcome.trials[outcome.trials["adaptation"].isin(["", "none"])]
    rows = []
    for (kind, model), wrong in mistakes(outcome).groupby(["kind", "model"]):
        trials = unadapted[unadapted["model"] == model]
        heard: Counter[str] = Counter()
        for reference, times in Counter(trials["reference"]).items():
            for word in align(reference, "", language, rules):
                heard[word.reference] += times
        counts: Counter[tuple[str, str]] = Counter()
        for answer, times in Counter(zip(wrong["reference"], wrong["response"], strict=True)).items():
            for word in align(*answer, language, rules):
                if word.kind == "substitute":
                    counts[word.reference, word.response] += times
        rows += [
            {"kind": kind, "model": model, "said": said, "taken_for": typed, "count": n, "heard": heard[said]}
            for (said, typed), n in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
        ]
    return pd.DataFrame(rows)
