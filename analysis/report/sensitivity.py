"""Whether the findings change when listeners who were set aside are put back."""

from collections.abc import Iterator

import pandas as pd

from analysis.outcomes.outcome import Outcome
from analysis.report.parts import Finding, Fold, Part, Table, Text
from analysis.report.wording import Namer, count, listing, number
from analysis.results import Results

MOST_ROWS = 60
_PUT_BACK = {"excluded": "excluded", "everyone": "set-aside"}


def sensitivity_parts(results: Results, name: Namer) -> Iterator[Part]:
    for outcome, checks in results.sensitivity.items():
        if len(checks):
            yield from (Text(finding.text) for finding in sensitivity_findings(results, outcome, name))
            yield Fold("Results with those listeners put back", [_sensitivity_table(outcome, checks)])


def sensitivity_findings(results: Results, outcome: Outcome, name: Namer) -> Iterator[Finding]:
    checks, sentences = results.sensitivity[outcome], []
    for scenario, own in checks.groupby("put_back", sort=False) if len(checks) else []:
        judged, changed = own[own["verdict"] != ""], own[own["changed"]]
        means = own[own["finding"] == "mean"]
        text = (
            "Putting back "
            f"{count(own['listeners_put_back'].iloc[0], f'{_PUT_BACK[str(scenario)]} {name.person}')}"
        )
        shift = number(
            (means["estimate_put_back"] - means["estimate"]).abs().max(), outcome.primary.digits + 1
        )
        effects = (
            [f"moves a condition's mean by at most {shift} {outcome.primary.unit}"] if len(means) else []
        )
        if len(judged):
            which = listing((f"{row['finding']}: {row['label']}" for row in changed.to_dict("records")), 3)
            effects.append(
                f"changes {len(changed)} of {count(len(judged), 'verdict')} ({which})"
                if which
                else "changes no verdict"
            )
        sentences.append(f"{text} {listing(effects) or 'adds conditions that no analysed listener heard'}.")
    if sentences:
        yield Finding("Exclusions", " ".join(sentences))


def _sensitivity_table(outcome: Outcome, checks: pd.DataFrame) -> Table:
    checks = checks.sort_values("changed", ascending=False, kind="stable").head(MOST_ROWS)
    rows = [
        {
            "Put back": row["put_back"],
            "Result": row["finding"],
            "Of": row["label"],
            "Feedback": row["feedback"],
            "Model": row["model"],
        }
        | {"As analysed": number(row["estimate"], outcome.primary.digits), "Verdict": row["verdict"]}
        | {
            "With them": number(row["estimate_put_back"], outcome.primary.digits),
            "Verdict with them": row["verdict_put_back"],
        }
        for row in checks.to_dict("records")
    ]
    return Table.of(
        "Changed verdicts come first; sensitivity.csv has every row.",
        rows,
        strong=range(checks["changed"].sum()),
    )
