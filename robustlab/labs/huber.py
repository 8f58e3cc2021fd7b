"""The checker of Huber's fit by reweighting."""

import numpy as np

from robustlab.labs.checking import Case, Checker
from robustlab.regression.losses import HUBER

ADVICE = {
    "no reweighting": "This is the least-squares fit. The weights are all 1, or they are not used.",
    "one round": "This is the fit after one round. Compute the residuals and the weights again in every round.",
    "squared weights": "The weights count twice. If you scale the rows for lstsq, use the weights' square roots.",
    "root weights": "The weights' square roots are used in the normal equations. There, use the weights themselves.",
    "no cap": "Weights above 1 are allowed, which gives the absolute loss. A weight is min(1, η/|r|).",
    "signed residual": "Points far below the line keep their full weight. Compare |r| with η, not r.",
    "hard cut": "Points beyond η get no weight, which gives the truncated loss. Give them the weight η/|r|.",
    "eta left out": "A far point gets the weight 1/|r|. It must be η/|r|, so that the weight is 1 at |r| = η.",
}


def huber(wrong: set[str], X: np.ndarray, y: np.ndarray, eta: float) -> np.ndarray:
    w = np.linalg.lstsq(X, y)[0]
    for _ in range(0 if "no reweighting" in wrong else 1 if "one round" in wrong else 100):
        r = y - X @ w
        size = r if "signed residual" in wrong else np.abs(r)
        far = (1 if "eta left out" in wrong else eta) / np.maximum(size, 1e-9) * ("hard cut" not in wrong)
        weights = far if "no cap" in wrong else np.where(size <= eta, 1, far)
        scale = weights ** (1 if "squared weights" in wrong else 0.25 if "root weights" in wrong else 0.5)
        w = np.linalg.lstsq(X * scale[:, None], y * scale)[0]
    return w


def cases() -> list[Case]:
    """Lines and planes, with outliers on both sides."""
    found: list[Case] = []
    for seed, (n, d, eta) in enumerate(
        [(40, 1, 2.0), (60, 3, 1.5), (31, 2, 3.0), (50, 1, 0.8), (20, 2, 100.0)]
    ):
        rng = np.random.default_rng(seed)
        X = np.c_[np.ones(n), rng.normal(size=(n, d))]
        y = X @ rng.normal(0, 3, d + 1) + rng.normal(size=n)
        y[: n // 6] += rng.uniform(5, 15, n // 6)
        y[-2:] -= rng.uniform(5, 15, 2)
        found.append({"X": X, "y": y, "eta": eta})
    return found


def hint(result: np.ndarray, right: np.ndarray, case: Case) -> str:
    total, least = (HUBER.rho(case["y"] - case["X"] @ w, case["eta"]).sum() for w in (result, right))
    more = " It is close, so try more rounds." * bool(total < 1.001 * least)
    return f"Its total Huber loss is {total:.8g}, and the minimum is {least:.8g}.{more}"


CHECKERS = {"huber": Checker(cases, huber, ADVICE, hint, 2e-3)}
