"""Linear regression under a choice of loss: one fit, a sweep of them, or reweighting step by step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlab.errors import InputError
from robustlab.regression.absolute import least_absolute
from robustlab.regression.batch import Batch, Problem, prepare
from robustlab.regression.losses import LOSSES, Array, Loss
from robustlab.regression.reweighting import half_scale, reweight, reweight_to_the_end, scale
from robustlab.regression.tabulated import tabulate
from robustlab.regression.trimmed import least_trimmed, refit_inliers

NAMES = ("squared", "absolute", *LOSSES, "trimmed")
LossLike = str | Loss | Callable[..., Any]
STARTS = ("trimmed", "squared")
MOST_FLOATS = 500_000
"""Each fit of a sweep weights its own copy of X. This bounds the memory that the copies take together."""


@dataclass(frozen=True)
class Fit:
    """y ≈ intercept + X @ coef. Columns in `redundant` add nothing to the others, and have coefficient 0."""

    intercept: float
    coef: Array
    converged: bool = True
    redundant: tuple[int, ...] = ()

    def predict(self, X: ArrayLike) -> Array:
        X = np.asarray(X, dtype=float)
        return self.intercept + (X[:, None] if X.ndim == 1 else X) @ self.coef


@dataclass(frozen=True)
class Round:
    """A fit, with the threshold and the weights that its residuals give to the next round."""

    fit: Fit
    threshold: float
    weights: Array


def fit(
    X: ArrayLike,
    y: ArrayLike,
    loss: LossLike = "huber",
    *,
    threshold: float | None = None,
    start: str = "trimmed",
    seed: int = 0,
) -> Fit:
    """Minimise Σ ρ(y − intercept − X @ coef). X is (n, d) or (n,), without a column of ones.

    `loss` is "squared", "absolute", a key of LOSSES, or "trimmed" (reweighted least trimmed squares).
    It may also be a `Loss`, or any function ρ of a residual in units of the threshold.
    `threshold` is in the units of y. Without it, the threshold is the loss's tuning constant times
    median|r| / 0.6745, renewed at each step. A loss that is not convex descends from `start`: "trimmed",
    which withstands leverage points and draws its subsets from `seed`, or "squared".
    """
    return sweep(_single(X, y), loss, threshold=threshold, start=start, seed=seed)[0]


def sweep(
    problem: Problem,
    loss: LossLike = "huber",
    *,
    threshold: ArrayLike | None = None,
    start: str = "trimmed",
    seed: int = 0,
) -> list[Fit]:
    """`fit` for each data set of `prepare(X, y)`, or for one data set at each of many thresholds."""
    rule = _resolve(loss)
    batch, c = _with_thresholds(problem, rule, threshold, start)
    size = max(1, MOST_FLOATS // (batch.X.n * batch.X.p))
    pieces = (slice(first, first + size) for first in range(0, len(batch), size))
    parts = [_minimise(batch[at], rule, c[at], threshold is None, start, seed) for at in pieces]
    return _fits(problem, *(np.concatenate(part) for part in zip(*parts, strict=True)))


def rounds(
    X: ArrayLike,
    y: ArrayLike,
    loss: LossLike = "huber",
    *,
    threshold: float | None = None,
    start: str = "squared",
    seed: int = 0,
) -> Iterator[Round]:
    """Reweighted least squares from `start`, without end. `fit.converged` says when it has come to rest."""
    if not isinstance(rule := _resolve(loss), Loss):
        raise InputError(f"Reweighting needs one of the losses {', '.join(LOSSES)}, not {loss!r}.")
    problem = _single(X, y)
    batch, c = _with_thresholds(problem, rule, threshold, start)
    w = _start(batch, start, seed)
    while True:
        new, weights, used = reweight(batch, w, rule, c, threshold is None)
        at_rest = np.abs(new - w).max(axis=1) <= 1e-4 * scale(batch.residuals(w))[:, 0] + 1e-12
        yield Round(_fits(problem, w, at_rest)[0], (used * problem.y_unit).item(), weights[0])
        w = new


def _resolve(loss: LossLike) -> str | Loss:
    """A `Loss` for each loss that is minimised by reweighting, and the name of any other."""
    if isinstance(loss, Loss):
        return loss
    if callable(loss):
        return tabulate(loss)
    if not isinstance(loss, str) or loss not in NAMES:
        raise InputError(f"There is no loss {loss!r}. Pass a function, or choose from {', '.join(NAMES)}.")
    return LOSSES.get(loss, loss)


def _single(X: ArrayLike, y: ArrayLike) -> Problem:
    if np.ndim(y) != 1:
        raise InputError(f"y must have one value per row, of shape (n,), not {np.shape(y)}.")
    return prepare(X, y)


def _with_thresholds(
    problem: Problem, loss: str | Loss, threshold: ArrayLike | None, start: str
) -> tuple[Batch, Array]:
    """The batch and a threshold (B, 1) for each of its members."""
    if start not in STARTS:
        raise InputError(f"There is no start {start!r}. Choose from {', '.join(STARTS)}.")
    batch = problem.batch
    if threshold is None:
        return batch, np.full((len(batch), 1), loss.tuning if isinstance(loss, Loss) else 0.0)
    c = np.ravel(threshold)
    if c.dtype.kind not in "fiu" or not c.size or not (np.isfinite(c) & (c > 0)).all():
        raise InputError("The threshold must be a finite number above 0. For 0, use the absolute loss.")
    if len(batch) > 1 and len(c) not in (1, len(batch)):
        raise InputError(f"There are {len(c)} thresholds for {len(batch)} data sets.")
    c = np.clip(c / problem.y_unit, 1e-30, 1e70)[:, None]
    count = max(len(c), len(batch))
    return Batch(batch.X, np.broadcast_to(batch.y, (count, batch.X.n))), np.broadcast_to(c, (count, 1))


def _start(batch: Batch, start: str, seed: int) -> Array:
    return least_trimmed(batch, seed) if start == "trimmed" else batch.least_squares()


def _minimise(
    batch: Batch, loss: str | Loss, c: Array, scaled: bool, start: str, seed: int
) -> tuple[Array, Array]:
    match loss:
        case "squared":
            return batch.least_squares(), np.ones(len(batch), dtype=bool)
        case "absolute":
            return least_absolute(batch)
        case str():  # "trimmed"
            return refit_inliers(batch, least_trimmed(batch, seed)), np.ones(len(batch), dtype=bool)
        case Loss() if loss is LOSSES["huber"]:
            return reweight_to_the_end(batch, batch.least_squares(), loss, c, scaled)
    w = _start(batch, start, seed)
    if scaled and start == "trimmed":
        # A trimmed fit hugs its half of a short table, so its residuals understate the scale. Begin as
        # Yohai's MM-estimator does, with a fairer scale held fixed, or sound points would be lost for good.
        fair = half_scale(batch.residuals(w), batch.X.p)
        w, _ = reweight_to_the_end(batch, w, loss, c * fair, False, limit=10)
    return reweight_to_the_end(batch, w, loss, c, scaled)


def _fits(problem: Problem, w: Array, converged: Array) -> list[Fit]:
    intercepts, coefs = problem.original(w)
    redundant = problem.redundant
    return [
        Fit(*each, redundant) for each in zip(intercepts.tolist(), coefs, converged.tolist(), strict=True)
    ]
