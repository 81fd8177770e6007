"""What is measured in a trial. A measure's name is its column in trials.csv."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    limits: tuple[float, float] = (-math.inf, math.inf)
    digits: int = 2
    suffix: str = ""  # after a value
    unit: str = "points"  # after a difference

    @property
    def mean_label(self) -> str:
        if self.label.startswith("mean "):
            return self.label
        return f"percentage of {self.label}" if self.label.endswith(" correct") else f"mean {self.label}"

    @property
    def axis(self) -> str:
        return self.label[0].upper() + self.label[1:] + (f" ({self.suffix.strip()})" if self.suffix else "")


WORDS = Measure("words_correct_pct", "words correct", (0, 100), 1, " %")
KEYWORDS = Measure("keywords_correct_pct", "keywords correct", (0, 100), 1, " %")
ACCURACY = Measure("accuracy", "accuracy", (0, 100), 1, " %")
RATING = Measure("rating", "mean rating")

# Columns of trials.csv, and the attributes of a Score that fill them.
SCORES = {
    "wer": "wer",
    "cer": "cer",
    "accuracy": "accuracy",
    "words_correct": "words_correct",
    "words": "words",
    "words_correct_pct": "percent_words_correct",
    "keywords_correct_pct": "percent_keywords_correct",
    "gave_up": "gave_up",
}
