import math

import numpy as np
import pytest
from scipy.optimize import minimize

from robustlab import InputError, regression
from robustlab.regression.tabulated import tabulate

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 2))
Y = 1 + X @ [2, -1] + RNG.normal(size=60) + 15 * (np.arange(60) < 6)
BY_HAND = {
    "huber": lambda t: t * t / 2 if abs(t) < 1 else abs(t) - 0.5,
    "cauchy": lambda t: 7 + np.log1p(t * t),
    "tukey": lambda t: 1 - np.maximum(1 - t * t, 0) ** 3,
}


@pytest.mark.parametrize("name", BY_HAND)
def test_one_of_our_losses_written_by_hand_gets_our_threshold_and_our_fit(name):
    assert tabulate(BY_HAND[name]).tuning == pytest.approx(regression.LOSSES[name].tuning, abs=3e-3)
    for loss in BY_HAND[name], regression.LOSSES[name]:
        for threshold in None, 3:
            ours = regression.fit(X, Y, name, threshold=threshold)
            assert regression.fit(X, Y, loss, threshold=threshold).coef == pytest.approx(ours.coef, abs=1e-4)


@pytest.mark.parametrize(
    "rho",
    [
        abs,
        lambda t: t**4,
        lambda t: math.log(math.cosh(t)),
        lambda t: max(0.9 * t, -0.1 * t),
        lambda t: max(abs(t) - 1, 0),
    ],
)
def test_a_general_solver_finds_no_better_fit_under_a_convex_loss(rho):
    def total(w):
        return sum(map(rho, (Y - w[0] - X @ w[1:]) / 2))

    fit = regression.fit(X, Y, loss=rho, threshold=2)
    best = minimize(total, [1, 2, -1], method="Nelder-Mead", options={"xatol": 1e-7, "fatol": 1e-9})
    assert fit.converged and total(np.r_[fit.intercept, fit.coef]) <= best.fun * (1 + 1e-4)


@pytest.mark.parametrize(
    ("rho", "message"),
    [
        (lambda t: np.sin(t) ** 2, "At t = 1.57, ρ falls"),
        (lambda t: t * t / 2 if abs(t) < 1 else abs(t), "At t = (1|0.99.), ρ jumps"),
        (lambda t: 1, "same for every t"),
        (np.sqrt, "At t = −0.0001, ρ is not a number"),
        (3, "Pass a function"),
    ],
)
def test_a_function_that_is_no_loss_is_refused(rho, message):
    with pytest.raises(InputError, match=message):
        regression.fit(X, Y, loss=rho)
