"""Drag λ: weights reach zero, and the robust fit trades a little nominal error for a lot of worst case."""

import html
from dataclasses import replace
from itertools import cycle

import numpy as np

from robustlab import lasso
from robustlab.lasso.inputs import Array
from robustlab.lessons.lasso.settings import Settings, budgets, shown
from robustlab.stage import Frame, Line, Lines, Plot, Scene, palette, plots, singly
from robustlab.stage.text import number

NAMED = 10
COLOURS = (palette.CLEAN, palette.GOLD, palette.VIOLET, palette.TEAL, palette.INK)


def scene(settings: Settings) -> Scene:
    data = settings.source.load()
    top = lasso.lambda_max(data.X, data.y)
    axis = budgets(1.1 * top, start=0.45 * top)
    lams = np.array(axis.values)
    path = lasso.path(data.X, data.y, lams)
    path = replace(path, error=shown(path.error, data), objective=shown(path.objective, data))
    nominal = float(path.error[0])
    attacked = nominal + lams * np.abs(path.coef[0]).sum()
    named = np.argsort(-np.abs(path.coef).max(axis=0), kind="stable")[:NAMED]
    low, high = min(path.coef.min(), 0), max(path.coef.max(), 0)
    pad, ceiling = 0.07 * (high - low) or 1.0, 1.6 * float(np.linalg.norm(data.y))
    span = (float(low - pad), float(high + pad))
    terms, fits = ("intercept", *data.names), np.column_stack(data.in_units(path.coef))
    real = settings.source.kind != "sparse"  # Synthetic data has no units of its own.

    def frame(index: int) -> Frame:
        lam, w, at = lams[index], path.coef[index], axis.labels[index]
        kept = np.count_nonzero(w)
        error, worst = path.error[index], path.objective[index]
        if lam == 0:
            sentence = f"At λ = 0 nobody attacks, and the robust fit is least squares, with error {number(error, 4)}."
        else:
            state = f"**{kept} of {len(w)}** weights are not 0" if kept else "**every weight is 0**"
            sentence = (
                f"At λ = {at}, {state}. The worst-case error is **{number(worst, 4)}** for the robust fit and "
                f"**{number(attacked[index], 4)}** for least squares. Without an attack, the errors are "
                f"{number(error, 4)} and {number(nominal, 4)}."
            )
        fit = list(zip(terms, fits[index], fits[0], strict=True))
        listed = [Line(f"{name}: **{number(ours, 4)}** ({number(plain, 4)})") for name, ours, plain in fit]
        alive = w[named][w[named] != 0]
        return Frame(
            {
                "weights": {
                    "now": {"x": [lam, lam], "y": span},
                    "dots": {"x": [lam] * len(alive), "y": alive},
                },
                "errors": {
                    "now": {"x": [lam, lam], "y": [0, ceiling]},
                    "squares": {"x": [lam, lam], "y": [nominal, attacked[index]]},
                    "robust": {"x": [lam, lam], "y": [error, worst]},
                    "above": {"x": [lam] * int(attacked[index] > ceiling), "y": [0.98 * ceiling]},
                },
            }
            | ({"fit": {"lines": listed}} if real else {}),
            f"{sentence} The duality gap is {number(path.gap[index], 1)}.",
            {"objective": worst, "gap": path.gap[index], "intercept in the data's units": fits[index, 0]}
            | {f"w: {name}": value for name, value in zip(data.names, w, strict=True)}
            | {f"in the data's units: {name}": ours for name, ours, _ in fit[1:]}
            | {f"least squares in the data's units: {name}": plain for name, _, plain in fit},
        )

    errors = plots.plot(
        "Error at worst and without attack",
        plots.axis("λ", 0, lams[-1]),
        plots.axis("", 0, ceiling),
        {
            "now": plots.line(palette.MUTED, width=1.5, given=True),
            "squares_worst": plots.line(palette.BASELINE, "Least squares", lams, attacked, dash="longdash"),
            "squares_nominal": plots.line(palette.BASELINE, "", lams[[0, -1]], [nominal] * 2, dash="dot"),
            "robust_worst": plots.line(palette.ROBUST, "Robust fit", lams, path.objective),
            "robust_nominal": plots.line(palette.ROBUST, "", lams, path.error, dash="dot"),
            # A line of one point draws nothing, but has an entry in the legend.
            "key": plots.line(palette.INK, "No attack", [0], [nominal], dash="dot"),
            "squares": plots.points(palette.BASELINE, size=11, symbol="square"),
            "above": plots.points(palette.BASELINE, size=14, symbol="triangle-up"),
            "robust": plots.points(palette.ROBUST, size=12),
        },
    )
    hidden = f" The {NAMED} largest weights are drawn." * (len(data.names) > NAMED)
    return Scene(
        axis,
        {"weights": _weights(data, path, named, span, top), "errors": errors}
        | ({"fit": Lines("Robust fit (least squares)")} if real else {}),
        singly(frame),
        columns=(1.1, 1, 0.75) if real else (1.1, 1),
        note=settings.source.note(data) + hidden + " The list is in the data's own units." * real,
    )


def _weights(
    data: lasso.Dataset, path: lasso.Path, named: np.ndarray, span: tuple[float, float], top: float
) -> Plot:
    """Each path is named at its left end."""
    named = named[np.argsort(path.coef[0, named])]
    heights = _spread(path.coef[0, named], span)
    names = [name if len(name) <= 10 else f"{name[:9]}…" for name in (data.names[j] for j in named)]
    end = float(path.lams[-1])
    traces = {"now": plots.line(palette.MUTED, width=1.5, given=True)}
    for j, name, height, colour in zip(named, names, heights, cycle(COLOURS), strict=False):
        traces[f"path{j}"] = plots.line(colour, "", path.lams, path.coef[:, j].astype(np.float32), width=2.5)
        words = [html.escape(name) + " "]
        traces[f"name{j}"] = plots.labels(colour, [0], [height], text=words, position="middle left")
    traces["top"] = plots.labels(palette.MUTED, [top], [0], text=["λ<sub>max</sub><br>▾"])
    traces["dots"] = plots.points(palette.ROBUST, size=11)
    ticks = path.lams[:: 20 * (1 + (len(path.lams) > 130))]
    room = 0.04 + 0.022 * max(map(len, names))
    x = plots.axis("λ", -room * end, end, tickvals=ticks.tolist())
    return plots.plot("Weights of the robust fit", x, plots.axis("", *span), traces)


def _spread(heights: Array, span: tuple[float, float]) -> Array:
    """Move rising heights apart until there is room for a word at each, within the span."""
    gap = (span[1] - span[0]) / 19
    steps = gap * np.arange(len(heights))
    slack = heights - steps
    even = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return np.clip(even, span[0] + gap / 2, span[1] - gap / 2 - steps[-1]) + steps
