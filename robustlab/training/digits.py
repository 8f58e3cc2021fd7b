"""Training on MNIST: min over w of the mean of max over ‖Δx‖∞ ≤ ε of the loss. ε = 0 is ordinary training."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from robustlab import attacks
from robustlab.models import digits

TRAINING = 59_000
HELD_OUT = slice(TRAINING, None)
"""Training digits that no update sees. Checkpoints are chosen on these, never on the test set."""


@dataclass(frozen=True)
class Recipe:
    eps: float = 0.0
    batches: int = 6000
    batch_size: int = 100
    learning_rate: float = 5e-3
    attack_steps: int = 7
    attack_step: float = 0.25
    """As a share of ε."""
    ramp: float = 0.3
    """The share of the training over which ε rises from 0."""
    shift: int = 0
    """Each batch is moved by up to this many pixels."""
    seed: int = 0


def updates(model: nn.Module, recipe: Recipe) -> Iterator[float]:
    """Train the model in place, yielding the loss after each batch. Stop whenever you like."""
    generator = torch.Generator().manual_seed(recipe.seed)
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, recipe.learning_rate, recipe.batches)
    for batch in range(recipe.batches):
        rows = torch.randint(TRAINING, (recipe.batch_size,), generator=generator)
        x, y = digits.data("train", rows.numpy())
        x = shifted(x, recipe.shift, generator)
        if eps := recipe.eps * min(1, (batch + 1) / (recipe.ramp * recipe.batches + 1)):
            seed = int(torch.randint(2**62, (), generator=generator))
            steps, step = recipe.attack_steps, recipe.attack_step * eps
            x = attacks.pgd(
                model, x, y, eps, steps=steps, step_size=step, random_start=True, seed=seed
            ).adversarial
        loss = cross_entropy(model(x), y)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        yield loss.item()


def train(recipe: Recipe) -> nn.Sequential:
    """A new digit network, trained to the end of the recipe."""
    model = digits.network(recipe.seed)
    for _ in updates(model, recipe):
        pass
    return model.eval()


def accuracy(
    model: nn.Module, x: Tensor, y: Tensor, attack: attacks.Attack | None = None, eps: float = 0
) -> float:
    """The share of the images that the model gets right, after the attack if there is one."""
    right = 0
    for images, labels in zip(x.split(250), y.split(250), strict=True):
        shown = attack.run(model, images, labels, eps).adversarial if attack else images
        with torch.no_grad():
            right += int((model(shown).argmax(1) == labels).sum())
    return right / len(x)


def shifted(x: Tensor, most: int, generator: torch.Generator) -> Tensor:
    down, right = torch.randint(-most, most + 1, (2,), generator=generator).tolist()
    return pad(x, (right, -right, down, -down))
