"""Which weights of the square-root Lasso are positive, negative and zero.

It has the same solution as the ordinary Lasso, min ½‖r‖₂² + t‖w‖₁, at the t for which t = λ‖r‖₂.
SciPy and scikit-learn are imported on first use, because that takes a second.
"""

import warnings

import numpy as np

from robustlab.lasso.inputs import Array

# lars_path warns of repeated columns. The duality gap tells us whether they did any harm.
warnings.filterwarnings("ignore", module="sklearn.linear_model._least_angle")


def by_lars(X: Array, y: Array, lams: Array) -> Array:
    """One row of signs for each λ, from scikit-learn's path of the ordinary Lasso.

    The path is straight between its knots, and the signs change only at a knot.
    """
    from sklearn.linear_model import lars_path

    y = 1e6 * y / (np.linalg.norm(y) or 1)  # lars_path stops at a fixed small t, whatever the units.
    alphas, _, knots = lars_path(X, y, method="lasso", max_iter=20 * X.shape[1])
    lam_at_knot = len(y) * alphas / np.maximum(np.linalg.norm(y - knots.T @ X.T, axis=1), 1e-6)
    passed = (lam_at_knot[:-1] > lams[:, None] * (1 + 1e-13)).sum(axis=1)
    return np.sign(knots[:, np.maximum(passed - 1, 0)] + knots[:, passed]).T


def by_nnls(X: Array, y: Array, lam: float) -> Array:
    """The signs at one λ. It is slower, but it stays right when two columns tie, which lars_path does not.

    Write w as the difference of two non-negative vectors, and minimise ‖r‖₂² + (λ‖w‖₁ − b)². That solves
    the ordinary Lasso at t = λ(λ‖w‖₁ − b), so we search for the b at which λ‖w‖₁ − b = ‖r‖₂.
    """
    from scipy.optimize import brentq, nnls

    lengths, size = np.hypot(np.linalg.norm(X, axis=0), lam) + 1e-300, np.linalg.norm(y)
    A = np.block([[X, -X], [np.full(2 * X.shape[1], lam)]]) / np.tile(lengths, 2)

    def weights(b: float) -> Array:
        return np.subtract(*nnls(A, np.append(y, b), maxiter=100 * A.shape[1])[0].reshape(2, -1)) / lengths

    def excess(b: float) -> float:
        w = weights(b)
        return lam * np.abs(w).sum() - b - np.linalg.norm(y - X @ w) - 1e-8 * size  # t > 0 in an exact fit.

    w = weights(brentq(excess, -2 * size, 2 * size, xtol=1e-10 * size) if lam else 0)
    return np.sign(w) * (np.abs(w) * lengths > 1e-14 * size)
