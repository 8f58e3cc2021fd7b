"""Each answer, recomputed from the question's own words by another route."""

import re

import numpy as np
import pytest

from robustlab import lasso
from robustlab.lasso import game
from robustlab.lessons.lasso import exercises

each_seed = pytest.mark.parametrize("seed", range(10))


def vectors(problem):
    return [np.array(text.split(", "), float) for text in re.findall(r"\(([-\d, ]+)\)", problem.question)]


@each_seed
def test_gradient_ascent_finds_the_z_that_is_marked_right(seed):
    problem = exercises.build_z(np.random.default_rng(seed))
    *columns, y, w = vectors(problem)
    lam = float(re.search(r"at most (0\.\d)", problem.question)[1])
    Z = next(game.ascend(np.transpose(columns), y, w, lam, game.BUDGETS["columns"], np.zeros((2, 2)), 1e9))
    assert problem.mark("; ".join(f"{value:.2f}" for value in Z.T.ravel())).correct


@each_seed
def test_the_two_fits_are_equally_safe_at_the_answer(seed):
    problem = exercises.crossover(np.random.default_rng(seed))
    errors = map(float, re.findall(r"\d\.\d", problem.question))
    first, second = (
        game.attacked_error(
            np.zeros((1, 3)), np.array([error]), w, float(problem.answer), game.BUDGETS["columns"]
        )[0]
        for error, w in zip(errors, vectors(problem), strict=True)
    )
    assert first == pytest.approx(second, rel=1e-5)


@each_seed
def test_the_last_weight_vanishes_at_the_answer(seed):
    problem = exercises.giving_up(np.random.default_rng(seed))
    *columns, y = vectors(problem)
    path = lasso.path(np.transpose(columns), y, float(problem.answer) * np.array([0.999, 1.001]))
    assert path.coef.any(axis=1).tolist() == [True, False]
