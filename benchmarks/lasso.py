"""The Lasso path beside scikit-learn, with every result held to the same objective.

scikit-learn solves the ordinary Lasso, so it is handed the alpha of each λ for free, which it could
not know without solving the problem first. Its tolerance is the loosest that reaches our accuracy.
"""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import Lasso

from benchmarks.timing import Row, race, seconds
from robustlab import lasso
from robustlab.lasso.inputs import Array

STOPS = 101
ACCURACY = 1e-6


def per_stop(data: lasso.Dataset, alphas: Array, tol: float) -> Array:
    model = Lasso(fit_intercept=False, warm_start=True, tol=tol, max_iter=10**6)
    return np.array([model.set_params(alpha=alpha).fit(data.X, data.y).coef_.copy() for alpha in alphas])


def accurate(data: lasso.Dataset, exact: lasso.Path, coef: Array) -> bool:
    values = np.linalg.norm(data.y - coef @ data.X.T, axis=1) + exact.lams * np.abs(coef).sum(axis=1)
    return bool(np.abs(values / exact.objective - 1).max() < ACCURACY)


def loosest(data: lasso.Dataset, exact: lasso.Path, peer: Callable[[float], Array]) -> Callable[[], Array]:
    return partial(peer, next(tol for tol in 10.0 ** -np.arange(2, 13) if accurate(data, exact, peer(tol))))


def races(name: str, data: lasso.Dataset, smallest: float = 0.01) -> Iterator[Row]:
    lams = np.linspace(1, smallest, STOPS) * lasso.lambda_max(data.X, data.y)
    ours = partial(lasso.path, data.X, data.y, lams)
    exact = ours()
    alphas = lams * exact.error / len(data.y)
    if exact.gap.max() > ACCURACY or not accurate(data, exact, exact.coef):
        raise RuntimeError(f"The path on {name} is not accurate.")

    job = f"Lasso path, {STOPS} stops, {name}"
    each = loosest(data, exact, partial(per_stop, data, alphas))
    yield race(job, ours, {"scikit-learn's Lasso per stop, warm-started": each}, target=3)


def growth() -> Row:
    costs = []
    for count in (5_000, 50_000):
        data = lasso.sparse(count, 100, used=10)
        job = partial(lasso.path, data.X, data.y, np.linspace(0, 1, STOPS))
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        costs.append((seconds(job), peak))
    time, memory = np.divide(costs[1], costs[0])
    measured = f"{time:.1f}× the time, {memory:.1f}× the memory"
    return Row("Lasso path, 50,000 rows against 5,000", measured, "at most 10×", max(time, memory) <= 10)


def rows() -> Iterator[Row]:
    yield from races("diabetes (442 × 10)", lasso.diabetes())
    # Below about a quarter of λ_max this fit is exact, and no alpha corresponds to λ.
    yield from races("60 × 200", lasso.sparse(60, 200, used=10), smallest=0.35)
    yield from races("20,000 × 100", lasso.sparse(20_000, 100, used=10))
    yield growth()
