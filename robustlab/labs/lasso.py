"""The checker of the Lasso's worst-case Z. Any Z that keeps the budget and attains the bound is right."""

import numpy as np

from robustlab.labs.checking import Case, Checker

ADVICE = {
    "wrong sign": "The sign is wrong, so Z reduces the error. With r = y − Xw, each column must push along −r.",
    "long residual": "The columns have the length λ‖r‖₂. Divide r by its length.",
    "entry signs": "Every entry has the size λ, so a column has the length λ√n. Use r/‖r‖₂, not the signs of r.",
    "weights for signs": "The columns are scaled by w. Use only the sign of each weight.",
    "frobenius": "The budget λ is shared by all columns. Each column has a budget λ of its own.",
    "no signs": "The signs of w are not used, so the columns with negative weights push the wrong way.",
    "no budget": "The columns have the length 1. Multiply them by λ.",
    "exact fit": "When r = 0, the result is not a worst case. There r has no direction, so take any unit vector.",
}


def worst_case(wrong: set[str], X: np.ndarray, y: np.ndarray, w: np.ndarray, lam: float) -> np.ndarray:
    r = y - X @ w
    u = r / np.linalg.norm(r) if r.any() or "exact fit" in wrong else np.eye(len(r))[0]
    u = r if "long residual" in wrong else np.sign(r) if "entry signs" in wrong else u
    signs = (
        w if "weights for signs" in wrong else w / np.linalg.norm(w) if "frobenius" in wrong else np.sign(w)
    )
    size = (1 if "no budget" in wrong else lam) * (1 if "wrong sign" in wrong else -1)
    return size * np.outer(u, np.ones(len(w)) if "no signs" in wrong else signs)


def cases() -> list[Case]:
    """Whole numbers, so that the last case fits exactly."""
    found: list[Case] = []
    for seed, (n, d, lam) in enumerate([(8, 3, 0.5), (5, 9, 0.2), (12, 4, 2.0), (6, 4, 0.0), (7, 3, 0.3)]):
        rng = np.random.default_rng(seed)
        X, w = 1.0 * rng.integers(-4, 5, (n, d)), np.resize([2.0, -3, 0, -1, 4], d)
        found.append({"X": X, "y": X @ w + rng.normal(size=n) * (seed < 4), "w": w, "lam": lam})
    return found


def essence(Z: np.ndarray, case: Case) -> tuple[float, float]:
    """The error, and the longest column if it is over the budget. A Z that holds NaN counts as no attack."""
    Z = Z if np.isfinite(Z).all() or not case["lam"] else np.zeros_like(Z)
    error = np.linalg.norm((case["X"] + Z) @ case["w"] - case["y"])
    return float(error), float(np.linalg.norm(Z, axis=0).max(initial=case["lam"]))


def hint(result: np.ndarray, right: np.ndarray, case: Case) -> str:
    (error, longest), (worst, _) = essence(result, case), essence(right, case)
    if longest > case["lam"] + 1e-6:
        return f"A column has the length {longest:.4g}, which is more than λ."
    return f"The error is {error:.7g}, and the worst case is ‖r‖₂ + λ‖w‖₁ = {worst:.7g}."


CHECKERS = {"worst_case": Checker(cases, worst_case, ADVICE, hint, essence=essence)}
