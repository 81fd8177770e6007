"""Versions, seeds, revisions and hashes: what it takes to make the report again."""

import hashlib
import json
import platform
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version

from analysis.report.parts import Part, Table
from analysis.report.wording import listing
from analysis.results import Results

RUN_SETTINGS = ("revision", "seed", "epochs", "learning_rate", "skipped_updates")
PACKAGES = ("listenlab", "numpy", "pandas", "scipy", "statsmodels", "jiwer", "matplotlib")


def _run_settings(results: Results) -> Iterator[tuple[str, str]]:
    """What `listenlab adapt` records beside each transcript."""
    names = [name for name in RUN_SETTINGS if name in results.table.columns]
    rows = results.tables["trials"]
    adapted = results.analysed[results.analysed["adaptation"].isin(["self", "supervised"])]
    for (model, mode), own in adapted.groupby(["model", "adaptation"]) if names else []:
        values = {name: [value for value in rows.loc[own.index, name].unique() if value] for name in names}
        told = (f"{name.replace('_', ' ')} {listing(found, 12)}" for name, found in values.items() if found)
        yield f"Runs of {model} ({mode})", "; ".join(told)


def provenance_parts(results: Results) -> Iterator[Part]:
    description = results.description
    facts = dict(description.provenance)
    facts |= dict(_run_settings(results))
    if description.stimuli:
        digest = hashlib.sha256(json.dumps(description.stimuli, sort_keys=True).encode()).hexdigest()
        facts["Stimuli"] = (
            f"{len(description.stimuli):,}, each with its hash in stimuli.csv; SHA-256 of that list as "
            f"JSON: {digest}"
        )
    facts |= {
        "Rows": f"{len(results.trials):,}, of which {len(results.analysed):,} are analysed",
        "Language": description.language,
        "Seed of the analysis": str(description.plan.seed),
        "Software": ", ".join(
            [f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in PACKAGES)]
        ),
        "Made": datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    }
    yield Table("", [], [[str(key), str(value)] for key, value in facts.items()])
