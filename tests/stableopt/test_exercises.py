"""Each answer again, from the question's own words."""

import re

import numpy as np
import pytest

from robustlab.lessons.stableopt.exercises import jump, next_query, price_of_the_peak
from robustlab.stableopt import Kernel, on_grid

pytestmark = pytest.mark.parametrize("seed", range(10))
BALLS = [range(max(i - 1, 0), min(i + 2, 9)) for i in range(9)]


def row(problem, name):
    return np.array(re.search(rf"\| {name} \|(.*)\|", problem.question)[1].split("|"), float)


def test_the_next_query(seed):
    problem = next_query(np.random.default_rng(seed))
    mean, sd = row(problem, "μ"), row(problem, "σ")
    chosen = max(range(9), key=lambda i: min(mean[j] + 2 * sd[j] for j in BALLS[i]))
    query = min(BALLS[chosen], key=lambda j: mean[j] - 2 * sd[j])
    assert problem.mark(f"{chosen} {query}").correct
    assert "MaxiMin" in problem.mark(f"{chosen} {chosen}").hint


def test_the_price_of_the_peak(seed):
    problem = price_of_the_peak(np.random.default_rng(seed))
    f = row(problem, "f")
    g = [min(f[ball]) for ball in BALLS]
    assert problem.mark(str(max(g) - g[f.argmax()])).correct


def test_the_optimum_jumps_at_the_answer(seed):
    problem = jump(np.random.default_rng(seed))
    tall, left, right, low, broad, _ = map(int, re.findall(r"\d+", problem.question))
    x = np.linspace(-50, 50, 100_001)
    f = np.maximum(tall + np.minimum(left * (x + 25), -right * (x + 25)), low - broad * np.abs(x - 25))
    before, after = (on_grid(f, x, eps=k * float(problem.answer), kernel=Kernel()) for k in (0.99, 1.01))
    assert x[before.optimum] < 0 < x[after.optimum]
