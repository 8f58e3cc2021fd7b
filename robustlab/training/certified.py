"""Certified training: minimise an upper bound on the worst loss, where adversarial training uses an attack."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.fusion import fuse_conv_bn_eval, fuse_linear_bn_eval
from torch.optim.lr_scheduler import LambdaLR

from robustlab.certify.intervals import Box, around, through_all, worst_differences
from robustlab.models import digits
from robustlab.training.digits import TRAINING, shifted

THRESHOLDS, STEEPNESS = (0.33, 0.465, 0.6), 20
FIXED = 4
"""So many layers at the start are fixed, and not trained."""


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
    """In the first half, each batch is moved by up to this many pixels. Together, a quarter of each is."""
    batches_together: int = 5000
    rate_together: float = 3e-3
    """As a share of each layer's typical weight. It falls to 0."""
    seed: int = 0
    """That of the first member. Each further member has the next one."""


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
    """One member's trained layers, with a batch norm before each ReLU, and weights that keep a box's size."""
    model, generator = nn.Sequential(), torch.Generator().manual_seed(seed)
    for layer in digits.initialised(digits.certifiable(1)[FIXED:], seed):
        if isinstance(layer, nn.ReLU):
            norm = nn.BatchNorm2d if isinstance(model[-1], nn.Conv2d) else nn.BatchNorm1d
            model.append(norm(len(model[-1].get_parameter("weight")), momentum=0.02))
        elif isinstance(layer, nn.Conv2d | nn.Linear):
            nn.init.normal_(layer.weight, 0, math.sqrt(2 * math.pi) / layer.weight[0].numel(), generator)
        model.append(layer)
    return model.to(memory_format=torch.channels_last)


def bound_on_loss(members: Sequence[nn.Sequential], box: Box, y: Tensor) -> Tensor:
    """No input in the box has a larger cross-entropy than this, for the mean of the members' logits."""
    return cross_entropy(torch.stack([worst_differences(list(each), box, y) for each in members]).mean(0), y)


def _batch(recipe: CertifiedRecipe, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    return digits.data("train", torch.randint(TRAINING, (recipe.batch_size,), generator=generator).numpy())


def updates(model: nn.Sequential, recipe: CertifiedRecipe) -> Iterator[float]:
    """Train the model in place, yielding the loss after each batch.

    Compiling and, where the processor has it, bfloat16 together halve the time. No proof uses them.
    """
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    generator, bound = torch.Generator().manual_seed(recipe.seed), torch.compile(bound_on_loss)
    optimiser, fixed = torch.optim.Adam(model.parameters(), fused=True), thresholds()
    for batch in range(recipe.batches):
        x, y = _batch(recipe, generator)
        eps = recipe.eps * min(1, batch / (recipe.ramp * recipe.batches))
        box = around(shifted(x, recipe.shift if batch < recipe.batches / 2 else 0, generator), eps)
        box = through_all(fixed, box)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            loss = bound([model], box, y)
        optimiser.param_groups[0]["lr"] = recipe.learning_rate * min(1, 2 - 2 * batch / recipe.batches)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 10)
        optimiser.step()
        yield loss.item()


def finished(model: nn.Sequential) -> nn.Sequential:
    """The whole member, frozen. Each batch norm, by now an affine map, has joined the layer before it."""
    layers = thresholds()
    for layer in deepcopy(model).eval():
        if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
            fuse: Any = fuse_conv_bn_eval if isinstance(layer, nn.BatchNorm2d) else fuse_linear_bn_eval
            layers[-1] = fuse(layers[-1], layer)
        else:
            layers.append(layer)
    return layers.to(memory_format=torch.contiguous_format).requires_grad_(False)


def updates_together(members: Sequence[nn.Sequential], recipe: CertifiedRecipe) -> Iterator[float]:
    """Train finished members in place, on the mean of their bounds, so that each makes up for the others."""
    generator, bound = torch.Generator().manual_seed(recipe.seed), torch.compile(bound_on_loss)
    parts = [member[FIXED:].to(memory_format=torch.channels_last).requires_grad_() for member in members]
    groups = [
        {"params": [weights], "lr": recipe.rate_together * float(weights.detach().square().mean().sqrt())}
        for part in parts
        for weights in part.parameters()
    ]
    optimiser, fixed = torch.optim.Adam(groups, fused=True), thresholds()
    schedule = LambdaLR(optimiser, lambda batch: min((batch + 1) / 50, 1 - batch / recipe.batches_together))
    for _ in range(recipe.batches_together):
        x, y = _batch(recipe, generator)
        moved, kept = x.tensor_split([len(x) // 4])
        x = torch.cat([shifted(moved, recipe.shift, generator), kept])
        loss = bound(parts, through_all(fixed, around(x, recipe.eps)), y)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        yield loss.item()


@torch.no_grad()
def averaged(members: Sequence[nn.Sequential]) -> nn.Sequential:
    """One network that gives the mean of the members' logits, and whose bounds are the mean of their bounds.

    Members fail on different digits, so the mean proves more than they do on average.
    """
    whole = digits.certifiable(len(members)).to_empty(device="cpu").requires_grad_(False)
    whole[:FIXED].load_state_dict(thresholds().state_dict())
    for joined, *parts in zip(*(each[FIXED:-1].parameters() for each in (whole, *members)), strict=True):
        joined.copy_(torch.cat(parts).reshape(joined.shape))
    heads = [member[-1].state_dict() for member in members]
    weight = torch.cat([head["weight"] for head in heads], 1) / len(members)
    whole[-1].load_state_dict(
        {"weight": weight, "bias": torch.stack([head["bias"] for head in heads]).mean(0)}
    )
    return whole
