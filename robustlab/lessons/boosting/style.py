"""How each loss looks, in every view."""

from typing import Any

from numpy.typing import ArrayLike

from robustlab.stage import palette, plots
from robustlab.stage.panels import Trace

COLOURS = {
    "exponential": palette.BASELINE,
    "logistic": palette.GOLD,
    "sigmoid": palette.ROBUST,
    "linear": palette.TEAL,
}
DASHES = {"exponential": "solid", "logistic": "dash", "sigmoid": "solid", "linear": "dot"}
SYMBOLS = {"exponential": "square", "logistic": "diamond", "sigmoid": "circle", "linear": "triangle-up"}


def curve(loss: str, x: ArrayLike, y: ArrayLike, **more: Any) -> Trace:
    return plots.line(COLOURS[loss], loss.capitalize(), x, y, dash=DASHES[loss], **more)


def marks(loss: str, name: str = "", size: float = 13) -> Trace:
    return plots.points(COLOURS[loss], name, size=size, symbol=SYMBOLS[loss])
