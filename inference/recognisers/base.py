"""What every recogniser offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from inference.errors import UserError
from inference.languages import writes_spaces

if TYPE_CHECKING:
    import numpy as np

    from inference.audio import Audio

WINDOW_SECONDS = 30
_PAUSE_SECONDS = 0.2


class Recogniser(ABC):
    """Greedy decoding in float32. Each clip is computed alone, so no batch can change its text."""

    def __init__(self, name: str, revision: str, model: Any, extractor: Any, tokenizer: Any) -> None:
        self.name = name
        self.revision = revision
        self.model = model
        self.extractor = extractor
        self.tokenizer = tokenizer
        self.rate: int = extractor.sampling_rate

    def check_language(self, language: str) -> None:
        if reason := self._why_unwritable(language):
            raise UserError(
                f"{self.name} cannot write the language '{language}': {reason}. "
                "Choose a model that was trained on it."
            )

    def transcribe(self, audio: Audio, language: str) -> str:
        (text,) = self.transcribe_all([audio], language)
        return text

    def transcribe_all(self, audios: Iterable[Audio], language: str) -> Iterator[str]:
        from inference.recognisers.cores import on_each_core

        def hear(window: np.ndarray | None) -> str | None:
            if window is None:
                return None
            # Models invent words for digital silence.
            return self._transcribe_window(window, language) if window.any() else ""

        self.check_language(language)
        space = " " if writes_spaces(language) else ""
        # None ends a clip.
        windows = (w for one in audios for w in (*split_at_pauses(one.mono(self.rate), self.rate), None))
        texts: list[str] = []
        for text in on_each_core(hear, windows):
            if text is None:
                yield space.join(filter(None, texts))
                texts = []
            else:
                texts.append(text)

    @abstractmethod
    def _why_unwritable(self, language: str) -> str | None: ...

    @abstractmethod
    def _transcribe_window(self, samples: np.ndarray, language: str) -> str: ...


def split_at_pauses(samples: np.ndarray, rate: int) -> Iterator[np.ndarray]:
    """Cut long audio into windows, each at the quietest moment of its second half."""
    import numpy as np

    window, pause = WINDOW_SECONDS * rate, int(_PAUSE_SECONDS * rate)
    while len(samples) > window:
        # Leave at least a second, since a sliver on its own is misheard.
        candidates = samples[window // 2 : min(window, len(samples) - rate)]
        energy = np.cumsum(np.square(candidates, dtype=np.float64))
        cut = window // 2 + int(np.argmin(energy[pause:] - energy[:-pause])) + pause // 2
        yield samples[:cut]
        samples = samples[cut:]
    yield samples
