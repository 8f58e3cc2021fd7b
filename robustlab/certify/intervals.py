"""Interval bound propagation: carry a box that holds every possible input through the layers."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from robustlab.attacks import checks
from robustlab.attacks.checks import Amount, Bounds, Labels
from robustlab.certify import layers

SLACK = 1e-6
"""A proof needs this much room. It is far more than the rounding error of double precision."""


class Box(NamedTuple):
    """All points from centre − radius to centre + radius, coordinate by coordinate."""

    centre: Tensor
    radius: Tensor


def between(low: Tensor, high: Tensor) -> Box:
    return Box((high + low) / 2, (high - low) / 2)


def around(x: Tensor, eps: float | Tensor, bounds: Bounds = (0, 1)) -> Box:
    """The ℓ∞ ball of radius ε, cut to the bounds."""
    low, high = x - eps, x + eps
    return between(low, high) if bounds is None else between(low.clamp(*bounds), high.clamp(*bounds))


def through(layer: nn.Module, box: Box) -> Box:
    """The smallest box that holds the layer's output for every input in the box."""
    centre, radius = box
    match layer:
        case nn.Linear():
            return Box(layer(centre), linear(radius, layer.weight.abs()))
        case nn.Conv1d() | nn.Conv2d():
            return Box(layer(centre), layer._conv_forward(radius, layer.weight.abs(), None))
        case nn.BatchNorm1d() | nn.BatchNorm2d():
            return Box(layer(centre), radius * _stretch(layer, centre))
    return between(layer(centre - radius), layer(centre + radius))  # A rising layer, such as a ReLU.


def through_all(network: Iterable[nn.Module], box: Box) -> Box:
    for layer in network:
        box = through(layer, box)
    return box


def worst_differences(network: Sequence[Any], box: Box, y: Tensor) -> Tensor:
    """An upper bound on logit_k − logit_y over the box, for each class k. It is 0 for k = y.

    The last layer, a linear one, is subtracted before it is bounded, which is tighter than bounding each logit.
    """
    *body, head = network
    box = through_all(body, box)
    logits, weights = head(box.centre), head.weight - head.weight[y, None]
    return logits - logits.gather(1, y[:, None]) + (weights.abs() * box.radius[:, None]).sum(2)


@torch.no_grad()
def proven(model: nn.Module, x: Tensor, y: Labels, eps: Amount, *, bounds: Bounds = (0, 1)) -> Tensor:
    """One bool per example: no change within ℓ∞ ε and the bounds can fool the model. False proves nothing."""
    x = checks.batch(x, bounds)
    network, x = layers.of(model, x), x.double()
    y = checks.labels("y", y, x.new_empty(len(x), network[-1].out_features))
    radii = checks.amounts("eps", eps, x, len(x)).expand(len(x), *[-1] * (x.ndim - 1))
    upper = [
        worst_differences(network, around(part, radius, bounds), labels[:, 0])
        for part, radius, labels in zip(x.split(50), radii.split(50), y.split(50), strict=True)
    ]
    return (torch.cat(upper).scatter(1, y, -torch.inf) < -SLACK).all(1)


def _stretch(layer: Any, centre: Tensor) -> Tensor:
    """A batch norm's |γ|/σ. In training, σ is that of the batch's centres."""
    others = (0, *range(2, centre.ndim))
    variance = centre.float().var(others, correction=0) if layer.training else layer.running_var
    stretch = (layer.weight.abs() if layer.affine else 1) * torch.rsqrt(variance + layer.eps)
    return stretch.view(-1, *[1] * (centre.ndim - 2)).to(centre)
