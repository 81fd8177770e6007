"""The methods paragraphs, written from what was really done."""

from collections.abc import Iterator

from analysis.outcomes.outcome import Outcome
from analysis.report.parts import Heading, Part, Text
from analysis.report.wording import Namer, count, listing
from analysis.results import Results
from analysis.stats.curve import REPLICATES
from inference.adaptation import RECIPES


def method_parts(results: Results, name: Namer) -> Iterator[Part]:
    yield from map(Text, results.description.methods)
    for outcome in results.outcomes:
        if len(results.outcomes) > 1:
            yield Heading(outcome.title)
        primary = f"The primary measure was the {outcome.primary.mean_label}."
        yield Text(" ".join(filter(None, [outcome.analysis.methods(outcome), primary])))
        if adapted := " ".join(_adapted_models(outcome)):
            yield Text(adapted)
        yield Text(" ".join(_statistics(outcome, name)))


def _adapted_models(outcome: Outcome) -> Iterator[str]:
    for who in dict.fromkeys(cell.key.who for cell in outcome.cells if cell.key.adapted):
        runs = sorted({cell.listeners for cell in outcome.cells if cell.key.who == who})
        text = (
            f"The model {who.model} adapted {'with' if who.adaptation == 'supervised' else 'without'} the "
            "true text"
        )
        text += f" by the recipe “{who.recipe}”" if who.recipe else ""
        text += f", in {f'{runs[0]} to ' if len(runs) > 1 else ''}{count(runs[-1], 'run')} per condition."
        if who.selection == "test":
            text += " Its settings were chosen on the test sentences, so its results are optimistic."
        elif who.selection:
            text += f" Selection of its settings: {who.selection}."
        yield text
    for recipe in dict.fromkeys(cell.key.recipe for cell in outcome.cells if cell.key.recipe in RECIPES):
        yield f"The recipe “{recipe}”: {RECIPES[recipe].summary}"


def _statistics(outcome: Outcome, name: Namer) -> Iterator[str]:
    plan, overall = outcome.description.plan, outcome.overall(outcome.primary)
    unpaired = (
        "Welch's t-test"
        if plan.variance_rule == "welch"
        else "Student's t-test, or Welch's where Bartlett's test rejected equal variances"
    )
    yield (
        "Intervals of means allow for the sampling of both listeners and items (Ribeiro et al. 2011), with "
        "t on one degree of freedom fewer than the smaller of their numbers."
    )
    if outcome.main_curves:
        yield (
            "The curve A − B·exp(−i/τ) (Sun et al. 2024, doi:10.1016/j.isci.2024.110055) was fitted by "
            "least squares to the mean at each position i, with τ between 0.05 and 500. Its intervals come "
            f"from {REPLICATES:,} bootstrap samples of listeners, after item effects were estimated jointly "
            "with position and removed"
            + (
                " (for adapted models, samples of runs and sentences)"
                if any(cell.key.adapted for cell in outcome.main_curves)
                else ""
            )
            + (
                ". A fit is reliable if the interval of τ avoids both limits and that of the gain excludes "
                "zero."
            )
        )
    if overall["method"].str.contains("listener means").any():
        yield f"Feedback was compared with none on listeners' means by {unpaired}, with Hedges' g."
    if overall["method"].str.contains("random").any():
        yield (
            "Differences with listeners (or a model's runs) and items both random were estimated by "
            "regression, with an effect for each listener and item that both sides shared and standard "
            "errors clustered both ways (Cameron, Gelbach and Miller 2011); their d is the difference over "
            "the SD of single scores."
        )
    if len(positions := outcome.by_position(outcome.primary)):
        kinds = {
            "feedback": f"feedback was compared with none by {unpaired}",
            "human-vs-model": (
                f"{name.person}s were compared with the matching model's mean by a one-sample t-test"
            ),
            "supervision": (
                f"supervised and self-supervised runs were compared over test sentences by {unpaired}"
            ),
        }
        yield f"At each position, {listing(kinds[kind] for kind in positions['comparison'].unique())}."
    if len(overall):
        yield (
            "Tests are two-sided, and were corrected by Benjamini and Hochberg's method at 0.05; a family "
            "is one comparison's overall tests across conditions"
            + (", or its positions in one condition" if len(positions) else "")
            + "."
        )
        if plan.contrasts:
            yield (
                f"The planned contrasts were {listing((f'{a} against {b}' for a, b in plan.contrasts), 20)}."
            )
        margin = (
            f"by two one-sided tests with a margin of ±{outcome.margin:g} {outcome.primary.unit}"
            if outcome.margin
            else ""
        )
        yield (
            f"Equivalence was tested {margin}."
            if margin
            else "No equivalence margin was set, so equivalence was not tested."
        )
