"""A recogniser that learns from one sentence after another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

import torch
from torch import nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from inference.adaptation.learners import Heard, Learner
from inference.adaptation.plan import RECIPES, Settings
from inference.adaptation.plasticity import Plastic, every_weight, low_rank
from inference.adaptation.replays import varied

Lesson = tuple[Heard, list[int]]


class Listener:
    def __init__(self, learner: Learner, settings: Settings, mode: str, plastic: Plastic) -> None:
        self.learner, self.plastic, self.recipe = learner, plastic, RECIPES[settings.recipe]
        self.epochs, self.varies = settings.epochs_in(mode), self.recipe.varies and mode == "supervised"
        self.optimiser = torch.optim.Adam(plastic.trained, settings.learning_rate_in(mode), fused=True)

    def learn(self, lessons: Sequence[Lesson], seed: str, tick: Callable[[], None]) -> bool:
        """One update on the last of a phase's lessons. False if a gradient that is not finite ended it."""
        draws = Random(seed)
        with seeded(seed), self._training():
            for epoch in range(self.epochs):
                heard, labels = draws.choice(lessons) if epoch and self.recipe.rehearses else lessons[-1]
                if self.varies:
                    heard = varied(self.learner, heard, labels, draws)
                if not self._step((heard, labels)):
                    return False
                tick()
        self.plastic.consolidate(self.recipe.averaging)
        return True

    def state(self) -> dict[str, Any]:
        weights = [tensor.detach() for tensor in self.plastic.trained + self.plastic.averages]
        return {"weights": weights, "optimiser": self.optimiser.state_dict()}

    def load(self, state: dict[str, Any]) -> None:
        self.plastic.load(state["weights"])
        self.optimiser.load_state_dict(state["optimiser"])

    def _step(self, lesson: Lesson) -> bool:
        loss = self.learner.loss(*lesson)
        # Layer drop can skip every layer of a shallow model.
        if not loss.requires_grad:
            return True
        loss.backward()
        norm = nn.utils.clip_grad_norm_(self.plastic.trained, self.recipe.max_gradient_norm, foreach=True)
        finite = bool(loss.isfinite() and norm.isfinite())
        if finite:
            self.optimiser.step()
        self.optimiser.zero_grad()
        return finite

    @contextmanager
    def _training(self) -> Iterator[None]:
        """Dropout and layer drop are on: without their noise, a model's own transcript ruins it."""
        encoder = self.learner.encoder.train()
        for module in encoder.modules():
            # A Conformer's running statistics are not part of what is learnt, saved or restored.
            if isinstance(module, nn.BatchNorm1d):
                module.eval()
        on_cpu = self.learner.model.device.type == "cpu"
        # CUDA's fused attention has no repeatable gradient.
        kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.MATH] if on_cpu else [SDPBackend.MATH]
        try:
            with torch.enable_grad(), sdpa_kernel(kernels):
                yield
        finally:
            encoder.eval()


@contextmanager
def new_listener(learner: Learner, settings: Settings, mode: str, seed: int) -> Iterator[Listener]:
    """The model has its first weights again when the block ends."""
    layers, rank = learner.encoder.layers, RECIPES[settings.recipe].rank
    with seeded(f"{seed} weights"), low_rank(layers, rank) if rank else every_weight(layers) as plastic:
        yield Listener(learner, settings, mode, plastic)


@contextmanager
def seeded(seed: str) -> Iterator[None]:
    with torch.random.fork_rng():
        torch.manual_seed(Random(seed).getrandbits(63))
        yield
