"""The conditions, in words and as pictures of one recording."""

from collections.abc import Iterator
from functools import partial

from analysis.figures.speech import spectrogram_figure, speed_curve_figure, varies_speed
from analysis.report.parts import Part, Picture, Table
from analysis.report.wording import number
from analysis.results import Results

MOST_SPECTROGRAMS = 18


def stimulus_parts(results: Results) -> Iterator[Part]:
    description = results.description
    rows = [
        {
            "Condition": name,
            "Steps": facts.steps if facts.steps != name else "",
            "Processing": facts.text,
            "Speed": number(facts.speed, 2),
        }
        for name, facts in description.conditions.items()
    ]
    if any(facts.steps or facts.text for facts in description.conditions.values()):
        yield Table.of("The conditions.", rows, "stimuli")
    examples = dict(list(description.examples.items())[:MOST_SPECTROGRAMS])
    speech = "synthetic speech" if description.synthetic_speech else "speech"
    if examples:
        caption = (
            f"Spectrograms of the {speech} in each condition, on one time scale and over a range of 60 dB."
        )
        yield Picture("spectrograms", caption, partial(spectrogram_figure, examples))
    if adaptive := {name: audio for name, audio in examples.items() if varies_speed(audio)}:
        caption = (
            f"The speed that AIx Speed chose at each moment of one recording of {speech}. A dotted line is "
            "its overall speed."
        )
        yield Picture("aix-speed", caption, partial(speed_curve_figure, adaptive))
