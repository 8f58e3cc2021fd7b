"""Models as people write them: whatever a classifier returns, an attack needs its logits."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.overrides import TorchFunctionMode

from robustlab.errors import InputError

Model = Callable[[Tensor], Any]
"""An `nn.Module` or a plain function, from a batch of inputs to scores for the classes."""


def logits_of(model: Model, x: Tensor) -> Tensor:
    """The model's logits in evaluation mode, as (N, classes). A single logit z stands for (0, z)."""
    scores = _scores(model, x)
    low, high = map(float, scores.detach().aminmax())
    if (low >= 0 and high <= 1) or (low < -10 and high <= 1e-3):  # Probabilities, or logs of tiny ones.
        scores = _before_softmax(model, x)
    elif not np.isfinite([low, high]).all() and (scores.isnan() | scores.isposinf()).any():
        raise InputError("The model's output holds NaN or infinity. It must give finite logits.")
    return pad(scores, (1, 0)) if scores.shape[1] == 1 else scores


def _scores(model: Model, x: Tensor) -> Tensor:
    if not callable(model):
        raise InputError(f"The model must be an nn.Module or a function, not a {type(model).__name__}.")
    try:
        with _evaluating(model):
            scores = _unwrapped(model(x))
    except RuntimeError as error:
        raise InputError(f"The model cannot take {x.dtype} of shape {tuple(x.shape)}: {error}") from error
    if scores.ndim > 2 or len(torch.atleast_1d(scores)) != len(x) or not scores.is_floating_point():
        raise InputError(
            f"For x of shape {tuple(x.shape)} the model gave {scores.dtype} of shape {tuple(scores.shape)}. "
            "It must give one row of logits per example."
        )
    return scores.reshape(len(x), -1)


def _unwrapped(output: Any) -> Tensor:
    """The tensor named "logits", or a tuple's first, or a dictionary's only one."""
    output = getattr(output, "logits", output)
    if isinstance(output, Mapping) and ("logits" in output or len(output) == 1):
        output = output.get("logits", next(iter(output.values())))
    elif isinstance(output, tuple | list):  # A loss, which has no axes, may come first.
        output = next((part for part in output if getattr(part, "ndim", 0)), None)
    if not isinstance(output, Tensor | np.ndarray):
        raise InputError(
            "The model's output has no logits that can be found. Return them as a tensor, first in a "
            'tuple, or under the name "logits".'
        )
    return torch.as_tensor(output)


class _Squashes(TorchFunctionMode):
    """While it is active, it notes what goes into each softmax or sigmoid, and what comes out."""

    def __init__(self) -> None:
        self.calls: list[tuple[Tensor, Tensor]] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        if args and getattr(func, "__name__", "") in ("softmax", "log_softmax", "sigmoid"):
            self.calls.append((args[0], result.exp() if func.__name__ == "log_softmax" else result))
        return result


def _before_softmax(model: Model, x: Tensor) -> Tensor:
    """Probabilities round to 0 and 1, where they have no gradient. So take what went into the last softmax."""
    with _Squashes() as squashes:
        scores = _scores(model, x)
    p = scores if scores.min() >= 0 else scores.exp()
    for logits, squashed in squashes.calls[-1:]:
        if squashed.numel() == p.numel() and torch.allclose(squashed.reshape(p.shape).to(p), p, atol=1e-4):
            return logits.reshape(p.shape)
    lone = (p > 0).sum(1) < 2  # A lone probability is exactly 1. A logit near 1 beside a 0 is not.
    if (
        p.shape[1] == 1
        or not torch.allclose(p.sum(1), p.new_ones(1), atol=1e-3)
        or (p[lone].sum(1) != 1).any()
    ):
        return scores  # They are logits after all.
    if lone.any():
        raise InputError(
            "The model returns probabilities that have rounded to 0 and 1, so an attack has nothing to "
            "follow. Return the logits: remove the softmax from the end of the model."
        )
    return p.clamp(min=torch.finfo(p.dtype).tiny).log() if p is scores else scores


@contextmanager
def _evaluating(model: Model) -> Iterator[None]:
    """Put each layer back in its own mode afterwards. A model that is evaluating is never written to."""
    training = [layer for layer in model.modules() if layer.training] if isinstance(model, nn.Module) else []
    for layer in training:
        layer.training = False
    try:
        yield
    finally:
        for layer in training:
            layer.training = True
