"""The square-root Lasso, min ‖y − Xw‖₂ + λ‖w‖₁, solved exactly and certified by its dual."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlab.errors import InputError
from robustlab.lasso import signs
from robustlab.lasso.inputs import Array, as_budget, as_budgets, as_problem

CERTIFIED = 1e-8
"""A solution with a larger duality gap is computed again."""
ROUNDING = 1e-10
"""A cosine this small counts as a right angle."""
ZERO = 1e-9
"""An error below this share of the terms that cancel in y − Xw counts as zero."""


@dataclass(frozen=True)
class Solution:
    """The optimum at one λ, with the dual point v that certifies it."""

    coef: Array
    objective: float
    gap: float
    """(objective − bound)/objective. When the optimum is 0, the difference as a share of ‖y‖₂."""
    error: float
    """‖y − Xw‖₂."""
    dual: Array
    bound: float
    """yᵀv. No w has a smaller objective."""


@dataclass(frozen=True)
class Path:
    """The fields of `Solution`, with one row for each λ."""

    lams: Array
    coef: Array
    objective: Array
    gap: Array
    error: Array


def lambda_max(X: ArrayLike, y: ArrayLike) -> float:
    """‖Xᵀy‖∞/‖y‖₂: from this λ up, w = 0 is optimal."""
    X, y = as_problem(X, y)
    return float(np.abs(y @ X).max() / np.linalg.norm(y)) if y.any() else 0.0


def solve(X: ArrayLike, y: ArrayLike, lam: float) -> Solution:
    """Minimise ‖y − Xw‖₂ + λ‖w‖₁ on the data as given: no intercept and no scaling."""
    X, y = as_problem(X, y)
    lams = np.array([as_budget(lam)])
    W, V = optima(X, y, lams)
    result = certify(X, y, lams, W, V)
    value, gap, error = float(result.objective[0]), float(result.gap[0]), float(result.error[0])
    return Solution(W[0], value, gap, error, V[0], float(V[0] @ y))


def path(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Path:
    """`solve` at every λ in `lams`, in any order."""
    (X, y), lams = compact(*as_problem(X, y)), as_budgets(lams)
    return certify(X, y, lams, *optima(X, y, lams))


def compact(X: Array, y: Array) -> tuple[Array, Array]:
    """The same problem in at most d + 1 rows. With [X y] = QR, R's columns have the same lengths and angles."""
    both = np.column_stack([X, y])
    R = np.asarray(np.linalg.qr(both, mode="r")) if len(y) > both.shape[1] else both
    return R[:, :-1], R[:, -1]


def optima(X: Array, y: Array, lams: Array) -> tuple[Array, Array]:
    """The optimal w and dual vector v at each λ: find the signs of w, then check them by the duality gap."""
    if not all(size == 0 or 1e-60 < size < 1e60 for size in (*np.abs(X).max(axis=0), np.abs(y).max())):
        raise InputError(
            "The numbers in y and in each column of X must be of size 1e-60 to 1e60. Rescale them."
        )
    W, V = np.zeros((len(lams), X.shape[1])), np.zeros((len(lams), len(y)))
    gap = np.full(len(lams), np.inf)

    def attempt(s: Array, stops: NDArray[np.intp]) -> None:
        w, v = with_signs(X, y, s, lams[stops])
        new = certify(X, y, lams[stops], w, v).gap
        tied = np.maximum(new, gap[stops]) <= CERTIFIED
        better = np.where(tied, np.abs(w).sum(axis=1) < np.abs(W[stops]).sum(axis=1), new < gap[stops])
        W[stops[better]], V[stops[better]], gap[stops[better]] = w[better], v[better], new[better]

    patterns, which = np.unique(signs.by_lars(X, y, lams), axis=0, return_inverse=True)
    for k, s in enumerate(patterns):
        attempt(s, np.flatnonzero(which == k))
    # Where many w fit equally well, λ = 0 certifies them all. A tiny λ gives the signs of the smallest ‖w‖₁.
    if not lams.all() and np.linalg.matrix_rank(X) < X.shape[1]:
        attempt(signs.by_nnls(X, y, 1e-4 * lambda_max(X, y)), np.flatnonzero(lams == 0))
    for lam in np.unique(lams)[::-1]:
        if gap[lams == lam].max() > CERTIFIED:
            attempt(signs.by_nnls(X, y, lam), np.flatnonzero(gap > CERTIFIED))
    return W, V


def with_signs(X: Array, y: Array, s: Array, lams: Array) -> tuple[Array, Array]:
    """w and v at each λ, if w has the signs s. The columns A with a weight then satisfy Aᵀr = t·s.

    So w = fit − t·shrink, and r = rest + t·drift at right angles. Then t = λ‖r‖₂ gives t = λ‖rest‖₂/c with
    c = √(1 − λ²‖drift‖₂²), and v = r/‖r‖₂ = c·rest/‖rest‖₂ + λ·drift. In an exact fit, v = λ·drift.
    """
    used, lam = np.flatnonzero(s), lams[:, None]
    lengths = _lengths(X.T[used])
    Q, sizes, Vt = np.linalg.svd(X[:, used] / lengths, full_matrices=False)
    independent = sizes > ROUNDING
    Q, M = Q[:, independent], (Vt[independent] / lengths).T / sizes[independent]  # Q = AM is orthonormal.
    fit, shrink, drift = M @ (y @ Q), M @ (s[used] @ M), Q @ (s[used] @ M)
    rest = y - Q @ (y @ Q)
    rest -= Q @ (rest @ Q)  # Twice, so that a tiny rest has the right direction.
    noise = 1e-13 * (np.linalg.norm(y) + np.abs(fit) @ lengths)
    error = np.linalg.norm(rest) * (np.linalg.norm(rest) > noise)
    c = np.sqrt(np.maximum(1 - lam**2 * (drift @ drift), 1e-30))
    w = fit - lam * error / c * shrink
    W = np.zeros((len(lams), len(s)))
    W[:, used] = w * (np.abs(w) * lengths > noise)
    return W, feasible(X, c * rest / (error or np.inf) + lam * drift, lams)


def feasible(X: Array, V: Array, lams: Array) -> Array:
    """Shrink each row v until ‖v‖₂ ≤ 1 and ‖Xᵀv‖∞ ≤ λ, the second up to rounding.

    Then yᵀv = rᵀv + wᵀXᵀv ≤ ‖r‖₂ + λ‖w‖₁ for every w.
    """
    allowed = lams[:, None] + (2 * ROUNDING * _lengths(X.T) + 1e-200)
    excess = np.maximum((np.abs(V @ X) / allowed).max(axis=1), _lengths(V))
    return V / np.maximum(excess, 1)[:, None]


def certify(X: Array, y: Array, lams: Array, W: Array, V: Array) -> Path:
    """Each row w's objective, and its gap to the lower bound yᵀv of a feasible row v."""
    error = _lengths(y - W @ X.T)
    value = error + lams * np.abs(W).sum(axis=1)
    size = float(np.linalg.norm(y)) or 1.0
    zero = ZERO * (size + np.abs(W) @ _lengths(X.T))
    return Path(lams, W, value, np.abs(value - V @ y) / np.where(value > zero, value, size), error)


def _lengths(rows: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))
