"""Defences that look strong under PGD, and the attacks that test them."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from robustlab import attacks, models
from robustlab.attacks import Model, adaptive, curves
from robustlab.attacks.trial import Trial
from robustlab.stage import abandonable

SURROGATE = "mnist-surrogate"


def rounded(network: nn.Sequential) -> Model:
    """Round each pixel to one of eight grey levels."""
    return lambda x: network((7 * x).round() / 7)


def noisy(network: nn.Sequential) -> Model:
    """Multiply each output of the first convolution and its ReLU by a fresh random number."""
    generator, first, rest = torch.Generator().manual_seed(0), network[:2], network[2:]

    def model(x: Tensor) -> Tensor:
        hidden = first(x)
        return rest(hidden * (1 + 1.5 * torch.randn(hidden.shape, generator=generator)))

    return model


def saturated(network: nn.Sequential) -> Model:
    """Multiply the logits by 100, so that the softmax gives exactly 0 and 1. No answer changes."""
    return lambda x: 100 * network(x)


def textbook_pgd(model: Model, x: Tensor, y: Tensor, eps: Tensor, norm: str) -> Tensor:
    """PGD as most libraries run it: 20 steps on the cross-entropy."""

    def objective(images: Tensor) -> Tensor:
        return cross_entropy(model(images), y, reduction="none")

    return attacks.last(attacks.ascend(objective, x, eps, norm=norm, steps=20))


def _textbook(trial: Trial) -> adaptive.Steps:
    yield trial.submit(textbook_pgd(trial.model, trial.x, trial.y, trial.eps, trial.norm))


@dataclass(frozen=True)
class Defence:
    name: str
    network: str
    wrap: Callable[[nn.Sequential], Model] | None
    norm: str
    answer: str
    """The attack that is made for it."""
    start: float
    """The ε at which its view opens."""

    def model(self) -> Model:
        network = models.shared(self.network)
        return self.wrap(network) if self.wrap else network


DEFENCES = {
    "rounding": Defence("Rounding the pixels", "mnist", rounded, "linf", "through", 0.2),
    "noise": Defence("Random noise", "mnist", noisy, "linf", "averaged", 0.1),
    "softmax": Defence("A saturated softmax", "mnist", saturated, "linf", "transfer", 0.2),
    "robust": Defence("Our robust network, under ℓ2", "mnist-robust", None, "l2", "averaged", 2),
    "none": Defence("No defence", "mnist", None, "linf", "transfer", 0.1),
}
NAMES = {
    "through": "Straight-through gradients",
    "averaged": "Averaging over noise",
    "transfer": "Transfer attack",
    "queries": "Query-only attack",
}
UNAIDED = {key: name for key, name in NAMES.items() if key != "transfer"}
"""The attacks that need no second network."""
PHRASES = {key: ("a " if "attack" in name else "") + name.lower() for key, name in NAMES.items()}


def attack(key: str) -> Callable[[Trial], adaptive.Steps]:
    if key == "transfer":
        return partial(adaptive.transfer, surrogate=models.shared(SURROGATE))
    others = {
        "through": adaptive.straight_through,
        "averaged": adaptive.averaged,
        "queries": adaptive.queries,
    }
    return _textbook if key == "pgd" else others[key]


def breaking_points(
    model: Model, x: Tensor, y: Tensor, radii: Sequence[float], norm: str, keys: Iterable[str], seed: int = 0
) -> dict[str, Tensor]:
    """PGD and each of these attacks, alone. The worst case adds the rest of `evaluate`'s attacks."""

    def run(chosen: dict[str, Callable[[Trial], adaptive.Steps]]) -> Tensor:
        return deque(
            abandonable(curves.descending(model, x, y, radii, norm=norm, seed=seed, attacks=chosen)), 1
        )[0]

    points = {key: run({key: attack(key)}) for key in ("pgd", *keys)}
    rest = run({"PGD": adaptive.plain, "targeted": adaptive.targeted, "restarts": adaptive.restarts})
    return points | {"worst": torch.stack([rest, *points.values()]).amin(0)}
