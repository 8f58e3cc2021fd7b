"""Sweeps of 101 stops against scikit-learn and statsmodels called once per stop, and reading tables."""

import io
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import HuberRegressor, QuantileRegressor

from benchmarks.timing import Row, race, seconds
from robustlab.files.tables import read_table
from robustlab.regression import prepare, sweep

STOPS = 101
SIZES = ((60, 1), (500, 3), (10_000, 5))


def contaminated(n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """One design, and its response at each contamination from 0 to 0.5."""
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, d))
    bad = rng.random(n) < np.linspace(0, 0.5, STOPS)[:, None]
    return X, X @ rng.normal(size=d) + rng.normal(size=n) + bad * rng.normal(8, 5, n)


def ours(X: np.ndarray, ys: np.ndarray, loss: str) -> np.ndarray:
    return np.array([[fit.intercept, *fit.coef] for fit in sweep(prepare(X, ys), loss)])


def per_stop(solve: Callable[[np.ndarray], object], ys: np.ndarray) -> list[object]:
    with warnings.catch_warnings(action="ignore"):
        return [solve(y) for y in ys]


def sweeps(n: int, d: int) -> Iterator[Row]:
    X, ys = contaminated(n, d)
    ones, size, repeats = sm.add_constant(X), f"{n:,} × {d}", 3 if n < 1000 else 1
    # HuberRegressor estimates its scale in another way, so only RLM can be compared for accuracy.
    huber = {
        "statsmodels RLM": lambda y: sm.RLM(y, ones).fit().params,
        "scikit-learn HuberRegressor": lambda y: HuberRegressor().fit(X, y),
    }
    absolute = {"statsmodels QuantReg": lambda y: sm.QuantReg(y, ones).fit().params}
    if n < 1000:  # beyond that it takes seconds per stop, far behind QuantReg
        absolute["scikit-learn QuantileRegressor"] = lambda y: QuantileRegressor(alpha=0).fit(X, y)
    for loss, peers, target in (("huber", huber, 3), ("absolute", absolute, 3)):
        jobs = {name: partial(per_stop, solve, ys) for name, solve in peers.items()}
        job = f"Sweep of {STOPS} stops, {loss} loss, {size}"
        yield race(job, partial(ours, X, ys, loss), jobs, target=target, repeats=repeats)

    some = ys[::10]
    converged = per_stop(lambda y: sm.RLM(y, ones).fit(conv="coefs", tol=1e-10, maxiter=5000).params, some)
    apart = np.abs(ours(X, some, "huber") - np.array(converged)).max()
    yield Row(f"Huber coefficients against RLM, {size}", f"within {apart:.0e}", "1e-03", apart < 1e-3)
    theirs = np.array(per_stop(absolute["statsmodels QuantReg"], some))
    mine, other = (np.abs(some - w @ ones.T).sum(axis=1) for w in (ours(X, some, "absolute"), theirs))
    excess = (mine / other - 1).max()
    yield Row(f"Absolute loss over QuantReg's, {size}", f"at most {excess:.0e}", "1e-10", excess < 1e-10)


def growth(loss: str) -> Row:
    """Every residual has to be read, so ten times the rows may cost ten times as much."""
    costs = []
    for n in (5_000, 50_000):
        job = partial(ours, *contaminated(n, 5), loss)
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        costs.append(np.array([seconds(job), peak]))
    time, memory = costs[1] / costs[0]
    measured = f"{time:.1f}× the time, {memory:.1f}× the memory"
    return Row(f"Sweep, {loss} loss, 5,000 to 50,000 rows", measured, "about 10×", max(time, memory) <= 12)


def reading() -> Row:
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(50_000, 100))).add_prefix("x").round(6)
    text = data.to_csv(index=False, sep=";", decimal=",").encode()
    peers = {"pandas, told the locale": lambda: pd.read_csv(io.BytesIO(text), sep=";", decimal=",")}
    return race("Reading a CSV file of 50,000 × 100", partial(read_table, text), peers, target=0.5, repeats=7)


def rows() -> Iterator[Row]:
    for size in SIZES:
        yield from sweeps(*size)
    yield from map(growth, ("huber", "absolute"))
    yield reading()
