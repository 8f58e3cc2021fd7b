"""Plotly figures in the app's one style, as plain dictionaries (building `go.Figure` costs more than a sweep).

Trace builders take any further Plotly attribute as a keyword. A named trace appears in the legend, and a
`given` one stays when the result is hidden. NaN breaks a line, so one trace can hold many segments.
"""

import html
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from robustlab.stage import palette
from robustlab.stage.panels import Plot, Trace

DOTTED: dict[str, Any] = {"mode": "lines+markers", "marker": {"size": 5}}
"""Keywords for a line that fills in stop by stop, so that a lone stop shows too."""


def _trace(mode: str, name: str, x: ArrayLike, y: ArrayLike, more: Trace) -> Trace:
    meta = {"given": more.pop("given", False), "legend": name}
    return {"type": "scatter", "mode": mode, "x": x, "y": y, "meta": meta} | more


def line(
    colour: str,
    name: str = "",
    x: ArrayLike = (),
    y: ArrayLike = (),
    *,
    width: float = 3,
    dash: str = "solid",
    **more: Any,
) -> Trace:
    return _trace("lines", name, x, y, {"line": {"color": colour, "width": width, "dash": dash}} | more)


def points(
    colour: str,
    name: str = "",
    x: ArrayLike = (),
    y: ArrayLike = (),
    *,
    size: float = 9,
    symbol: str = "circle",
    **more: Any,
) -> Trace:
    return _trace("markers", name, x, y, {"marker": {"color": colour, "size": size, "symbol": symbol}} | more)


def area(colour: str, name: str = "", x: ArrayLike = (), y: ArrayLike = (), **more: Any) -> Trace:
    """A filled polygon, such as a band or a ball."""
    style: Trace = {"width": 0, "fill": "toself", "fillcolor": palette.tint(colour)}
    return line(colour, name, x, y, **style | more)


def labels(
    colour: str, x: ArrayLike = (), y: ArrayLike = (), *, position: str = "top center", **more: Any
) -> Trace:
    """Words on the plot. Give `text`, a list, here or in the frame; Plotly reads it as HTML."""
    style = {"textfont": {"color": colour}, "textposition": position, "cliponaxis": False}
    return _trace("text", "", x, y, style | more)


def axis(title: str, low: float, high: float, *, log: bool = False, **more: Any) -> dict[str, Any]:
    """A fixed axis, so that nothing jumps during a drag. The ends are in the data's units."""
    named = {"title": {"text": html.escape(title, quote=False), "standoff": 6}} if title else {}
    return {
        **named,
        "type": "log" if log else "linear",
        "range": [math.log10(low), math.log10(high)] if log else [low, high],
        "gridcolor": palette.GRID,
        "linecolor": palette.MUTED,
        "showline": True,
        "zeroline": False,
        "automargin": True,
        "exponentformat": "power",
    } | more


def plot(
    title: str,
    x: Mapping[str, Any],
    y: Mapping[str, Any],
    traces: Mapping[str, Trace],
    *,
    square: bool = False,
    clicks: str = "",
    **layout: Any,
) -> Plot:
    """A panel with two axes. Later traces lie on top. `square` gives both axes the same scale."""
    if square:
        x, y = {**x, "constrain": "domain"}, {**y, "constrain": "domain", "scaleanchor": "x"}
    style = {
        "xaxis": x,
        "yaxis": y,
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"color": palette.INK},
        "margin": {"l": 8, "r": 14, "t": 8, "b": 8},
        "showlegend": False,  # The stage draws a legend that wraps, above the axes.
    }
    return Plot(title, traces, style | layout, clicks)


def series(
    x: Sequence[float], numbers: Mapping[int, Mapping[str, Any]], names: Iterable[str]
) -> dict[str, Trace]:
    """For an `overview`: each named number against x, with a gap at each stop that has not arrived."""
    return {
        name: {"x": x, "y": [numbers.get(stop, {}).get(name) for stop in range(len(x))]} for name in names
    }
