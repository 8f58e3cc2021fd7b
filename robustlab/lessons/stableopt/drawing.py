"""The parts of a plot that several views draw: a posterior on a line, a neighbourhood, a map."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from robustlab.stableopt import Belief, Problem, Round
from robustlab.stableopt.algorithm import luck
from robustlab.stableopt.checks import Floats, Indices
from robustlab.stage import Plot, images, palette, plots
from robustlab.stage.panels import Trace

Shown = dict[str, Any]
Span = tuple[float, float]
LEVELS = 10
BLUE, VIOLET = "#3aa0e0", "#9582f0"
"""For maps. An image is the same in both themes, so these lie between the palette's light and dark."""


def xy(x: ArrayLike, y: ArrayLike) -> Shown:
    return {"x": np.array(x, np.float32, ndmin=1), "y": np.array(y, np.float32, ndmin=1)}


def spot(x: ArrayLike, y: ArrayLike, span: Span) -> Shown:
    """A marker's place. One whose height is off the plot stays at the edge, since a sentence names it."""
    return xy(x, np.clip(y, *span))


def outline(x: np.ndarray, lower: Floats, upper: Floats) -> Shown:
    """The polygon of a band."""
    return xy(np.r_[x, x[::-1]], np.r_[upper, lower[::-1]])


def box(across: Span, up: Span) -> Shown:
    return xy(np.take(across, [0, 1, 1, 0, 0]), np.take(up, [0, 0, 1, 1, 0]))


def marker(colour: str, name: str, symbol: str, size: float = 17, **more: Any) -> Trace:
    """A point that stands out on any background, and shows in full at the edge of the axes."""
    style = {"color": colour, "size": size, "symbol": symbol, "line": {"color": palette.PAPER, "width": 1.2}}
    return plots.points(colour, name, marker=style, cliponaxis=False, **more)


def cover(*values: ArrayLike) -> Span:
    """An axis range that holds all these values."""
    everything = np.concatenate([np.ravel(each) for each in values])
    pad = 0.06 * float(np.ptp(everything)) or 1
    return float(everything.min()) - pad, float(everything.max()) + pad


def prior_band(problem: Problem, beta: float) -> Span:
    reach = max(beta**0.5, 2) * problem.kernel.sd
    return problem.kernel.mean - reach, problem.kernel.mean + reach


def cells(axis: Floats) -> Span:
    """The stretch that these evenly spaced points cover, each with its own cell."""
    half = (axis[1] - axis[0]) / 2
    return float(axis[0] - half), float(axis[-1] + half)


@dataclass(frozen=True)
class Observations:
    """The initial observations, then one for each round."""

    points: Indices
    y: Floats
    initial: int

    @classmethod
    def of(cls, problem: Problem, seed: int, rounds: Iterable[Round]) -> "Observations":
        drawn = luck(problem, 0, seed)
        points, y = drawn.starts.tolist(), drawn.start_y.tolist()
        for step in rounds:
            points.append(step.query)
            y.append(step.y)
        return cls(np.array(points, int), np.array(y), problem.initial)

    def after(self, rounds: int) -> tuple[Indices, Floats]:
        return self.points[: self.initial + rounds], self.y[: self.initial + rounds]


def posterior_plot(
    title: str,
    problem: Problem,
    span: Span,
    marks: dict[str, Trace],
    *,
    truth: bool,
    legend: bool = True,
    clicks: str = "",
) -> Plot:
    """A plot on a line, with the traces that `posterior` fills and then `marks`."""
    (x,) = problem.axes
    band, mean, seen, f = ("lcb to ucb", "mean", "observed", "true f") if legend else [""] * 4
    edge = {"color": palette.CLEAN, "width": 1}
    traces = {
        "band": plots.area(palette.CLEAN, band, line=edge, given=True),
        "mean": plots.line(palette.CLEAN, mean, width=2, given=True),
        **({"f": plots.line(palette.TRUTH, f, x, problem.f, width=2, dash="dash")} if truth else {}),
        "seen": plots.points(palette.INK, seen, size=8, given=True),
    }
    return plots.plot(title, plots.axis("x", *cells(x)), plots.axis("", *span), traces | marks, clicks=clicks)


def posterior(problem: Problem, belief: Belief, seen: Indices, y: Floats) -> Shown:
    (x,) = problem.axes
    return {"band": outline(x, belief.lcb, belief.ucb), "mean": xy(x, belief.mean), "seen": xy(x[seen], y)}


def neighbourhood(problem: Problem, candidate: int, span: Span) -> Shown:
    """On a line, a candidate's members as a strip of full height."""
    (x,), members = problem.axes, problem.neighbourhoods.members(candidate)
    half = (x[1] - x[0]) / 2
    return box((x[members[0]] - half, x[members[-1]] + half), span)


def strip(colour: str, name: str = "", **more: Any) -> Trace:
    return plots.area(colour, name, fillcolor=palette.tint(colour, 0.14), **more)


def map_plot(
    title: str, problem: Problem, traces: dict[str, Trace], labels: tuple[str, str], **layout: Any
) -> Plot:
    x, y = (
        plots.axis(label, *cells(axis), showgrid=False, mirror=True, constraintoward=side)
        for label, axis, side in zip(labels, problem.axes, ("left", "bottom"), strict=True)
    )
    return plots.plot(title, x, y, traces, **layout)


def ring(name: str = "", **more: Any) -> Trace:
    """An open circle, inside which another marker stays visible."""
    style = {"color": palette.INK, "size": 26, "symbol": "circle-open", "line": {"width": 2.5}}
    return plots.points(palette.INK, name, marker=style, cliponaxis=False, **more)


def placed(problem: Problem, points: ArrayLike) -> Shown:
    """Domain points of a map, by index."""
    return xy(*problem.points[np.asarray(points)].T)


def shares(values: Floats, span: Span) -> np.ndarray:
    """Where values lie in a span, from 0 to 1."""
    return np.clip((values - span[0]) / (span[1] - span[0] or 1), 0, 1)


def relief(problem: Problem, share: np.ndarray, colour: str = BLUE, size: int = 200) -> str:
    """The image for a map, in steps of colour whose edges are contour lines."""
    grid = share.astype(np.float32).reshape([len(axis) for axis in problem.axes]).T[::-1]
    smooth = np.asarray(Image.fromarray(grid).resize((size, size), Image.Resampling.BILINEAR))
    steps = images.shade(np.linspace(0, 1, LEVELS) ** 1.15, colour).astype(np.float32)
    return images.png(steps.take(np.minimum(smooth * LEVELS, LEVELS - 1).astype(int), axis=0))
