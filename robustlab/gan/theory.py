"""What the flip does on paper: the conditions on f, the expected feedback and the exact objective."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robustlab.errors import InputError, check_number
from robustlab.gan.transforms import LOGITS, Floats, TransformLike, resolve


@dataclass(frozen=True)
class Conditions:
    """The theorem's three conditions on f."""

    increasing: bool
    differentiable: bool
    symmetric: bool
    asymmetry: float  # the largest |f(a) + f(1 − a)| that was seen

    @property
    def robust(self) -> bool:
        return self.increasing and self.differentiable and self.symmetric


def conditions(transform: TransformLike) -> Conditions:
    """Check f numerically, at 4,001 scores from 0.001 to 0.999."""
    values = resolve(transform)(np.linspace(0.001, 0.999, 4001))
    noise = 1e-9 * np.ptp(values)
    # Refine the grid eightfold: a smooth f's second differences shrink 64 times, and a kink's 4 to 16 times.
    fine, coarse = (np.abs(np.diff(values[40:-40:stride], 2)).max() for stride in (1, 8))
    asymmetry = float(np.abs(values + values[::-1]).max())
    return Conditions(
        increasing=bool((np.diff(values) > 0).all()),
        differentiable=bool(fine <= coarse / 24 + noise),
        symmetric=bool(asymmetry <= noise),
        asymmetry=asymmetry,
    )


def expected_feedback(transform: TransformLike, flip: float, scores: ArrayLike) -> Floats:
    """The mean push on the logit of a fake whose honest score is D. A positive push is towards the real data.

    It is D (1 − D) [(1 − p) f′(1 − D) − p f′(D)], which is D − p for f = log.
    """
    check_number("The flip probability", flip, 0, 0.5)
    f, D = resolve(transform), np.asarray(scores, float)
    if not ((D > 0) & (D < 1)).all():
        raise InputError("Scores must lie strictly between 0 and 1.")
    logit = np.log(D / (1 - D)) * (-1 if f.minimax else 1)
    honest, flipped = np.interp(logit, LOGITS, f.slopes), np.interp(-logit, LOGITS, f.slopes)
    return (1 - flip) * honest - flip * flipped


def objective(transform: TransformLike, flip: float, P: ArrayLike, Q: ArrayLike) -> Floats:
    """J = V(Q, A(D*)): what the generator minimises when the discriminator D* is the best honest one.

    P and Q hold the probabilities of the same outcomes along their last axis. With f = log,
    J = −log 4 + 2 JSD(P, Q) − p [KL(P‖Q) + KL(Q‖P)]. With a symmetric f, J = (1 − 2p) f(1) Σ |P − Q|.
    """
    check_number("The flip probability", flip, 0, 0.5)
    f = resolve(transform)
    if f.critic or not f.minimax:
        raise InputError(
            f"The {f.label} GAN does not play this game. Choose a transform of scores in (0, 1)."
        )
    P, Q = np.asarray(P, float), np.asarray(Q, float)
    if P.shape[-1:] != Q.shape[-1:] or not all((x > 0).all() and np.allclose(x.sum(-1), 1) for x in (P, Q)):
        raise InputError("P and Q must give positive probabilities that sum to 1, for the same outcomes.")
    P, Q = np.broadcast_arrays(P, Q)
    if f.f is math.log:
        real, fake = np.log(P / (P + Q)), np.log(Q / (P + Q))  # f(D*) and f(1 − D*)
    else:
        best = np.vectorize(lambda a, b: np.argmax(a * f.values + b * f.values[::-1]))(P, Q)
        real, fake = f.values[best], f.values[::-1][best]
    honest, flipped = (P * real + Q * fake).sum(-1), (P * fake + Q * real).sum(-1)
    return (1 - flip) * honest + flip * flipped
