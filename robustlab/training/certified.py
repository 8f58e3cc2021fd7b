"""Certified training: minimise an upper bound on the worst loss, where adversarial training uses an attack."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.fusion import fuse_conv_bn_eval, fuse_linear_bn_eval

from robustlab.certify.intervals import Box, around, through, worst_differences
from robustlab.models import digits
from robustlab.training.digits import TRAINING, shifted

THRESHOLDS, STEEPNESS = (0.33, 0.465, 0.6), 20
FIXED = 4
"""So many layers at the start are set by hand."""


@dataclass(frozen=True)
class CertifiedRecipe:
    eps: float = 0.325
    batches: int = 16_000
    batch_size: int = 128
    learning_rate: float = 2e-3
    """It falls to 0 over the second half."""
    ramp: float = 0.15
    """The share of the training over which ε rises from 0."""
    shift: int = 1
    """In the first half, each batch is moved by up to this many pixels."""
    seed: int = 0


def thresholds() -> nn.Sequential:
    """The first layers compare each pixel with each threshold t: relu(1 − relu(20 (x − t))) is 1 below t and 0 above.

    A pixel that is far from t passes on no uncertainty. Left to itself, training finds much the same layers, but
    slowly, and most of their neurons die on the way.
    """
    layers = digits.certifiable()[:FIXED].to_empty(device="cpu").requires_grad_(False)
    count = len(THRESHOLDS)
    rise = {
        "0.weight": torch.full((count, 1, 1, 1), STEEPNESS),
        "0.bias": -STEEPNESS * torch.tensor(THRESHOLDS),
    }
    layers.load_state_dict(
        rise | {"2.weight": -torch.eye(count)[..., None, None], "2.bias": torch.ones(count)}
    )
    return layers


def network(seed: int) -> nn.Sequential:
    """The layers that are trained, with a batch norm before each ReLU, and weights that keep a box's size."""
    model, generator = nn.Sequential(), torch.Generator().manual_seed(seed)
    for layer in digits.initialised(digits.certifiable()[FIXED:], seed):
        if isinstance(layer, nn.ReLU):
            norm = nn.BatchNorm2d if isinstance(model[-1], nn.Conv2d) else nn.BatchNorm1d
            model.append(norm(len(model[-1].get_parameter("weight")), momentum=0.02))
        elif isinstance(layer, nn.Conv2d | nn.Linear):
            nn.init.normal_(layer.weight, 0, math.sqrt(2 * math.pi) / layer.weight[0].numel(), generator)
        model.append(layer)
    return model.to(memory_format=torch.channels_last)


def bound_on_loss(model: nn.Sequential, box: Box, y: Tensor) -> Tensor:
    """No input in the box has a larger cross-entropy than this."""
    return cross_entropy(worst_differences(list(model), box, y), y)


def updates(model: nn.Sequential, recipe: CertifiedRecipe) -> Iterator[float]:
    """Train the model in place, yielding the loss after each batch.

    Compiling and bfloat16 together halve the time. They serve training only: no proof uses them.
    """
    generator, bound = torch.Generator().manual_seed(recipe.seed), torch.compile(bound_on_loss)
    optimiser, fixed = torch.optim.Adam(model.parameters(), fused=True), thresholds()
    for batch in range(recipe.batches):
        rows = torch.randint(TRAINING, (recipe.batch_size,), generator=generator)
        x, y = digits.data("train", rows.numpy())
        eps = recipe.eps * min(1, batch / (recipe.ramp * recipe.batches))
        box = around(shifted(x, recipe.shift if batch < recipe.batches / 2 else 0, generator), eps)
        for layer in fixed:
            box = through(layer, box)
        with torch.autocast("cpu", torch.bfloat16):
            loss = bound(model, box, y)
        optimiser.param_groups[0]["lr"] = recipe.learning_rate * min(1, 2 - 2 * batch / recipe.batches)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 10)
        optimiser.step()
        yield loss.item()


def finished(model: nn.Sequential) -> nn.Sequential:
    """The whole network, frozen. Each batch norm, by now an affine map, has joined the layer before it."""
    layers = thresholds()
    for layer in deepcopy(model).eval():
        if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
            fuse: Any = fuse_conv_bn_eval if isinstance(layer, nn.BatchNorm2d) else fuse_linear_bn_eval
            layers[-1] = fuse(layers[-1], layer)
        else:
            layers.append(layer)
    return layers.to(memory_format=torch.contiguous_format).requires_grad_(False)
