"""The plots that the views share: data with its fits, a curve per loss, and a loss above its influence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import Fits
from robustlab.regression import LOSSES, Fit
from robustlab.regression.losses import Array
from robustlab.stage import Plot, palette, plots
from robustlab.stage.panels import Trace
from robustlab.stage.scene import Numbers
from robustlab.stage.text import number

TITLES = {"squared": "Squared", "absolute": "Absolute"} | {name: loss.title for name, loss in LOSSES.items()}
STYLES = dict.fromkeys(LOSSES, (palette.VIOLET, "dashdot", "triangle-up")) | {
    "squared": (palette.BASELINE, "longdash", "square"),
    "absolute": (palette.GOLD, "dot", "diamond"),
    "huber": (palette.ROBUST, "solid", "circle"),
}
Span = tuple[float, float]
XY = dict[str, Any]


def xy(x: Any, y: Any) -> XY:
    return {"x": x, "y": y}


def curve(loss: str, x: Any = (), y: Any = (), *, named: bool = False, **more: Any) -> Trace:
    colour, dash, _ = STYLES[loss]
    return plots.line(colour, TITLES[loss] * named, x, y, dash=dash, **{"width": 3.5} | more)


def dots(losses: Sequence[str], **more: Any) -> Trace:
    """One marker for each loss, in a single trace."""
    colours, _, symbols = zip(*(STYLES[loss] for loss in losses), strict=True)
    marker = {"color": colours, "symbol": symbols, "size": 12, "line": {"color": palette.PAPER, "width": 1}}
    return plots.points(palette.INK, marker=marker, **more)


def span(*values: Array, margin: float = 0.06) -> Span:
    joined = np.concatenate([np.ravel(each) for each in values])
    low, high = float(joined.min()), float(joined.max())
    room = margin * (high - low) or abs(high) / 10 or 1
    return low - room, high + room


def distance(fit: Fit, other: Fit, X: Array) -> float:
    """The root mean square gap between two fits' predictions. Rounding error counts as none."""
    mine, theirs = fit.predict(X), other.predict(X)
    gap, size = np.abs(mine - theirs), np.abs(theirs).max()
    return float(np.sqrt(np.mean((gap / gap.max()) ** 2)) * gap.max()) if gap.max() > 1e-11 * size else 0.0


def called(loss: str) -> str:
    """A loss's name inside a sentence."""
    return loss if loss in ("squared", "absolute", "truncated") else TITLES[loss]


def ranking(values: Mapping[str, float], digits: int = 2) -> str:
    """Each loss with its value, the least in bold: squared 3.1, absolute **0.2**, Huber 0.4."""
    texts = {loss: number(value, digits + (value >= 99)) for loss, value in values.items()}
    best = texts[min(values, key=values.__getitem__)] if len(set(texts.values())) > 1 else None
    return ", ".join(
        f"{called(loss)} {f'**{text}**' if text == best else text}" for loss, text in texts.items()
    )


def caveat(fits: Fits) -> str:
    unsettled = [called(loss) for loss, fit in fits.items() if not fit.converged]
    return f" Did not converge: {', '.join(unsettled)}." if unsettled else ""


def coefficients(fits: Fits) -> Numbers:
    return {
        f"{loss}: intercept, coefficients": [fit.intercept, *fit.coef.tolist()] for loss, fit in fits.items()
    }


class Scatter:
    """The data and its fits: lines through the points or, with several predictors, fitted against observed.

    The axes hold the data and the `room` that a view asks for. A point beyond them is drawn on their edge.
    """

    def __init__(self, sample: Sample, x_room: Iterable[float] = (), y_room: Iterable[float] = ()) -> None:
        self.sample, self.rows = sample, sample.shown
        self.y = span(sample.data.y[self.rows], np.array(list(y_room)))
        self.x = span(sample.data.X[self.rows, 0], np.array(list(x_room))) if sample.simple else self.y

    def plot(self, traces: Mapping[str, Trace], title: str = "") -> Plot:
        data = self.sample.data
        if self.sample.simple:
            x, y = plots.axis(data.predictors[0], *self.x), plots.axis(data.response, *self.y)
            return plots.plot(title or "The data and the fits", x, y, traces, clicks="points")
        diagonal = plots.line(palette.MUTED, "", self.x, self.y, width=1.5, given=True)
        x, y = plots.axis(f"observed {data.response}", *self.x), plots.axis("fitted", *self.y)
        return plots.plot("Fitted against observed", x, y, {"diagonal": diagonal, **traces})

    def fit_traces(self, losses: Sequence[str]) -> dict[str, Trace]:
        """Huber's solid line comes first, so that it hides none of the broken ones."""
        return {
            loss: curve(loss, named=True)
            if self.sample.simple
            else plots.points(STYLES[loss][0], TITLES[loss], size=9, symbol=STYLES[loss][2], opacity=0.8)
            for loss in sorted(losses, key=lambda loss: loss != "huber")
        }

    def data_traces(self, bad: str = "") -> dict[str, Trace]:
        """With several predictors these are marks along the bottom, at the observed values."""
        clean = plots.points(palette.CLEAN, size=8 if len(self.rows) < 150 else 6, given=True)
        traces = {"clean": clean}
        if bad:
            traces["bad"] = plots.points(palette.ADVERSARIAL, bad, size=10, symbol="x", given=True)
        return traces

    def fit(self, fit: Fit, X: Array, y: Array) -> XY:
        if self.sample.simple:
            return xy(self.x, fit.predict(self.x))
        return self._inside(y[self.rows], fit.predict(X[self.rows]))

    def points(self, X: Array, y: Array, which: Array | None = None) -> XY:
        rows = self.rows if which is None else self.rows[which[self.rows]]
        return self._inside(
            X[rows, 0] if self.sample.simple else y[rows], y[rows] if self.sample.simple else None
        )

    def frame(self, X: Array, y: Array, bad: Array, fits: Fits) -> dict[str, XY]:
        lines = {loss: self.fit(fit, X, y) for loss, fit in fits.items()}
        return {"clean": self.points(X, y, ~bad), "bad": self.points(X, y, bad)} | lines

    def _inside(self, x: Array, y: Array | None) -> XY:
        (left, right), (bottom, top) = (
            np.array(ends) @ [[0.98, 0.02], [0.02, 0.98]] for ends in (self.x, self.y)
        )
        return xy(x.clip(left, right), np.full(len(x), bottom) if y is None else y.clip(bottom, top))


class Race:
    """One curve per loss against the slider, which fills in as the stops arrive."""

    def __init__(self, losses: Sequence[str], stops: Sequence[float], quantity: str) -> None:
        self.losses, self.stops, self.quantity = losses, stops, quantity

    def plot(self, title: str, x: str, y: Mapping[str, Any], *, named: bool = False) -> Plot:
        traces = {loss: curve(loss, named=named) for loss in self.losses} | {"now": dots(self.losses)}
        return plots.plot(title, plots.axis(x, *span(np.array(self.stops), margin=0.03)), y, traces)

    def frame(self, index: int, values: Mapping[str, float]) -> dict[str, XY]:
        return {"now": xy([self.stops[index]] * len(values), list(values.values()))}

    def numbers(self, values: Mapping[str, float]) -> dict[str, float]:
        return {f"{loss}: {self.quantity}": value for loss, value in values.items()}

    def overview(self, numbers: Mapping[int, Numbers]) -> dict[str, XY]:
        return {
            loss: xy(
                self.stops,
                [numbers.get(k, {}).get(f"{loss}: {self.quantity}") for k in range(len(self.stops))],
            )
            for loss in self.losses
        }


def stacked(
    title: str,
    t: Mapping[str, Any],
    upper: Span,
    lower: Span,
    losses: Mapping[str, Trace],
    pulls: Mapping[str, Trace],
) -> Plot:
    """Losses above their derivatives, on one residual axis."""
    traces = {f"{name}_loss": trace | {"yaxis": "y2"} for name, trace in losses.items()}
    traces |= {f"{name}_pull": trace for name, trace in pulls.items()}
    below = plots.axis("influence ρ′", *lower, domain=[0, 0.46], zeroline=True, zerolinecolor=palette.MUTED)
    plot = plots.plot(title, t, below, traces)
    return replace(plot, layout={**plot.layout, "yaxis2": plots.axis("loss ρ", *upper, domain=[0.54, 1])})
