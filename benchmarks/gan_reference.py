"""A loop round the steps in robustlab.gan.reference: the benchmark's peer, and the tests' oracle."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from robustlab.gan import TRANSFORMS, Player, Recipe, reference
from robustlab.gan.data import ring
from robustlab.gan.network import Stack


def _two_slopes(middle: float, ends: float) -> Callable[[Tensor], Tensor]:
    def f(a: Tensor) -> Tensor:
        u = a - 0.5
        bend = ((u.abs() - 0.15).relu() ** 2 - (u.abs() - 0.35).relu() ** 2) / 0.4
        return middle * u + (ends - middle) * bend * u.sign()

    return f


IN_TORCH: dict[str, Callable[[Tensor], Tensor]] = {
    "log": torch.log,
    "linear": lambda a: a - 0.5,
    "tanh": lambda a: torch.tanh(a - 0.5),
    "erf": lambda a: torch.erf(a - 0.5),
    "piece": _two_slopes(1.5, 0.5),
    "piece2": _two_slopes(0.5, 1.5),
    "wasserstein": torch.logit,
    "nonsaturating": torch.log,
}


def _network(sizes: tuple[int, ...], leak: float, rng: np.random.Generator) -> nn.Sequential:
    start = Stack.draw(sizes, leak, 1, rng)
    modules: list[nn.Module] = []
    for (n, m), weights in zip(pairwise(sizes), start.split(start.weights), strict=True):
        layer = nn.Linear(n, m)
        layer.load_state_dict(
            {"weight": torch.tensor(weights[0, :, :-1]), "bias": torch.tensor(weights[0, :, -1])}
        )
        modules += [layer, nn.LeakyReLU(leak)]
    return nn.Sequential(*modules[:-1])


def train(
    name: str, flip: float, clip: float | None, seed: int, recipe: Recipe
) -> tuple[nn.Module, nn.Module]:
    """The generator and discriminator after training on the ring, from the same random numbers as ours."""
    f, n, points = IN_TORCH[name], recipe.batch, torch.tensor(ring().points)
    penalty, clip = 0 if TRANSFORMS[name].critic else recipe.penalty, Player(name, flip, clip).clip
    rng = np.random.default_rng([seed, 1])
    G, D = _network((recipe.noise, *recipe.hidden, 2), 0, rng), _network((2, *recipe.hidden, 1), 0.2, rng)
    adam_G, adam_D = (torch.optim.Adam(net.parameters(), betas=(0.0, 0.99)) for net in (G, D))
    if clip:
        reference.clip_weights(D, clip)
    for step in range(recipe.steps):
        decay = min(1, 2 * (1 - step / recipe.steps))
        adam_G.param_groups[0]["lr"] = decay * recipe.generator_rate
        adam_D.param_groups[0]["lr"] = decay * recipe.discriminator_rate
        real = points[rng.integers(len(points), size=n)]
        fake = G(torch.from_numpy(rng.standard_normal((recipe.noise, n), np.float32).T))
        reference.discriminator_step(D, adam_D, f, real, fake, penalty)
        if clip:
            reference.clip_weights(D, clip)
        flipped = torch.from_numpy(rng.random(n) < flip)
        reference.generator_step(D, adam_G, f, fake, flipped, TRANSFORMS[name].minimax)
    return G, D
