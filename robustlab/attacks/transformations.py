"""Attacks that survive a change of view: expectation over transformation (Athalye et al.)."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import affine_grid, grid_sample

from robustlab.attacks.loop import Iterate, ascend
from robustlab.attacks.objectives import loss
from robustlab.attacks.outputs import logits_of


def transform(x: Tensor, degrees: Tensor, zoom: Tensor) -> Tensor:
    """Turn square images anticlockwise and magnify them, one angle and factor each. Gradients pass through."""
    cos, sin = degrees.deg2rad().cos() / zoom, degrees.deg2rad().sin() / zoom
    inverse = torch.stack([cos, -sin, 0 * cos, sin, cos, 0 * cos], 1).view(-1, 2, 3).to(x)
    x = x.expand(len(inverse), *x.shape[1:])
    return grid_sample(x, affine_grid(inverse, list(x.shape), align_corners=False), align_corners=False)


@dataclass(frozen=True)
class Views:
    """The distribution T: angles within ±degrees, and zooms within 1 ± zoom, uniformly."""

    degrees: float = 30
    zoom: float = 0
    samples: int = 8
    """How many are drawn for each step."""


def over_views(
    model: nn.Module,
    x: Tensor,
    y: int,
    eps: float,
    views: Views,
    *,
    target: int | None,
    steps: int,
    seed: int = 0,
) -> Iterator[Iterate]:
    """PGD on the mean of f(t(x)) over t ~ T, with fresh draws at each step. x is one image."""
    generator = torch.Generator().manual_seed(seed)

    def expected(image: Tensor) -> Tensor:
        # One draw from each of `samples` equal slices of the range, which steadies the gradient.
        turn, scale = (
            2 * (torch.randperm(views.samples, generator=generator) + draw) / views.samples - 1
            for draw in torch.rand(2, views.samples, generator=generator)
        )
        seen = transform(image, views.degrees * turn, 1 + views.zoom * scale)
        return loss(logits_of(model, seen), y, target).mean(0, keepdim=True)

    return ascend(expected, x, eps, steps=steps)
