"""The exact optimum of the absolute loss, from its dual: maximise yᵀv subject to Xᵀv = 0 and |v| ≤ 1.

The method follows Portnoy and Koenker (1997): an interior-point solver, which on long tables sees only the
rows near the fit.
"""

import numpy as np

from robustlab.regression.batch import Batch, Design, iterate, median, solve
from robustlab.regression.losses import Array


def least_absolute(batch: Batch) -> tuple[Array, Array]:
    """The optimal w, and whether the duality gap closed. Of several optima it is a central one."""
    w = batch.least_squares()
    for _ in range(10):
        r = batch.residuals(w)
        size = np.abs(r)
        eta = 1 / np.maximum(size, 0.02 * size.mean(axis=1, keepdims=True) + 1e-12)
        w = w + 1.5 * solve(batch.X.gram(eta), batch.X.dot(eta * r))
    return _screened(batch, w, int(2.5 * np.sqrt(batch.X.n * batch.X.p)))


def _screened(batch: Batch, w: Array, keep: int) -> tuple[Array, Array]:
    """Keep the rows nearest to the rough fit w, and sum those above and those below into one row each.

    If no summed row changes side, the small problem's optimum is the whole problem's. If one does, keep more.
    """
    if 2 * keep > batch.X.n:
        return _interior_point(batch, w)
    X, r = batch.X, batch.residuals(w)
    near = np.argpartition(np.abs(r), keep, axis=1)[:, :keep]
    side = np.copysign(1.0, r)
    np.put_along_axis(side, near, 0, axis=1)
    groups = np.maximum(side, 0), np.maximum(-side, 0)
    rows = np.concatenate([X.rows(near), *(X.dot(group)[..., None] for group in groups)], axis=2)
    sums = [np.vecdot(group, batch.y) for group in groups]
    small = Batch(Design(rows), np.column_stack([np.take_along_axis(batch.y, near, axis=1), *sums]))
    best, closed = _interior_point(small, w)
    redo = ~closed | (side * batch.residuals(best) < -1e-11).any(axis=1)
    if redo.any():
        better = np.abs(batch.residuals(best)).sum(axis=1) < np.abs(r).sum(axis=1)
        rough = np.where(better[:, None], best, w)
        best[redo], closed[redo] = _screened(batch[redo], rough[redo], 2 * keep)
    return best, closed


def _interior_point(batch: Batch, w: Array) -> tuple[Array, Array]:
    r = batch.residuals(w)
    margin = median(np.abs(r))[:, None] + 0.1 * np.abs(r).mean(axis=1, keepdims=True) + 1e-9
    above, below = np.maximum(r, 0) + margin, np.maximum(-r, 0) + margin
    return iterate(_mehrotra_step, batch, w, np.ones_like(r), np.ones_like(r), above, below, limit=200)


def _mehrotra_step(
    batch: Batch, w: Array, a: Array, b: Array, above: Array, below: Array
) -> tuple[Array, ...]:
    """A predictor and a corrector towards r = above − below, Xᵀv = 0 and above·a = below·b = 0.

    a = 1 − v and b = 1 + v are the room left to v; `above` and `below` are the two parts of the residual.
    """
    X, v = batch.X, (b - a) / 2
    r = batch.residuals(w)
    weights = 1 / (above / a + below / b)
    gram = X.gram(weights)

    def gap(a: Array, b: Array, above: Array, below: Array) -> Array:
        return (np.vecdot(above, a) + np.vecdot(below, b))[:, None] / (2 * X.n)

    def advance(aim_above: Array | float, aim_below: Array | float) -> tuple[Array, ...]:
        """The Newton direction towards these values of above and below, and the longest step along it."""
        target = r - aim_above + aim_below
        dw = solve(gram, X.dot(weights * target + v))
        dv = weights * (target - X.times(dw))
        da, db = dv / a, dv / b
        d_above, d_below = aim_above + above * (da - 1), aim_below - below * (db + 1)
        shrink = np.maximum(np.maximum(da, -db), -np.minimum(d_above / above, d_below / below))
        length = 0.999 / np.maximum(shrink.max(axis=1, keepdims=True), 0.999)
        return length, dw, dv, d_above, d_below

    now = gap(a, b, above, below)
    length, dw, dv, d_above, d_below = advance(0.0, 0.0)
    hoped = gap(a - length * dv, b + length * dv, above + length * d_above, below + length * d_below)
    aim = now * np.maximum((hoped / now) ** 3, 1e-4)
    length, dw, dv, d_above, d_below = advance(
        (aim + length * d_above * dv) / a, (aim - length * d_below * dv) / b
    )
    state = a - length * dv, b + length * dv, above + length * d_above, below + length * d_below
    done = gap(*state)[:, 0] <= 1e-12 * median(np.abs(r)) + 1e-16
    return done, w + length * dw, *state


def by_simplex(X: Array, y: Array) -> Array:
    """Minimise Σ (above + below) subject to b + Xw + above − below = y. Returns b and w."""
    from scipy import optimize, sparse

    n, p = len(y), X.shape[1] + 1
    rows = sparse.hstack([np.ones((n, 1)), X, sparse.eye(n), -sparse.eye(n)])
    costs, bounds = np.r_[np.zeros(p), np.ones(2 * n)], [(None, None)] * p + [(0, None)] * (2 * n)
    return optimize.linprog(costs, A_eq=rows, b_eq=y, bounds=bounds, method="highs-ds").x[:p]
