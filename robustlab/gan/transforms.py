"""The transformation f in V = E f(D(x)) + E f(1 − D(G(z))), where D = σ(logit)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlab.errors import InputError
from robustlab.functions import values_of

Function = Callable[[Any], Any]
Floats = NDArray[np.float64]

# f is tabulated at these logits. Beyond them σ is within 4e-11 of 0 or 1, and the slope is taken as constant.
LOGITS = np.linspace(-24, 24, 2**14 + 1)


def sigmoid(logit: ArrayLike) -> Floats:
    """σ(logit) = 1 / (1 + exp(−logit)), without overflow."""
    return np.exp(-np.logaddexp(0, -np.asarray(logit, float)))


@dataclass(frozen=True)
class Transform:
    """A function f of one score in (0, 1), and how the game uses it."""

    label: str
    f: Function
    minimax: bool = True  # False: the generator maximises f(D) and does not minimise f(1 − D)
    critic: bool = False  # True: the score is the logit itself, always clipped and never penalised

    def __call__(self, scores: ArrayLike) -> Floats:
        """f at each score."""
        return values_of(self.f, "f", {"a": scores})

    @cached_property
    def values(self) -> Floats:
        """f(σ(logit)) at LOGITS."""
        return LOGITS if self.critic else self(sigmoid(LOGITS))

    @cached_property
    def slopes(self) -> Floats:
        """d f(σ(logit)) / d logit at LOGITS. Training needs nothing else of f, so any function will do."""
        return np.gradient(self.values, LOGITS[1] - LOGITS[0])


def two_slopes(middle: float, ends: float) -> Function:
    """A symmetric f of straight pieces, joined by parabolas where 0.15 < |a − ½| < 0.35."""

    def f(a: float) -> float:
        u = abs(a - 0.5)
        join = min(max(u - 0.15, 0), 0.2)
        return math.copysign(middle * u + (ends - middle) * (join**2 / 0.4 + max(u - 0.35, 0)), a - 0.5)

    return f


TRANSFORMS = {
    "log": Transform("Standard (log)", math.log),
    "linear": Transform("Linear", lambda a: a - 0.5),
    "tanh": Transform("Tanh", lambda a: math.tanh(a - 0.5)),
    "erf": Transform("Erf", lambda a: math.erf(a - 0.5)),
    "piece": Transform("Piece", two_slopes(middle=1.5, ends=0.5)),
    "piece2": Transform("Piece2", two_slopes(middle=0.5, ends=1.5)),
    "wasserstein": Transform("Wasserstein", lambda a: math.log(a / (1 - a)), critic=True),
    "nonsaturating": Transform("Non-saturating", math.log, minimax=False),
}
SYMMETRIC = ("linear", "tanh", "erf", "piece", "piece2")

TransformLike = str | Function | Transform


def resolve(transform: TransformLike) -> Transform:
    """The transform that a name or a plain function stands for."""
    if isinstance(transform, Transform):
        return transform
    if callable(transform):
        return Transform("Your f", transform)
    if isinstance(transform, str) and transform in TRANSFORMS:
        return TRANSFORMS[transform]
    raise InputError(f"Unknown transform {transform!r}. Pass a function, or one of {', '.join(TRANSFORMS)}.")


def skewed(transform: TransformLike, skew: float) -> Transform:
    """(1 − skew) · f(a) + skew · log 2a: f itself at 0, and the standard GAN, up to a constant, at 1."""
    base = resolve(transform)
    if not 0 <= skew <= 1:
        raise InputError(f"The skew must be between 0 and 1, not {skew}.")
    if skew == 0:
        return base
    return Transform(f"Skewed {base.label}", lambda a: (1 - skew) * base(a) + skew * np.log(2 * a))
