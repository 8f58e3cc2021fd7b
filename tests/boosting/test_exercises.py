"""Each answer, recomputed on points with exactly the shares that the question names."""

import re

import numpy as np
import pytest

from robustlab import boosting
from robustlab.lessons.boosting import exercises

each_seed = pytest.mark.parametrize("seed", range(5))


def posed(pose, seed):
    problem = pose(np.random.default_rng(seed))
    found = re.findall(r"(\d+\.\d+)|(\d+)%", problem.question)
    return problem, [float(decimal) if decimal else int(percent) / 100 for decimal, percent in found[:2]]


def signs(share):
    return np.where(np.arange(100) < round(100 * share), -1.0, 1.0)


@each_seed
def test_the_first_step_is_the_boosters(seed):
    problem, (clean, noise) = posed(exercises.first_step, seed)
    run = boosting.boost(np.tile(signs(clean), 100)[:, None], np.repeat(signs(noise), 100), rounds=1)
    assert float(problem.answer) == pytest.approx(run.coef[1, 0], rel=1e-5)


@each_seed
def test_the_flipped_share_is_the_losss(seed):
    problem, (margin, noise) = posed(exercises.loud_minority, seed)
    weight = boosting.exponential(margin * signs(noise))[1]
    assert float(problem.answer) == pytest.approx(
        100 * weight[signs(noise) < 0].sum() / weight.sum(), rel=1e-5
    )


@each_seed
def test_the_clean_loss_gives_the_noisy_one(seed):
    problem, (noise, seen) = posed(exercises.through_the_noise, seed)
    margin = np.log(1 / float(problem.answer) - 1)
    assert boosting.sigmoid(margin * signs(noise))[0].mean() == pytest.approx(seen, rel=1e-5)
