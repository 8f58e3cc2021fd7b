"""Drag λ: what each column's perturbation can add to the error, and the worst case lining up.

The plane holds the error vector Xw − y and one direction at right angles to it. Points are complex numbers.
Both perturbations on show lie in this plane, so every length in the picture is the true one.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlab import lasso
from robustlab.functions import result_of
from robustlab.lasso.identity import direction
from robustlab.lasso.inputs import Array
from robustlab.lasso.solver import compact
from robustlab.lessons.lasso.settings import Settings, budgets, shown
from robustlab.stage import Bar, Bars, Frame, Plot, Scene, palette, plots, singly
from robustlab.stage.additions import Addition
from robustlab.stage.text import number

CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))
NAMED = 6
"""How many columns get a circle and a bar of their own."""


def scene(settings: Settings) -> Scene:
    data = settings.source.load()
    (X, y), refit = compact(data.X, data.y), settings.weights == "robust"
    axis = budgets(1.1 * lasso.lambda_max(X, y) if refit else 0.3, start=0.2)
    lams = np.array(axis.values)
    W = settings.w(X, y, lams)
    errors = shown(np.linalg.norm(y - W @ X.T, axis=1), data)
    order = np.argsort(-np.abs(W).max(axis=0), kind="stable")
    turns = np.exp(2j * np.pi * np.random.default_rng(settings.draw).random(len(order)))[order]
    longest = float((errors + lams * np.abs(W).sum(axis=1)).max()) or 1.0
    head, places = 0.035 * longest, 3 - int(np.floor(np.log10(longest)))

    def frame(index: int) -> Frame:
        w, error = W[index], float(errors[index])
        Z = lasso.worst_case(X, y, w, lams[index])
        push = np.linalg.norm(Z * w, axis=0)[order]
        reach, worst = float(push.sum()), float(shown(np.linalg.norm((X + Z) @ w - y), data))
        lined_up = error + np.cumsum([0, *push])
        scattered = error + np.cumsum([0, *push * turns])
        circles = lined_up[:-1, None][:NAMED] + push[:NAMED, None] * CIRCLE
        by_chance = float(abs(scattered[-1]))
        sentence = (
            f"At λ = {axis.labels[index]} the columns can add λ‖w‖₁ = {number(reach, 4)} to the error of "
            f"{number(error, 4)}. Random directions make the error {number(by_chance, 4)}. When all "
            f"point away from y, it is **{number(worst, 4)}**, the largest possible."
        )
        if not reach:
            why = "w = 0 and Z has no effect" if lams[index] else "Z = 0"
            sentence = (
                f"At λ = {axis.labels[index]}, {why}, so the worst error is ‖r‖₂ = **{number(error, 4)}**."
            )
        bars = [Bar("‖r‖₂", error / longest, number(error, 4), palette.CLEAN)]
        parts = [(data.names[j], size) for j, size in zip(order[:NAMED], push, strict=False)]
        parts += [(f"{len(push) - NAMED} more", push[NAMED:].sum())] * (len(push) > NAMED)
        bars += [
            Bar(f"+ {name[:12]}", size / longest, number(round(size, places), 4), palette.ADVERSARIAL)
            for name, size in parts
        ]
        bars += [
            Bar("= worst", worst / longest, number(worst, 4), palette.INK, bold=True),
            Bar("random", by_chance / longest, number(by_chance, 4), palette.VIOLET),
        ]
        picture = {
            "reach": xy(error + reach * CIRCLE),
            "circles": xy(np.column_stack([circles, np.full(len(circles), np.nan)])),
            "miss": arrows(np.array([0, error]), head),
            "random": arrows(scattered, head),
            "worst": arrows(lined_up, head),
        }
        numbers = {
            "nominal error": error,
            "worst error": worst,
            "random Z": by_chance,
            "w": w.tolist(),
        }
        if own := settings.own:
            tip, length = _by_user(own, data, w, float(lams[index]))
            sentence += f" With {own.name}, it is **{number(abs(tip), 4)}**."
            if length > lams[index] * (1 + 1e-6):
                sentence += f" But a column has the length {number(length)}, which is more than λ."
            picture["own"], numbers[own.name] = xy([error, tip]), abs(tip)
            bars.append(Bar(own.name[:14], min(abs(tip) / longest, 1), number(abs(tip), 4), palette.GOLD))
        return Frame({"plane": picture, "sum": {"bars": bars}}, sentence, numbers)

    return Scene(
        axis,
        {"plane": _plane(longest, settings.own), "sum": Bars("Each column adds λ times its weight's size")},
        singly(frame),
        columns=(1.65, 1),
        note=settings.source.note(data),
    )


def _by_user(own: Addition, data: lasso.Dataset, w: Array, lam: float) -> tuple[complex, float]:
    """Where the user's Z puts the prediction, turned about Xw − y into the plane, and Z's longest column."""
    call = partial(own.thing, data.X.copy(), data.y.copy(), w.copy(), lam)
    Z = result_of(call, f"At λ = {lam:g}, {own.name}", data.X.shape)
    miss = (data.X + Z) @ w - data.y
    u = direction(data.X @ w - data.y if shown(np.linalg.norm(data.X @ w - data.y), data) else miss)
    return complex(miss @ u, np.linalg.norm(miss - (miss @ u) * u)), float(np.linalg.norm(Z, axis=0).max())


def xy(points: ArrayLike) -> dict[str, Any]:
    """Complex numbers as a trace."""
    flat = np.ravel(points).astype(np.complex64)
    return {"x": flat.real.copy(), "y": flat.imag.copy()}


def arrows(joints: Array, head: float) -> dict[str, Any]:
    """Arrows from each joint to the next, as one broken line."""
    tails, tips = joints[:-1], joints[1:]
    barb = np.minimum(head, 0.5 * np.abs(tips - tails)) * np.exp(1j * np.angle(tails - tips))
    gap = np.full(len(tips), np.nan)
    return xy(
        np.column_stack(
            [tails, tips, gap, tips + barb * np.exp(0.45j), tips, tips + barb / np.exp(0.45j), gap]
        )
    )


def _plane(longest: float, own: Addition | None) -> Plot:
    """Framed on the lined-up arrows, so the largest disc may run off the edges."""
    tip = {"size": [0, 16], "symbol": "diamond", "color": palette.GOLD}
    mark = partial(plots.line, palette.GOLD, width=2, dash="dot", mode="lines+markers", marker=tip)
    return plots.plot(
        "Where the prediction can be pushed",
        plots.axis("Distance from y in the direction of Xw − y", -0.28 * longest, 1.03 * longest),
        plots.axis("", -0.4 * longest, 0.4 * longest, showticklabels=False),
        {
            "reach": plots.area(
                palette.ADVERSARIAL, "Any Z", fillcolor=palette.tint(palette.ADVERSARIAL, 0.1)
            ),
            "circles": plots.line(palette.MUTED, "One column", width=1.2),
            "miss": plots.line(palette.CLEAN, "No attack", width=4, given=True),
            "random": plots.line(palette.VIOLET, "A random Z", width=2),
            "worst": plots.line(palette.ADVERSARIAL, "The worst Z", width=4),
            **({"own": mark(own.name)} if own else {}),
            "y": plots.points(palette.INK, "", [0], [0], size=11, given=True),
            "y_label": plots.labels(
                palette.INK, [0], [0], text=["<b>y</b>  "], position="middle left", given=True
            ),
        },
        square=True,
    )
