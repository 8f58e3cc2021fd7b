"""What this lesson's plots share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor

from robustlab.attacks import curves
from robustlab.stage import Axis, Plot, images, palette, plots
from robustlab.stage.panels import Trace

SHARE = plots.axis("", -0.03, 1.03, tickformat=".0%")
NOW = plots.line(palette.INK, width=1.5, given=True)
"""The upright line that follows the slider."""


def eps_axis(axis: Axis) -> dict[str, Any]:
    ticks: dict[str, Any] = {}
    if axis.labels[-1].endswith("/255"):
        ticks = {"tickvals": [k / 255 for k in (0, 4, 8, 12)], "ticktext": ["0", "4/255", "8/255", "12/255"]}
    return plots.axis("ε", -0.01 * axis.values[-1], 1.01 * axis.values[-1], **ticks)


def upright(at: float, low: float = -0.03, high: float = 1.03) -> Trace:
    return {"x": [at, at], "y": [low, high]}


def curve(points: Tensor, radii: Sequence[float]) -> dict[str, Any]:
    """The accuracy at each of the radii, from breaking points."""
    return {"x": radii, "y": [curves.accuracy(points, eps) for eps in radii]}


def regions(lead: np.ndarray) -> str:
    """A picture of two classes and the boundary between them, from a smooth function that is 0 there."""
    cells = lead / (np.hypot(*np.gradient(lead)) + 1e-9)  # About the distance to the boundary.
    pixels = images.shade(np.sign(lead), palette.TEAL, palette.GOLD, 0.2)
    pixels[np.abs(cells) < 0.8] = images.shade(np.ones(1), palette.MUTED)
    return images.png(pixels[::-1])


def square(title: str, low: float, high: float, traces: dict[str, Trace], clicks: str = "") -> Plot:
    """A picture of the plane, kept directly under its title."""
    axis = plots.axis("", low, high, visible=False)
    return plots.plot(title, axis, axis | {"constraintoward": "top"}, traces, square=True, clicks=clicks)
