"""The answers that are formulas, against a numerical minimisation of what the question says."""

import re

import numpy as np
import pytest
from scipy.special import huber

from robustlab.lessons.losses.exercises import balance, new_loss


def figures(text):
    return [float(figure) for figure in re.findall(r"\d+(?:\.\d+)?", text)]


@pytest.mark.parametrize("seed", range(20))
def test_the_balance_minimises_hubers_loss(seed):
    problem = balance(np.random.default_rng(seed))
    *values, eta, _ = figures(problem.question)
    b = np.linspace(values[0], values[0] + 10, 10_001)
    best = b[huber(eta, np.subtract.outer(values, b)).sum(axis=0).argmin()]
    assert float(problem.answer) == pytest.approx(best, abs=2e-3)


@pytest.mark.parametrize("seed", range(20))
def test_the_new_loss_is_the_minimum_over_weights(seed):
    problem = new_loss(np.random.default_rng(seed))
    price, *_, t, _ = figures(problem.question)
    eta = np.linspace(0, 1, 2001)
    assert float(problem.answer) == pytest.approx((eta * t**2 / 2 + price * (1 - eta) ** 2).min(), rel=1e-4)
