"""The report's contents, in order."""

from collections import Counter
from dataclasses import dataclass, replace

from analysis.report.adaptation import adaptation_parts
from analysis.report.balance import balance_parts
from analysis.report.comparisons import comparison_parts
from analysis.report.findings import findings
from analysis.report.individuals import individual_parts
from analysis.report.likeness import likeness_parts
from analysis.report.methods import method_parts
from analysis.report.parts import Finding, Fold, Part, Picture, Section, Table, walk
from analysis.report.people import people_parts
from analysis.report.provenance import provenance_parts
from analysis.report.scores import score_parts
from analysis.report.sensitivity import sensitivity_findings, sensitivity_parts
from analysis.report.stimuli import stimulus_parts
from analysis.report.warnings import warnings_of
from analysis.report.wording import Namer, count, listing
from analysis.results import Results


@dataclass(frozen=True)
class Document:
    title: str
    summary: str
    stamp: str  # on everything that travels alone: that the listeners are simulated, or the speech synthetic
    warnings: list[str]
    findings: dict[str, list[Finding]]  # by outcome
    sections: list[Section]

    @property
    def parts(self) -> list[Part]:
        return [part for section in self.sections for part in walk(section.parts)]


def compose(results: Results) -> Document:
    name = Namer((cell.key for outcome in results.outcomes for cell in outcome.cells), results.pool)
    sections = [
        Section("Who took part", [*people_parts(results, name), *sensitivity_parts(results, name)]),
        Section("Design balance", list(balance_parts(results))),
    ]
    said = {}
    for outcome in results.outcomes:
        makers = score_parts, adaptation_parts, comparison_parts, likeness_parts
        parts = [part for make in makers for part in make(outcome, name)]
        parts += [*outcome.analysis.parts(outcome), *individual_parts(outcome, name)]
        sections.append(
            Section(f"Results: {outcome.title}" if len(results.outcomes) > 1 else "Results", parts)
        )
        said[outcome.title] = [*findings(outcome, name), *sensitivity_findings(results, outcome, name)]
    sections += [
        Section("Stimuli", list(stimulus_parts(results))),
        Section("Methods", list(method_parts(results, name))),
        Section("Provenance", list(provenance_parts(results))),
    ]
    taken: Counter[tuple[type, str]] = Counter()
    sections = [
        Section(section.title, _named_apart(section.parts, taken)) for section in sections if section.parts
    ]
    labels = [f"{name.person}s"] if results.pool != "real" else []
    labels += ["synthetic speech"] if results.description.synthetic_speech else []
    title = results.description.title or results.table.name
    return Document(
        title,
        _summary(results, name),
        ", ".join(labels).capitalize(),
        list(warnings_of(results)),
        said,
        sections,
    )


def _named_apart(parts: list[Part], taken: Counter[tuple[type, str]]) -> list[Part]:
    """A second figure or table of one name is numbered, so that it gets a file of its own."""
    renamed: list[Part] = []
    for part in parts:
        if isinstance(part, Fold):
            part = replace(part, parts=_named_apart(part.parts, taken))
        elif isinstance(part, Picture | Table) and part.name:
            taken[type(part), part.name] += 1
            if (times := taken[type(part), part.name]) > 1:
                part = replace(part, name=f"{part.name}-{times}")
        renamed.append(part)
    return renamed


def _summary(results: Results, name: Namer) -> str:
    trials = results.analysed
    if results.trials.empty:
        return "There are no answers to analyse yet."
    if trials.empty:
        return f"There are no answers to analyse: all {len(results.trials):,} were set aside."
    sources = (
        f"{count(len(own), 'answer')} by {count(own[column].nunique(), noun)}"
        for kind, column, noun in (("human", "unit", name.person), ("model", "model", "model"))
        if len(own := trials[trials["kind"] == kind])
    )
    items, conditions = (
        count(trials["item_code"].nunique(), "item"),
        count(trials["condition"].nunique(), "condition"),
    )
    return f"{listing(sources)}, to {items} in {conditions}."
