"""The hare and the tortoise: how long each fit takes on this computer, as the data grows."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from robustlab import regression
from robustlab.lessons.losses.drawing import STYLES, Race
from robustlab.regression.absolute import by_simplex
from robustlab.stage import Axis, Bar, Bars, Frame, Scene, plots, singly
from robustlab.stage.text import number

SIZES = (100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000)
SIMPLEX_ROWS = 2_000
METHODS = {"squared": "Squared", "absolute": "Absolute, interior point", "simplex": "Absolute, simplex"}


def milliseconds(job: Callable[[], object]) -> float:
    """The least of up to five timings, since other work on the computer can only add to a time."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 5 and sum(times) < 50):
        start = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def scene(predictors: int) -> Scene:
    race = Race(list(METHODS), SIZES, "milliseconds")

    def frame(index: int) -> Frame:
        n, rng = SIZES[index], np.random.default_rng(0)
        X = rng.normal(size=(n, predictors))
        y = X.sum(axis=1) + rng.normal(size=n)
        problem = regression.prepare(X, y)
        times = {
            loss: milliseconds(partial(regression.sweep, problem, loss)) for loss in ("squared", "absolute")
        }
        if n <= SIMPLEX_ROWS:
            times["simplex"] = milliseconds(partial(by_simplex, X, y))
        ratios = {name: each / times["squared"] for name, each in times.items()}
        bars = [
            Bar(METHODS[name], each / max(times.values()), f"{_short(each)} ms", STYLES[name][0])
            for name, each in times.items()
        ]
        simplex = (
            f", and **{_short(ratios['simplex'])} times** as long by the simplex method."
            if "simplex" in times
            else f". The simplex method is not run beyond n = {SIMPLEX_ROWS:,}."
        )
        return Frame(
            {"times": race.frame(index, times), "bars": {"bars": bars}},
            f"For n = {n:,} points, least squares takes {_short(times['squared'])} ms. The absolute loss takes "
            f"**{_short(ratios['absolute'])} times** as long by the interior-point method{simplex}",
            race.numbers(times),
        )

    height = plots.axis("milliseconds", 0.01, 5000, log=True, dtick=1, tickformat=",~g")
    across = plots.axis("number of points n", 80, 125_000, log=True, dtick=1, tickformat=",")
    return Scene(
        Axis.over("rows", "n", SIZES, start=SIZES[0], text="{:,.0f}".format),
        {"times": race.plot("Time for one fit", across, height, names=METHODS), "bars": Bars("At this n")},
        singly(frame),
        batch=1,
        overview=lambda numbers: {"times": race.overview(numbers)},
        columns=(1.3, 1),
        note="These times are measured, so they vary a little. Scaling the data, before any method, is not counted.",
    )


def _short(value: float) -> str:
    return number(value, 2) if value < 99 else f"{value:,.0f}"
