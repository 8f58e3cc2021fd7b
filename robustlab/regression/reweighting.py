"""Minimising a robust loss by reweighted least squares.

Thresholds `c` have shape (B, 1). With `scaled` they multiply the residuals' scale, renewed at each step.
"""

import numpy as np

from robustlab.regression.batch import Batch, iterate, median, solve
from robustlab.regression.losses import LOSSES, Array, Loss

QUARTILE = 0.6745
"""The median of |r| when r is standard normal."""
LEAST_SCALE = 1e-12
"""Where most points are fitted exactly, the scale stops here and not at 0."""


def scale(r: Array) -> Array:
    """median|r| / 0.6745: the standard deviation under Gaussian noise, whatever a minority of r does."""
    return np.maximum(median(np.abs(r)) / QUARTILE, LEAST_SCALE)[..., None]


def reweight(batch: Batch, w: Array, loss: Loss, c: Array, scaled: bool) -> tuple[Array, Array, Array]:
    """One round on Σ η·r²/2 + ψ(η): the best weights η for this w, then the best w for those weights."""
    r = batch.residuals(w)
    c = c * scale(r) if scaled else c
    eta = loss.weight(r, c)
    return w + solve(batch.X.gram(eta), batch.X.dot(eta * r)), eta, c


def half_scale(r: Array, p: int) -> Array:
    """The scale at which Tukey's loss averages half its ceiling, allowing for p fitted coefficients."""
    s, freedom = scale(r), max(r.shape[1] - p, 1)
    for _ in range(10):
        average = 6 * LOSSES["tukey"].unit_rho(r / (1.548 * s)).sum(axis=1, keepdims=True) / freedom
        s = np.maximum(s * np.sqrt(2 * average), LEAST_SCALE)
    return s


def _settled(w: Array, new: Array, c: Array) -> Array:
    size = np.abs(new).max(axis=1)
    return np.abs(new - w).max(axis=1) <= 1e-7 * np.minimum(c[:, 0], 1 + size) + 1e-14 * (1 + size)


def _held_back(batch: Batch, w: Array, move: Array, loss: Loss, c: Array) -> Array:
    """The longest of the strides 1, ½, ¼, … at whose end the total loss is still falling."""
    r, change, stride = batch.residuals(w), batch.X.times(move), np.ones_like(c)
    for _ in range(30):
        too_far = np.vecdot(loss.influence(r - stride * change, c), change) < 0
        if not too_far.any():
            break
        stride[too_far] /= 2
    return stride


def reweight_to_the_end(
    batch: Batch, w: Array, loss: Loss, c: Array, scaled: bool, limit: int = 3000
) -> tuple[Array, Array]:
    """The fit at which reweighting comes to rest, and whether it did."""

    def step(batch: Batch, w: Array, c: Array, last: Array, stride: Array) -> tuple[Array, ...]:
        new, _, threshold = reweight(batch, w, loss, c, scaled)
        # Moves that keep their direction are lengthened, and moves that swing to and fro are shortened.
        # Below twice its own length, a move still lowers the loss.
        move = new - w
        kept = np.vecdot(move, last) / (np.vecdot(last, last) + 1e-300)
        stride = np.minimum(stride / np.maximum(1 - kept[:, None], 0.5), 1.9)
        if loss.may_overshoot:
            stride = _held_back(batch, w, move, loss, threshold)
        return _settled(w, new, threshold), w + stride * move, c, move, stride

    return iterate(step, batch, w, c, np.zeros_like(w), np.ones_like(c), limit=limit)
