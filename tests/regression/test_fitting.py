from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from robustlab import InputError
from robustlab.paths import ASSETS
from robustlab.regression import LOSSES, fit, prepare, rounds, sweep
from robustlab.regression.batch import median
from robustlab.regression.fitting import NAMES

each_loss = pytest.mark.parametrize("loss", NAMES)
quick = settings(derandomize=True, deadline=None, max_examples=60)


def table(name):
    values = np.loadtxt(ASSETS / "tables" / f"{name}.csv", delimiter=",", skiprows=1)
    return values[:, :-1], values[:, -1]


def numbers(result):
    return np.r_[result.intercept, result.coef]


def noisy(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    return X, 1 + X.sum(axis=1) + rng.standard_t(2, n)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def least_absolute_sum(X, y):
    return -linprog(-y, A_eq=with_ones(X).T, b_eq=np.zeros(X.shape[1] + 1), bounds=(-1, 1)).fun


@pytest.mark.parametrize(
    ("name", "loss", "expected", "digits"),
    [
        ("stackloss", "squared", [-39.9197, 0.7156, 1.2953, -0.1521], 4),
        ("stackloss", "absolute", [-39.689855, 0.831884, 0.573913, -0.060870], 6),
        ("stackloss", "huber", [-41.0265, 0.8294, 0.9261, -0.1278], 4),
        ("stackloss", "tukey", [-42.2853, 0.9275, 0.6507, -0.1123], 4),
        ("phones", "squared", [-260.0592, 5.0415], 4),
        ("phones", "tukey", [-52.3025, 1.0980], 4),
        ("phones", "huber", [-102.5296, 2.0396], 4),
        ("stars", "squared", [6.7935, -0.4133], 4),
        ("stars", "absolute", [8.1492, -0.6932], 4),
        ("stars", "huber", [6.8659, -0.4285], 4),
        ("stars", "trimmed", [-8.50, 3.05], 2),
        ("stars", "tukey", [-4.9853, 2.2568], 4),
    ],
)
def test_reference_values(name, loss, expected, digits):
    for seed in range(5):
        result = fit(*table(name), loss, seed=seed)
        assert result.converged
        np.testing.assert_allclose(numbers(result), expected, atol=10.0**-digits, rtol=0)


def test_the_absolute_loss_on_phones_reaches_the_optimal_objective():
    X, y = table("phones")
    assert abs(y - fit(X, y, "absolute").predict(X)).sum() == pytest.approx(844.0, abs=1e-8)


def test_tukey_from_least_squares_gets_the_sign_of_the_stars_wrong():
    assert fit(*table("stars"), "tukey", start="squared").coef[0] < 0


@quick
@given(st.integers(0, 10**6), st.sampled_from([4, 9, 40, 300, 1500]), st.integers(1, 3), st.booleans())
def test_the_absolute_fit_matches_linear_programming_even_with_ties(seed, n, d, ties):
    X, y = noisy(n, d, seed)
    X, y = (X.round(), y.round()) if ties else (X**3, y)
    result = fit(X, y, "absolute")
    assert result.converged
    assert abs(y - result.predict(X)).sum() == pytest.approx(least_absolute_sum(X, y), rel=1e-9, abs=1e-9)


@quick
@given(st.integers(0, 10**6), st.sampled_from([8, 41, 400]), st.sampled_from([None, 1e-3, 0.1, 2.0]))
def test_the_pulls_on_a_huber_fit_balance(seed, n, threshold):
    X, y = noisy(n, 2, seed)
    r = y - fit(X, y, threshold=threshold).predict(X)
    c = threshold or 1.345 * np.median(abs(r)) / 0.6745
    np.testing.assert_allclose(with_ones(X).T @ np.clip(r / c, -1, 1) / n, 0, atol=1e-6)


def test_huber_runs_from_the_absolute_to_the_squared_loss():
    X, y = table("stackloss")
    narrow, wide = sweep(prepare(X, y), threshold=[1e-8, 1e8])
    np.testing.assert_allclose(numbers(narrow), numbers(fit(X, y, "absolute")), atol=1e-5)
    np.testing.assert_allclose(numbers(wide), np.linalg.lstsq(with_ones(X), y)[0], atol=1e-9)


@pytest.mark.parametrize("loss", ["squared", "absolute", "huber", "tukey"])
@pytest.mark.parametrize(("n", "d", "moving"), [(51, 1, False), (51, 2, True), (4001, 9, False)])
def test_a_sweep_equals_its_single_fits(loss, n, d, moving):
    X, y = noisy(n, d)
    bad = np.arange(n) < n * np.linspace(0, 0.2, 7)[:, None]
    Xs, ys = X + 3 * bad[..., None] * moving, y + 20 * bad
    for together, one_X, one_y in zip(sweep(prepare(Xs if moving else X, ys), loss), Xs, ys, strict=True):
        np.testing.assert_allclose(numbers(together), numbers(fit(one_X, one_y, loss)), atol=1e-7)


@each_loss
@pytest.mark.parametrize(
    ("unit", "offset"), [(1e-9, 0), (1, 2000), (3600, 1.7e9), (1e12, 1.7e18), (1e200, 0)]
)
def test_units_and_offsets_do_not_matter(loss, unit, offset):
    X, y = noisy(41, 2)
    moved = X * [unit, 1] + [offset, 0]
    result = fit(moved, y * 1e-9 + 1e-6, loss)
    np.testing.assert_allclose((result.predict(moved) - 1e-6) * 1e9, fit(X, y, loss).predict(X), atol=1e-6)


@each_loss
@pytest.mark.parametrize(("n", "slope"), [(2, 3), (3, 3), (200, 3), (200, 0)])
def test_a_perfect_fit_and_a_constant_response(loss, n, slope):
    x = np.arange(n) / 7
    result = fit(x, 5 + slope * x, loss)
    assert result.converged
    np.testing.assert_allclose(numbers(result), [5, slope], atol=1e-9)


@pytest.mark.parametrize("loss", ["absolute", "huber", "tukey", "trimmed"])
@pytest.mark.parametrize("far", [50, 1e15])
@pytest.mark.parametrize("n", [20, 500])
def test_an_exact_line_with_one_wild_value(loss, far, n):
    x = np.arange(n) * 1.0
    y = 2 * x + 1
    y[7] = far
    np.testing.assert_allclose(numbers(fit(x, y, loss)), [1, 2], atol=1e-6)


@pytest.mark.parametrize(("n", "d", "far"), [(100, 1, 30), (100, 1, 1e9), (3000, 25, 30)])
def test_tukey_withstands_a_third_of_the_rows_as_leverage_points(n, d, far):
    X, y = noisy(n, d)
    y += 9 * X[:, 0]
    X[: n // 3, 0] += far
    np.testing.assert_allclose(fit(X, y, "tukey").coef, [10] + [1] * (d - 1), atol=0.4)


@each_loss
def test_constant_and_repeated_columns_are_named_and_change_nothing(loss):
    X, y = noisy(41, 2)
    wide = np.column_stack([np.full(41, 0.1), X, 1000 - X.sum(axis=1)])
    result = fit(wide, y, loss)
    assert result.redundant == (0, 3)
    np.testing.assert_allclose(result.predict(wide), fit(X, y, loss).predict(X), atol=1e-7)


@pytest.mark.parametrize("loss", LOSSES)
def test_reweighting_never_raises_the_loss_and_ends_at_the_fit(loss):
    X, y = table("stackloss")
    steps = list(islice(rounds(X, y, loss, threshold=4.0), 300))
    totals = [LOSSES[loss].rho(y - step.fit.predict(X), 4.0).sum() for step in steps]
    assert np.diff(totals).max() < 1e-10 and totals[-1] < totals[0]
    np.testing.assert_allclose(steps[1].weights, LOSSES[loss].weight(y - steps[1].fit.predict(X), 4.0))
    final = fit(X, y, loss, threshold=4.0, start="squared")
    np.testing.assert_allclose(numbers(steps[-1].fit), numbers(final), atol=1e-6)


@pytest.mark.parametrize(
    ("X", "y", "options", "cause"),
    [
        ([[1, 2], [3, 5]], [1, 2], {}, "Too few rows"),
        ([], [], {}, "Too few rows"),
        ([1, 2, 3], [1, 2], {}, "one row for each"),
        ([1, 2, 3], [[1], [2], [3]], {}, "one value per row"),
        ([1, 2, np.nan], [1, 2, 3], {}, "missing"),
        (["a", "b"], [1, 2], {}, "numbers"),
        ([1, 2, 3], [1, 2, 4], {"loss": "hubert"}, "no loss"),
        ([1, 2, 3], [1, 2, 4], {"start": "x"}, "no start"),
        ([1, 2, 3], [1, 2, 4], {"threshold": 0}, "above 0"),
    ],
)
def test_bad_input_names_its_cause(X, y, options, cause):
    with pytest.raises(InputError, match=cause):
        fit(X, y, **options)


@pytest.mark.parametrize("n", [1, 2, 7, 100])
def test_the_median_is_numpys(n):
    rows = np.random.default_rng(n).normal(size=(5, n)).round(1)
    np.testing.assert_array_equal(median(rows), np.median(rows, axis=1))
