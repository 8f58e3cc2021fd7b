"""Which networks a proof can be about. Anything that is not known to be safe is refused."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from robustlab.attacks import logits_of
from robustlab.errors import InputError
from robustlab.models.digits import FirstConv

AFFINE = nn.Linear, nn.Conv1d, nn.Conv2d, FirstConv, nn.BatchNorm1d, nn.BatchNorm2d
RISING = (
    *(nn.ReLU, nn.LeakyReLU, nn.Tanh, nn.Sigmoid, nn.MaxPool2d, nn.AvgPool2d, nn.AdaptiveAvgPool2d),
    *(nn.Flatten, nn.Unflatten, nn.Identity, nn.Dropout, nn.Dropout2d),
)
"""Layers in which no output falls when an input rises."""


def of(model: nn.Module, x: Tensor) -> list[Any]:
    """Copies of the layers, evaluating and in double precision. The last is linear, with two or more logits."""
    layers = list(_leaves(model))
    if layers and type(layers[-1]) in (nn.Softmax, nn.LogSoftmax, nn.Sigmoid):
        layers.pop()  # It changes no decision.
    for layer in layers:
        _check(layer)
    copy = deepcopy(nn.Sequential(*layers)).double().eval().requires_grad_(False)
    expected, scores = logits_of(model, x[:2].clone()).double(), copy(x[:2].double().clone())
    width, classes = scores.shape[-1], expected.shape[1]
    if width != classes or not copy or type(copy[-1]) is not nn.Linear:
        head = nn.Linear(width, classes, bias=False, device="meta")
        head.weight = nn.Parameter(
            torch.eye(classes).to(scores)[:, -width:], False
        )  # One logit z gives (0, z).
        copy.append(head)
    if scores.ndim != 2 or not torch.allclose(
        copy(x[:2].double().clone()).diff(), expected.diff(), 0.05, 0.05
    ):
        raise InputError("The model must end in one row of logits per example, or in their softmax.")
    return list(copy)


def _leaves(model: nn.Module) -> Iterator[nn.Module]:
    if not isinstance(model, nn.Module):
        raise InputError(f"A proof needs an nn.Sequential, not a {type(model).__name__}.")
    if model._forward_hooks or model._forward_pre_hooks or "forward" in vars(model):
        raise InputError(f"{type(model).__name__} has a hook, which could change its output. Remove it.")
    if isinstance(model, nn.Sequential) and type(model).forward is nn.Sequential.forward:
        for layer in model:
            yield from _leaves(layer)
    else:
        yield model


def _check(layer: nn.Module) -> None:
    """A subclass may compute anything, so only the exact types pass."""
    falls = getattr(layer, "negative_slope", 0) < 0 or (getattr(layer, "divisor_override", 0) or 0) < 0
    if type(layer) not in (*AFFINE, *RISING) or falls or not getattr(layer, "track_running_stats", True):
        raise InputError(
            f"There is no bound for the layer {type(layer).__name__}. A proof needs an nn.Sequential of "
            "convolutional, linear, batch norm, pooling, flattening and ReLU layers."
        )
