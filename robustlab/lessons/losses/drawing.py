"""The plots that the views share: data with its fits, a curve per loss, and a loss above its influence."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import OWN, Fits
from robustlab.regression import LOSSES, Fit
from robustlab.regression.data import Data
from robustlab.regression.losses import Array
from robustlab.stage import Line, Lines, Plot, palette, plots
from robustlab.stage.panels import Trace
from robustlab.stage.scene import Numbers
from robustlab.stage.text import number

TITLES = {"squared": "Squared", "absolute": "Absolute"} | {name: loss.title for name, loss in LOSSES.items()}
FOURTH = palette.VIOLET, "dashdot", "triangle-up"
STYLES = dict.fromkeys(LOSSES, FOURTH) | {
    "squared": (palette.BASELINE, "longdash", "square"),
    "absolute": (palette.GOLD, "dot", "diamond"),
    "huber": (palette.ROBUST, "solid", "circle"),
    "simplex": (palette.TEAL, "solid", "triangle-up"),
}
Span = tuple[float, float]
XY = dict[str, Any]


def xy(x: Any, y: Any) -> XY:
    return {"x": x, "y": y}


def title_of(loss: str) -> str:
    return TITLES.get(loss) or loss.removeprefix(OWN)


def style_of(loss: str) -> tuple[str, str, str]:
    return STYLES.get(loss, FOURTH)


def curve(loss: str, x: Any = (), y: Any = (), *, named: bool = False, **more: Any) -> Trace:
    colour, dash, _ = style_of(loss)
    return plots.line(colour, title_of(loss) if named else "", x, y, dash=dash, **{"width": 3.5} | more)


def layered(losses: Sequence[str]) -> list[str]:
    """Huber's solid line is drawn first, so that it hides none of the broken ones."""
    return sorted(losses, key=lambda loss: loss != "huber")


def dots(losses: Sequence[str], **more: Any) -> Trace:
    """One marker for each loss, in a single trace."""
    colours, _, symbols = zip(*(style_of(loss) for loss in losses), strict=True)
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
    return loss if loss in ("squared", "absolute", "truncated") else title_of(loss)


def ranking(values: Mapping[str, float], digits: int = 2) -> str:
    """Each loss with its value, the least in bold: squared 3.1, absolute **0.2**, Huber 0.4."""
    texts = {loss: number(value, digits + (value >= 99)) for loss, value in values.items()}
    best = texts[min(values, key=values.__getitem__)] if len(set(texts.values())) > 1 else None
    return ", ".join(
        f"{called(loss)} {f'**{text}**' if text == best else text}" for loss, text in texts.items()
    )


def caveat(fits: Fits) -> str:
    unsettled = [called(loss) for loss, fit in fits.items() if not fit.converged]
    return f" These fits did not converge: {', '.join(unsettled)}." if unsettled else ""


def _values(fits: Fits) -> list[list[float]]:
    """A row for the intercept and for each coefficient, with a column for each loss."""
    return np.column_stack([np.r_[fit.intercept, fit.coef] for fit in fits.values()]).tolist()


def coefficients(data: Data, fits: Fits) -> dict[str, float]:
    """The same by name, for the download."""
    names = ["intercept", *(f"coefficient of {name}" for name in data.predictors)]
    rows = zip(names, _values(fits), strict=True)
    return {f"{loss}: {name}": w for name, row in rows for loss, w in zip(fits, row, strict=True)}


EQUATIONS = Lines("The fitted lines")


def equations(data: Data, fits: Fits) -> dict[str, Any]:
    """A frame's part for EQUATIONS: a line for each loss or, with several predictors, for each coefficient."""
    if len(data.predictors) > 1:
        rows = zip(["intercept", *data.predictors], _values(fits), strict=True)
        lines = [Line(f"**{name}**: {', '.join(number(w, 4) for w in row)}") for name, row in rows]
        return {"title": f"Coefficients: {', '.join(map(called, fits))}", "lines": lines}

    def line(loss: str, intercept: float, slope: float) -> Line:
        sign, x = "−" if slope < 0 else "+", data.predictors[0]
        return Line(f"**{title_of(loss)}**: {number(intercept, 4)} {sign} {number(abs(slope), 4)} · {x}")

    return {"lines": list(map(line, fits, *_values(fits)))}


def _holding(ends: Span, placed: Array) -> Span:
    """An axis that is widened only for a point placed at its edge or beyond."""
    if not placed.size:
        return ends
    room = 0.025 * float(np.ptp(np.r_[ends, placed.ravel()]))
    return min(ends[0], float(placed.min()) - room), max(ends[1], float(placed.max()) + room)


class Scatter:
    """The data and its fits: lines through the points or, with several predictors, fitted against observed.

    The axes hold the data and the `room` that a view asks for. A point beyond them is drawn on their edge.
    """

    def __init__(
        self,
        sample: Sample,
        x_room: Iterable[float] = (),
        y_room: Iterable[float] = (),
        clickable: bool = True,
    ) -> None:
        self.sample, self.rows, self.clickable = sample, sample.shown, clickable and sample.simple
        base, data = sample.base, sample.data
        self.x = self.y = _holding(
            span(base.y[sample.visible], np.array(list(y_room))), data.y[sample.placed]
        )
        if sample.simple:
            self.x = _holding(span(base.X[sample.visible], np.array(list(x_room))), data.X[sample.placed])

    @classmethod
    def spoiled(cls, sample: Sample, kind: str, eps: float) -> "Scatter":
        """With room for the bad points at any ε above 0, so that the axes stay still as ε changes."""
        X, y, _ = sample.drawn(kind).at(1 if eps else 0)
        y = y[sample.visible]
        return cls(sample, X[sample.visible, 0], np.quantile(y, [0.1, 0.9]) if kind == "tails" else y)

    def plot(self, traces: Mapping[str, Trace], title: str = "") -> Plot:
        data = self.sample.data
        if self.sample.simple:
            x, y = plots.axis(data.predictors[0], *self.x), plots.axis(data.response, *self.y)
            return plots.plot(
                title or "The data and the fits", x, y, traces, clicks="points" * self.clickable
            )
        diagonal = plots.line(palette.MUTED, "", self.x, self.y, width=1.5, given=True)
        x, y = plots.axis(f"observed {data.response}", *self.x), plots.axis("fitted", *self.y)
        return plots.plot("Fitted against observed", x, y, {"diagonal": diagonal, **traces})

    def fit_traces(self, losses: Sequence[str]) -> dict[str, Trace]:
        return {
            loss: curve(loss, named=True)
            if self.sample.simple
            else plots.points(
                style_of(loss)[0], title_of(loss), size=9, symbol=style_of(loss)[2], opacity=0.8
            )
            for loss in layered(losses)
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
        if not self.sample.simple:
            return self._inside(y[rows], None)
        ids = {"customdata": self.sample.ids[rows]} if self.clickable else {}
        return self._inside(X[rows, 0], y[rows]) | ids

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

    def plot(self, title: str, x: str | XY, y: Mapping[str, Any], *, names: Mapping[str, str] = {}) -> Plot:
        """`x` is an axis, or the title of one that spans the stops. `names` gives a legend."""
        traces = {loss: curve(loss, meta={"legend": names.get(loss, "")}) for loss in layered(self.losses)}
        across = plots.axis(x, *span(np.array(self.stops), margin=0.03)) if isinstance(x, str) else x
        return plots.plot(title, across, y, traces | {"now": dots(self.losses)})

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
