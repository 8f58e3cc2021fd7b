import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from robustlab import InputError, stableopt
from robustlab.stableopt import Kernel, in_groups, on_grid, optimize, with_parameter

X = np.linspace(0, 1, 11)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    shape=st.lists(st.integers(1, 9), min_size=1, max_size=3),
    eps=st.sampled_from([0, 0.1, 0.3, 0.5, 1, 1e9]) | st.floats(0.01, 3),
    even=st.booleans(),
    seed=st.integers(0, 99),
)
def test_balls_match_a_search_over_all_pairs(shape, eps, even, seed):
    rng = np.random.default_rng(seed)
    axes = [np.cumsum(rng.choice([0.1, 0.25, 0.3], 1 if even else n) * np.ones(n)) for n in shape]
    problem = on_grid(rng.normal(size=shape), *axes, eps=eps, kernel=Kernel())
    near = cdist(problem.points, problem.points) <= eps * (1 + 1e-9)
    np.testing.assert_array_equal(problem.g, np.where(near, problem.f, np.inf).min(axis=1))
    for i in rng.integers(len(near), size=5):
        np.testing.assert_array_equal(problem.neighbourhoods.members(i), np.flatnonzero(near[i]))


def test_the_benchmarks_optima():
    problem = stableopt.polynomial()
    peak = problem.f.argmax()
    assert (problem.f[peak], problem.g[peak]) == pytest.approx((20.822485, -22.349787), abs=1e-6)
    assert problem.points[peak] == pytest.approx([2.8227, 4.0081], abs=1e-4)
    assert problem.g.max() == pytest.approx(-4.333447, abs=1e-6)
    assert problem.points[problem.optimum] == pytest.approx([-0.1955, 0.2848], abs=1e-4)


def test_the_robust_optimum_moves_from_the_tall_peak_to_the_broad_one():
    narrow, wide = stableopt.curve(eps=0), stableopt.curve(eps=0.8)
    assert narrow.points[narrow.optimum] == pytest.approx([2.5])
    assert wide.points[wide.optimum] == pytest.approx([7])


def test_the_variations_take_the_minimum_over_the_right_sets():
    table = np.random.default_rng(0).normal(size=(11, 11))
    np.testing.assert_array_equal(with_parameter(table, X, X).g, table.min(axis=1))
    np.testing.assert_array_equal(
        with_parameter(table, X, X, estimate=0.5, eps=0.2).g, table[:, 3:8].min(axis=1)
    )
    grouped = in_groups([5, 1, 4, 2, 3], range(5), groups=list("babac"))
    assert dict(zip(grouped.candidates, grouped.g, strict=True)) == {"a": 1, "b": 4, "c": 3}


def test_the_less_the_robot_knows_of_its_load_the_safer_its_gait():
    problems = stableopt.robot(2, 0), stableopt.robot(2, 1), stableopt.robot()
    assert [problem.candidates[problem.optimum] for problem in problems] == [1.5, 5, 8.5]


@pytest.mark.parametrize(
    ("f", "axes", "eps"),
    [
        (lambda x: x * math.sin(x), [np.linspace(0, 10, 201)], 0.5),
        (lambda x: 1e6 - abs(x - 300), [np.linspace(0, 1000, 201)], 50),
        (lambda x: 1e-9 * math.sin(2 * math.log(x)), [np.geomspace(0.1, 10, 150)], 0.2),
        (lambda x: 1 if 0.3 < x < 0.6 else 2 * (0.8 < x < 0.85), [np.linspace(0, 1, 101)], 0.05),
        (lambda x, y: math.sin(3 * x) * math.cos(y) + x / 4, [np.linspace(0, 4, 40)] * 2, 0.4),
    ],
)
def test_a_students_own_function_is_solved_with_the_defaults(f, axes, eps):
    problem = on_grid(f, *axes, eps=eps)
    for seed in range(3):
        assert optimize(problem, seed=seed).regret[-1] <= 0.02 * np.ptp(problem.g)


def test_memory_at_ten_times_the_grid_is_a_few_vectors_per_observation():
    tracemalloc.start()
    optimize(stableopt.polynomial(size=317), rounds=10)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 60 * 8 * 317**2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: on_grid(np.sin, X, eps=-1), "ε must be"),
        (lambda: on_grid(np.sin, X, eps=math.nan), "ε must be"),
        (lambda: on_grid(np.sin, X[::-1], eps=1), "increasing"),
        (lambda: on_grid(np.sin, [], eps=1), "increasing"),
        (lambda: on_grid(np.sin, eps=1), "number of axes"),
        (lambda: on_grid(np.sin, ["a", "b"], eps=1), "real numbers"),
        (lambda: on_grid(lambda x: math.nan, X, eps=1), "finite"),
        (lambda: on_grid(lambda x: 1j, X, eps=1), "At x = .*its result is 1j"),
        (lambda: on_grid(lambda x: [x, x], X, eps=1), "At x = .*array of shape"),
        (lambda: on_grid(max, range(2000), range(2000), eps=1), "grid points"),
        (lambda: on_grid(np.zeros([9] * 6), *[range(9)] * 6, eps=99), "too large"),
        (lambda: on_grid(np.sin, np.geomspace(1, 2, 9000), eps=9), "uneven"),
        (lambda: on_grid(np.sin, X, eps=1, noise=-1), "noise"),
        (lambda: on_grid(np.sin, X, eps=1, kernel="rbf"), "Kernel"),
        (lambda: with_parameter(max, X, X, eps=1), "together"),
        (lambda: with_parameter(max, X, X, estimate=5, eps=1), "No θ"),
        (lambda: in_groups(np.sin, X, groups=[1, 2]), "one label"),
        (lambda: Kernel("cubic"), "rbf, matern"),
        (lambda: Kernel(length_scale=0), "length scale"),
        (lambda: stableopt.curve("zigzag"), "two-peaks"),
        (lambda: optimize(stableopt.curve(), "newton"), "gp-ucb"),
        (lambda: optimize(stableopt.curve(), rounds=0), "rounds"),
        (lambda: optimize(stableopt.curve(), seed=-1), "seed"),
        (lambda: optimize(stableopt.curve(), beta=-1), "β"),
        (lambda: optimize(stableopt.polynomial(size=400), rounds=2000), "coarser grid"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
