"""What to run: recipes, their settings and the sequence of sentences."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from inference.errors import UserError

MODES = {"self": "Self-supervised", "supervised": "Supervised"}
LAST_POSITIONS = 5
MAX_RUNS = 100
MAX_EPOCHS = 10_000


@dataclass(frozen=True)
class Recipe:
    summary: str
    epochs: dict[str, int]
    learning_rate: dict[str, float]
    """Both by mode."""
    max_gradient_norm: float
    rank: int = 0
    """Of the change to each matrix. With 0, every weight of the encoder layers is trained."""
    averaging: float = 0
    """The share of the former weights that the listener keeps after each sentence."""
    rehearses: bool = False
    """Whether epochs after the first go to earlier sentences of the same phase."""
    reconsiders: bool = False
    """Whether its own target comes from replays, or is just its transcript."""
    varies: bool = False
    """Whether, with feedback, each step hears the sentence at another pace and with gaps."""


RECIPES = {
    "replay": Recipe(
        "Low-rank changes to the encoder layers, averaged over sentences, with rehearsal of earlier "
        "sentences. Without feedback, the target is the most confident of several replays of the sentence "
        "from memory: as heard, smoothed, faster and slower. With feedback, each step hears the sentence "
        "at a slightly different pace and with short gaps.",
        # A model that learns fast from its own transcripts learns their errors too.
        epochs={"self": 3, "supervised": 8},
        learning_rate={"self": 3e-4, "supervised": 5e-4},
        max_gradient_norm=1,
        rank=16,
        averaging=0.7,
        rehearses=True,
        reconsiders=True,
        varies=True,
    ),
    "paper": Recipe(
        "Every weight of the encoder layers is trained on the latest sentence. Without feedback, the target "
        "is the model's own transcript (Sun et al. 2024).",
        epochs=dict.fromkeys(MODES, 5),
        learning_rate=dict.fromkeys(MODES, 2e-5),
        max_gradient_norm=5,
    ),
}
DEFAULT_RECIPE = "replay"


@dataclass(frozen=True)
class Settings:
    """What is left at None is the recipe's own, which may depend on the mode."""

    recipe: str = DEFAULT_RECIPE
    epochs: int | None = None
    learning_rate: float | None = None

    def __post_init__(self) -> None:
        if self.epochs is not None and not 1 <= self.epochs <= MAX_EPOCHS:
            raise UserError(f"epochs must be from 1 to {MAX_EPOCHS}, not {self.epochs}")
        if self.learning_rate is not None and not 0 < self.learning_rate <= 1:
            raise UserError(f"the learning rate must be above 0 and at most 1, not {self.learning_rate:g}")

    def epochs_in(self, mode: str) -> int:
        return self.epochs or RECIPES[self.recipe].epochs[mode]

    def learning_rate_in(self, mode: str) -> float:
        return self.learning_rate or RECIPES[self.recipe].learning_rate[mode]

    def in_mode(self, mode: str) -> "Settings":
        return Settings(self.recipe, self.epochs_in(mode), self.learning_rate_in(mode))

    def __str__(self) -> str:
        epochs = f", {self.epochs} epoch{'s' * (self.epochs != 1)}" if self.epochs else ""
        return self.recipe + epochs + (f" at {self.learning_rate:g}" if self.learning_rate else "")


PAPER_GRID = tuple(
    Settings("paper", epochs, rate) for epochs in (1, 5, 25, 125, 625) for rate in (2e-3, 2e-4, 2e-5)
)


@dataclass(frozen=True)
class Plan:
    """One run for each condition, mode and seed."""

    conditions: tuple[str, ...]
    modes: tuple[str, ...] = tuple(MODES)
    seeds: tuple[int, ...] = (0,)
    candidates: tuple[Settings, ...] = (Settings(),)
    selection: str = "default"
    """The sentences that choose among several candidates; `default` where there is only one."""
    clear: int = 10
    degraded: int = 20
    tested_positions: tuple[int, ...] = ()
    """Empty for all of them. Testing changes nothing, so leaving some out only saves time."""

    def __post_init__(self) -> None:
        if (len(self.candidates) > 1) == (self.selection == "default"):
            raise ValueError("several candidates need a selection, and one needs none")
        if not 1 <= len(self.seeds) <= MAX_RUNS:
            raise UserError(f"the number of runs must be from 1 to {MAX_RUNS}")
        if self.clear < 0 or self.degraded < 1:
            raise UserError("a run needs at least 1 degraded sentence, and 0 or more clear ones")

    @property
    def positions(self) -> tuple[int, ...]:
        return self.tested_positions or tuple(range(1, self.degraded + 1))

    @property
    def selecting_positions(self) -> tuple[int, ...]:
        return tuple(range(1, self.degraded + 1))[-LAST_POSITIONS:]

    def with_grid(self, selection: str) -> "Plan":
        return replace(self, candidates=PAPER_GRID, selection=selection)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Plan":
        fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in data.items()}
        fields["candidates"] = tuple(Settings(**one) for one in data["candidates"])
        return cls(**fields)
