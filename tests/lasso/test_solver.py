import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso

from robustlab import InputError, lasso
from robustlab.lasso import signs
from robustlab.lessons import catalogue

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn.linear_model._least_angle")
KINDS = ["plain", "ties", "repeated", "exact", "binary exact", "units", "nearly repeated", "offset"]


def awkward(kind, n, d, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.standard_normal((n, d)), rng.standard_normal(n)
    some = rng.random(d) < 0.4
    copies = X[:, rng.integers(0, d, d)]
    binary = (X > 0).astype(float)
    return {
        "plain": (X, y),
        "ties": (np.round(X), np.round(y)),
        "repeated": (copies * rng.choice([-1, 0, 1, 2], d), y),
        "exact": (X, X @ (some * rng.standard_normal(d))),
        "binary exact": (binary, binary @ some),
        "units": (X * 10.0 ** rng.integers(-9, 10, d), y),
        "nearly repeated": (copies + 1e-5 * X, y),
        "offset": (np.where(some, 1.0, X + 2000), y),
    }[kind]


@pytest.fixture(scope="module")
def diabetes():
    X, y = load_diabetes(return_X_y=True)
    return X, y - y.mean()


@pytest.mark.parametrize(
    ("lam", "value", "support"), [(0.1, 1293.351488, [1, 2, 3, 6, 8]), (0.3, 1500.178144, [2, 3, 8])]
)
def test_diabetes_reference_values(diabetes, lam, value, support):
    shipped = lasso.diabetes()
    for X, y in (diabetes, (shipped.X, shipped.y)):
        solution = lasso.solve(X, y, lam)
        assert solution.objective == pytest.approx(value, abs=1e-6)
        assert np.flatnonzero(solution.coef).tolist() == support


def test_weights_vanish_from_lambda_max(diabetes):
    top = lasso.lambda_max(*diabetes)
    assert top == pytest.approx(0.586450, abs=1e-6)
    path = lasso.path(*diabetes, [top * 0.999, top, 1e6])
    assert np.count_nonzero(path.coef, axis=1).tolist() == [1, 0, 0]
    assert path.gap.max() < 1e-12


@pytest.mark.parametrize("lam", [0.002, 0.1, 0.5])
def test_scikit_learn_agrees_at_the_mapped_alpha(diabetes, lam):
    solution = lasso.solve(*diabetes, lam)
    model = Lasso(lam * solution.error / 442, fit_intercept=False, tol=1e-13, max_iter=10**6)
    np.testing.assert_allclose(solution.coef, model.fit(*diabetes).coef_, atol=1e-5)


def test_zero_lambda_is_least_squares(diabetes):
    np.testing.assert_allclose(lasso.solve(*diabetes, 0).coef, np.linalg.lstsq(*diabetes)[0], rtol=1e-9)


def test_a_wide_problem_at_small_lambda_is_basis_pursuit():
    X, y = awkward("plain", 10, 30, 0)
    pursuit = linprog(np.ones(60), A_eq=np.hstack([X, -X]), b_eq=y)
    solution = lasso.solve(X, y, 0.01)
    np.testing.assert_allclose(solution.coef, pursuit.x[:30] - pursuit.x[30:], atol=1e-8)
    np.testing.assert_allclose(solution.dual, 0.01 * pursuit.eqlin.marginals, atol=1e-8)


@pytest.mark.parametrize("kind", KINDS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(n=st.integers(1, 25), d=st.integers(1, 25), seed=st.integers(0, 10**6))
def test_an_independent_certificate_holds_on_awkward_data(kind, n, d, seed):
    X, y = awkward(kind, n, d, seed)
    lams = lasso.lambda_max(X, y) * np.array([0.3, 0, 1e-3, 0.9, 1.5])
    path, lengths = lasso.path(X, y, lams), np.linalg.norm(X, axis=0)
    assert path.gap.max() < 1e-6
    for lam, on_path in zip(lams, path.coef, strict=True):
        solution = lasso.solve(X, y, lam)
        v = solution.dual
        assert solution.gap < 1e-6
        assert np.linalg.norm(v) <= 1 + 1e-12
        assert (np.abs(v @ X) <= lam + 1e-9 * lengths).all()
        for w in (solution.coef, on_path):
            value = np.linalg.norm(y - X @ w) + lam * np.abs(w).sum()
            assert value == pytest.approx(y @ v, rel=1e-6, abs=1e-7 * np.linalg.norm(y))


def test_several_nearly_repeated_columns_do_not_compound_their_rounding():
    X, y = awkward("nearly repeated", 17, 21, 0)
    assert lasso.solve(X, y, 0).error < 1e-8 * np.linalg.norm(y)


def test_the_certificate_catches_a_tie_that_defeats_lars_path():
    X, y = np.array([[1.0, 0], [1, 1], [0, 0]]), np.array([0.0, 1, 2])
    assert signs.by_lars(X, y, np.array([0.3])).tolist() == [[1, 0]]
    assert lasso.solve(X, y, 0.3).coef == pytest.approx([0, 1 - 0.6 / 0.91**0.5])


def test_lars_path_alone_solves_ordinary_data(diabetes, monkeypatch):
    monkeypatch.delattr(signs, "by_nnls")
    assert lasso.path(*diabetes, np.linspace(0, 0.7, 71)).gap.max() < 1e-12


def test_a_zero_response_or_zero_columns_give_zero_weights():
    for X, y in [(np.ones((5, 2)), np.zeros(5)), (np.zeros((5, 2)), np.ones(5))]:
        solution = lasso.solve(X, y, 0.1)
        assert not solution.coef.any()
        assert solution.gap < 1e-12


@pytest.mark.parametrize("kind", ["plain", "exact", "binary exact", "repeated"])
def test_the_worst_case_is_feasible_and_attains_the_objective(kind):
    X, y = awkward(kind, 12, 5, 1)
    for w in (np.zeros(5), np.arange(5.0) - 2, lasso.solve(X, y, 0).coef):
        for response in (y, X @ w):
            Z = lasso.worst_case(X, response, w, 0.3)
            assert np.linalg.norm(Z, axis=0).max() <= 0.3 + 1e-12
            assert np.linalg.norm((X + Z) @ w - response) == pytest.approx(
                lasso.objective(X, response, w, 0.3)
            )


def test_standardising_removes_units_and_offsets():
    X, y = awkward("plain", 50, 4, 2)
    X[:, 3] = 0.1
    plain = lasso.standardise(X, y)
    moved = lasso.standardise(X * [1e-9, 3600, 1e200, 1] + [0, 1.7e9, 0, 2000], y + 1e6)
    np.testing.assert_allclose(moved.X, plain.X, atol=1e-9)
    assert not moved.X[:, 3].any()
    intercept, coef = plain.in_units(lasso.solve(plain.X, plain.y, 0).coef)
    expected = np.linalg.lstsq(np.column_stack([np.ones(50), X[:, :3]]), y)[0]
    np.testing.assert_allclose([intercept, *coef], [*expected, 0])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lasso.solve([[1.0]], [1.0], -1), "negative"),
        (lambda: lasso.solve([[1.0]], [1.0], np.nan), "λ has missing"),
        (lambda: lasso.solve([[1.0]], [1.0], [1, 2]), "one number"),
        (lambda: lasso.solve([[np.inf]], [1.0], 1), "X has missing"),
        (lambda: lasso.solve([["a"]], [1.0], 1), "real numbers"),
        (lambda: lasso.solve([1.0, 2.0], [1.0, 2.0], 1), "shape"),
        (lambda: lasso.solve([[1.0]], [1.0, 2.0], 1), "each of X's 1 rows"),
        (lambda: lasso.solve([[1e200]], [1.0], 1), "Rescale"),
        (lambda: lasso.worst_case([[1.0]], [1.0], [1, 2], 1), "each of X's 1 columns"),
        (lambda: lasso.standardise([[1], [2]], [3, 3]), "response is constant"),
        (lambda: lasso.standardise([[1], [1]], [3, 4]), "predictor is constant"),
        (lambda: lasso.standardise([[1]], [3]), "too few"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("seed", [*range(20), 9999])
def test_of_all_exact_fits_the_one_with_the_smallest_l1_norm_is_returned(seed):
    view = catalogue.lesson("lasso").view("path")
    data = view.settings({"columns": "40", "awkward": "1", "seed": str(seed)}).source.load()
    smallest = linprog(np.ones(2 * data.X.shape[1]), A_eq=np.c_[data.X, -data.X], b_eq=data.y).fun
    assert np.abs(lasso.solve(data.X, data.y, 0).coef).sum() == pytest.approx(smallest, rel=1e-6)
