"""Many regressions at once, in coordinates where units and offsets do no harm.

The solvers see only a `Batch`: B responses of n rows, with one design for all or one each. Its predictors
are centred and uncorrelated and its responses have a spread of about 1, so tolerances can be plain numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robustlab.errors import InputError
from robustlab.regression.losses import Array

EPSILON = float(np.finfo(float).eps)


class Design:
    """Xᵀ with its row of ones, of shape (1, p, n) when shared or (B, p, n), and the products with it."""

    def __init__(self, transposed: Array) -> None:
        self.transposed = transposed
        self.shared = len(transposed) == 1
        _, self.p, self.n = transposed.shape

    def __getitem__(self, which: Array | slice) -> "Design":
        return self if self.shared else Design(self.transposed[which])

    def times(self, w: Array) -> Array:
        """Xw, of shape (B, n)."""
        return w @ self.transposed[0] if self.shared else (w[:, None] @ self.transposed)[:, 0]

    def dot(self, v: Array) -> Array:
        """Xᵀv, of shape (B, p)."""
        return v @ self.transposed[0].T if self.shared else (self.transposed @ v[..., None])[..., 0]

    def rows(self, index: Array) -> Array:
        """The rows of X named by `index` (B, m), as (B, p, m)."""
        return self.transposed[np.arange(len(self.transposed))[:, None], :, index].mT

    def gram(self, weights: Array) -> Array:
        """Xᵀ diag(weights) X, nudged to be invertible. That may shorten a step, but moves no optimum."""
        half = self.transposed * np.sqrt(weights)[:, None]
        gram = half @ half.mT
        diagonal = np.einsum("bii->bi", gram)
        diagonal += 1e-14 * diagonal + 1e-100
        return gram


def solve(matrices: Array, vectors: Array) -> Array:
    return np.linalg.solve(matrices, vectors[..., None])[..., 0]


@dataclass(frozen=True)
class Batch:
    X: Design
    y: Array

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: Array | slice) -> "Batch":
        return Batch(self.X[which], self.y[which])

    def residuals(self, w: Array) -> Array:
        return self.y - self.X.times(w)

    def least_squares(self, weights: Array | None = None) -> Array:
        if weights is None:
            return solve(self.X.gram(np.ones((1, self.X.n))), self.X.dot(self.y))
        return solve(self.X.gram(weights), self.X.dot(weights * self.y))


Step = Callable[..., tuple[Array, ...]]


def iterate(step: Step, batch: Batch, *state: Array, limit: int) -> tuple[Array, Array]:
    """Repeat `done, *state = step(batch, *state)`, dropping each regression once it is done.

    Returns the first part of the final state, and which regressions finished within the limit.
    """
    result, finished = state[0].copy(), np.zeros(len(batch), dtype=bool)
    active = np.arange(len(batch))
    for _ in range(limit):
        done, *parts = step(batch, *state)
        result[active], finished[active] = parts[0], done
        if done.all():
            break
        if done.any():
            active, batch, parts = active[~done], batch[~done], [part[~done] for part in parts]
        state = tuple(parts)
    return result, finished


def median(values: Array) -> Array:
    """The median of each row. NumPy's own takes several times as long."""
    n = values.shape[-1]
    parted = np.partition(values, n // 2)
    return parted[..., : (n + 1) // 2].max(axis=-1) / 2 + parted[..., n // 2] / 2


@dataclass(frozen=True)
class Problem:
    """Data as a `Batch`, with the way back to the user's units. One problem serves any number of losses."""

    batch: Batch
    x_centre: Array
    x_basis: Array
    y_centre: Array
    y_unit: Array

    @property
    def redundant(self) -> tuple[int, ...]:
        """The columns that are constant or follow from earlier ones. Their coefficients are 0."""
        return tuple(np.flatnonzero(~self.x_basis.any(axis=1)).tolist())

    def with_responses(self, y: Array) -> "Problem":
        """The same design under other responses, (n,) or (B, n), without factorising it again."""
        return _with_responses(self.batch.X, self.x_centre, self.x_basis, np.atleast_2d(_numbers(y, "y")))

    def original(self, w: Array) -> tuple[Array, Array]:
        """The intercepts (B,) and coefficients (B, d) in the user's units."""
        w = w * self.y_unit[:, None]
        coef = w[:, 1:] @ self.x_basis.T
        return self.y_centre + w[:, 0] - coef @ self.x_centre, coef


def prepare(X: ArrayLike, y: ArrayLike) -> Problem:
    """X is (n,), (n, d) or (B, n, d); y is (n,) or (B, n)."""
    X, y = _numbers(X, "X"), _numbers(y, "y")
    X = X[:, None] if X.ndim == 1 else X
    if X.ndim not in (2, 3) or y.ndim not in (1, 2) or X.shape[-2] != y.shape[-1]:
        raise InputError(
            f"X needs one row for each value of y, but their shapes are {X.shape} and {y.shape}."
        )
    X, y = X if X.ndim == 3 else X[None], np.atleast_2d(y)
    (designs, n, d), count = X.shape, max(len(X), len(y))
    if {designs, len(y)} - {1, count} or not count:
        raise InputError(f"There are {designs} designs X for {len(y)} responses y.")
    if n <= d:
        raise InputError(f"Too few rows: {d + 1} coefficients need at least {d + 1} rows, and there are {n}.")

    columns = np.ascontiguousarray(X.mT)
    x_centre = median(columns[0])
    columns = columns - x_centre[:, None]
    x_basis = _whitening(np.hstack(list(columns)), x_centre)
    design = np.ones((designs, 1 + x_basis.shape[1], n))
    np.matmul(x_basis.T, columns, out=design[:, 1:])
    return _with_responses(Design(design), x_centre, x_basis, y)


def _with_responses(X: Design, x_centre: Array, x_basis: Array, y: Array) -> Problem:
    count = max(len(X.transposed), len(y))
    y_centre = median(y)
    y = y - y_centre[:, None]
    y_unit = median(np.abs(y))
    if not y_unit.all():
        y_unit = np.where(y_unit > 0, y_unit, np.abs(y).mean(axis=1))
        y_unit[y_unit == 0] = 1
    y /= y_unit[:, None]
    if max(y.max(), -y.min()) > 1e60:
        raise InputError("y has a value over 10⁶⁰ times its usual spread. If that marks a gap, leave it out.")
    return Problem(Batch(X, np.broadcast_to(y, (count, X.n))), x_centre, x_basis, y_centre, y_unit)


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers.") from error
    if not np.isfinite(array).all():
        raise InputError(f"{name} has missing or infinite values. Leave those rows out.")
    return array


def _whitening(columns: Array, offsets: Array) -> Array:
    """A (d, rank) matrix that makes the columns uncorrelated with variance 1, and ignores redundant ones."""
    d, n = columns.shape
    reach = np.abs(columns).max(axis=1)
    kept = np.flatnonzero(reach > 4 * EPSILON * np.abs(offsets))
    while kept.size:
        scaled = columns[kept] / reach[kept, None]
        triangle = np.linalg.qr((scaled - scaled.mean(axis=1, keepdims=True)).T, mode="r") / np.sqrt(n)
        rounding = 1e-12 + EPSILON * np.maximum.accumulate(np.abs(offsets[kept]) / reach[kept])
        new = np.abs(np.diag(triangle)) > rounding
        if new.all():
            basis = np.zeros((d, len(kept)))
            basis[kept] = np.linalg.inv(triangle) / reach[kept, None]
            return basis
        kept = kept[new]
    return np.zeros((d, 0))
