"""Losses of a residual t with a threshold c, and the two ways of writing them as a minimum.

Moreau:       huber(t) = min over s of ½(s − t)² + c|s|
Variational:  ρ(t) = min over η in [0, 1] of η·t²/2 + ψ(η)
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Array = np.ndarray
Threshold = float | Array


@dataclass(frozen=True)
class Loss:
    """A loss in units of its threshold, u = t/c: its value ρ, its best weight η, and the price ψ of a weight.

    `tuning` is the threshold, in standard deviations, that is 95% efficient under Gaussian noise.
    """

    title: str
    tuning: float
    unit_rho: Callable[[Array], Array]
    unit_weight: Callable[[Array], Array]
    unit_psi: Callable[[Array], Array]
    may_overshoot: bool = False
    """Its parabolas are not known to lie above it, so a round of reweighting could go too far."""

    def rho(self, t: Array, c: Threshold) -> Array:
        return c**2 * self.unit_rho(np.abs(t) / c)

    def weight(self, t: Array, c: Threshold) -> Array:
        """The η that attains the minimum, which is ρ′(t)/t."""
        return self.unit_weight(np.abs(t) / c)

    def influence(self, t: Array, c: Threshold) -> Array:
        """ρ′(t): how hard a residual t pulls on the fit."""
        return t * self.weight(t, c)

    def psi(self, eta: Array, c: Threshold) -> Array:
        with np.errstate(divide="ignore"):
            return c**2 * self.unit_psi(np.asarray(eta, dtype=float))


LOSSES = {
    "huber": Loss(
        "Huber",
        1.345,
        lambda u: np.where(u <= 1, u**2 / 2, u - 1 / 2),
        lambda u: 1 / np.maximum(u, 1),
        lambda eta: (1 / eta - 1) / 2,
    ),
    "truncated": Loss(
        "Truncated",
        2.795,
        lambda u: np.minimum(u**2, 1) / 2,
        lambda u: 1.0 * (u < 1),
        lambda eta: (1 - eta) / 2,
    ),
    "geman-mcclure": Loss(
        "Geman–McClure",
        3.787,
        lambda u: u**2 / (1 + u**2) / 2,
        lambda u: 1 / (1 + u**2) ** 2,
        lambda eta: (1 - np.sqrt(eta)) ** 2 / 2,
    ),
    "welsch": Loss(
        "Welsch",
        2.985,
        lambda u: -np.expm1(-(u**2)) / 2,
        lambda u: np.exp(-(u**2)),
        lambda eta: (1 - eta + np.log(eta**eta)) / 2,
    ),
    "cauchy": Loss(
        "Cauchy",
        2.385,
        lambda u: np.log1p(u**2) / 2,
        lambda u: 1 / (1 + u**2),
        lambda eta: (eta - 1 - np.log(eta)) / 2,
    ),
    "tukey": Loss(
        "Tukey",
        4.685,
        lambda u: (1 - np.maximum(1 - u**2, 0) ** 3) / 6,
        lambda u: np.maximum(1 - u**2, 0) ** 2,
        lambda eta: (1 - 3 * eta + 2 * eta**1.5) / 6,
    ),
}
HUBER = LOSSES["huber"]


def moreau_objective(s: Array, t: Threshold, eta: float) -> Array:
    """½(s − t)² + η|s|: explain a part s of the residual t as an outlier, and pay η|s| for it."""
    return (s - t) ** 2 / 2 + eta * np.abs(s)


def soft_threshold(t: Array, eta: float) -> Array:
    """The s that minimises the Moreau objective."""
    return t - np.clip(t, -eta, eta)


def moreau_by_search(t: Array, eta: float) -> tuple[Array, Array]:
    """The minimiser and the minimum of the Moreau objective by ternary search, which uses no formula."""
    low, high = -np.abs(t) - 1.0, np.abs(t) + 1.0
    for _ in range(100):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        falls = moreau_objective(left, t, eta) > moreau_objective(right, t, eta)
        low, high = np.where(falls, left, low), np.where(falls, high, right)
    return low, moreau_objective(low, t, eta)
