"""Drag ε: send that share of the points ever farther away, and see which fits go with them."""

from dataclasses import dataclass

import numpy as np

from robustlab import regression
from robustlab.lessons.losses import drawing
from robustlab.lessons.losses.drawing import Race, Scatter, called, curve, xy
from robustlab.lessons.losses.sample import Sample, Source
from robustlab.lessons.losses.settings import Settings
from robustlab.regression.data import Data, synthetic
from robustlab.regression.losses import Array
from robustlab.stage import Axis, Frame, Scene, plots, singly

EPS = np.arange(56) / 100
DISTANCES = np.array([30, 300, 3e3, 3e4, 3e5])


@dataclass(frozen=True)
class Breakdown:
    way: str = "vertical"
    seed: int = 0


def sent_away(data: Data, bad: Array, distances: Array, way: str) -> tuple[Array, Array]:
    """The data at each distance D. The bad points move up by D, and as leverage points also right by √D."""
    shift = distances[:, None] * bad
    return data.X + np.sqrt(shift)[..., None] * (way == "leverage"), data.y + shift


def has_broken_down(errors: list[float]) -> bool:
    """Whether the error still grows with the distance, at the largest distances."""
    return errors[-1] > 2 * errors[-2]


def scene(settings: Breakdown) -> Scene:
    sample = Sample(Source(synthetic(100, settings.seed)))
    data, fitting = sample.data, Settings(sample.source, redescending="tukey")
    rank = np.argsort(
        np.argsort(-data.X[:, 0])
    )  # The points of largest x go first, as they tilt a line most.
    far_X, far_y = sent_away(data, rank >= 0, DISTANCES[:1], settings.way)
    scatter, race = (
        Scatter(sample, far_X.ravel(), far_y.ravel(), clickable=False),
        Race(fitting.losses, EPS.tolist(), "error"),
    )

    def frame(index: int) -> Frame:
        bad = rank < index
        X, y = sent_away(data, bad, DISTANCES, settings.way)
        fits = fitting.compare(regression.prepare(X, y))
        errors = {
            loss: [drawing.distance(each[loss], sample.centre, data.X) for each in fits]
            for loss in fitting.losses
        }
        farthest = {loss: error[-1] for loss, error in errors.items()}
        broken = [loss for loss in errors if has_broken_down(errors[loss])]
        return Frame(
            {
                "fit": scatter.frame(X[0], y[0], bad, fits[0]),
                "growth": {loss: xy(DISTANCES, error) for loss, error in errors.items()},
                "cliff": race.frame(index, farthest),
            },
            _sentence(index, broken, [loss for loss in errors if loss not in broken]),
            race.numbers(farthest) | {f"{loss}: broken down": int(loss in broken) for loss in errors},
        )

    error = plots.axis("error", 0.005, 1e6, log=True, dtick=2)
    distance = plots.axis("distance D", 20, 4e5, log=True, dtick=1)
    traces = scatter.data_traces("moved") | scatter.fit_traces(fitting.losses)
    return Scene(
        Axis.over("eps", "ε", EPS, start=0),
        {
            "fit": scatter.plot(traces, f"The fits at D = {DISTANCES[0]:g}"),
            "growth": plots.plot(
                "Error as D grows",
                distance,
                error,
                {loss: curve(loss) for loss in drawing.layered(fitting.losses)},
            ),
            "cliff": race.plot(f"Error at D = {DISTANCES[-1]:,.0f}", "ε", error),
        },
        singly(frame),
        batch=4,
        overview=lambda numbers: {"cliff": race.overview(numbers)},
        columns=(1.75, 1, 1),
        note="The error is the distance from the true line. Tukey's fit starts from least trimmed squares.",
    )


def _sentence(count: int, broken: list[str], bounded: list[str]) -> str:
    if not count:
        return "No point has moved yet. Raise ε to move points away by a distance D, and see which fits follow them."
    start = f"With {count} of the 100 points moved away,"
    if not broken or not bounded:
        return f"{start} " + (
            "**all four fits have broken down**: their errors keep growing with the distance D."
            if broken
            else "**no fit has broken down**: every error stays bounded as the distance D grows."
        )
    return (
        f"{start} the error keeps growing with D under **{_listed(broken)}**, which is a breakdown. "
        f"It stays bounded under {_listed(bounded)}."
    )


def _listed(losses: list[str]) -> str:
    *first, last = map(called, losses)
    return f"the {', '.join(first)} and {last} losses" if first else f"the {last} loss"
