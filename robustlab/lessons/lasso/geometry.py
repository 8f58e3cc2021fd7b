"""Drag λ: what each column's perturbation can add to the miss, and the worst case lining up.

The plane holds the miss Xw − y and one direction at right angles to it. Points are complex numbers.
Both perturbations on show lie in this plane, so every length in the picture is the true one.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlab import lasso
from robustlab.lasso.inputs import Array
from robustlab.lessons.lasso.settings import Settings, budgets, shown
from robustlab.stage import Bar, Bars, Frame, Plot, Scene, palette, plots, singly
from robustlab.stage.text import number

CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))
NAMED = 6
"""How many columns get a circle and a bar of their own."""


def scene(settings: Settings) -> Scene:
    data = settings.source.load()
    refit = settings.weights == "robust"
    axis = budgets(1.1 * lasso.lambda_max(data.X, data.y) if refit else 0.3, start=0.2)
    lams = np.array(axis.values)
    W = settings.w(data, lams)
    errors = np.array([np.linalg.norm(data.y - data.X @ w) for w in (W if refit else W[:1])])
    errors = np.broadcast_to(shown(errors, data), len(lams))
    order = np.argsort(-np.abs(W).max(axis=0), kind="stable")
    pushes = lams[:, None] * np.abs(W[:, order])
    turns = np.exp(2j * np.pi * np.random.default_rng(settings.draw).random(len(order)))
    reaches = pushes.sum(axis=1)
    longest = float((errors + reaches).max()) or 1.0
    head, places = 0.035 * longest, 3 - int(np.floor(np.log10(longest)))

    def frame(index: int) -> Frame:
        error, push, reach = float(errors[index]), pushes[index], float(reaches[index])
        lined_up = error + np.cumsum([0, *push])
        scattered = error + np.cumsum([0, *push * turns])
        circles = lined_up[:-1, None][:NAMED] + push[:NAMED, None] * CIRCLE
        by_chance, worst = float(abs(scattered[-1])), error + reach
        sentence = (
            f"At λ = {axis.labels[index]} the columns can add λ‖w‖₁ = {number(reach, 4)} to the error of "
            f"{number(error, 4)}. Pointing at random they give {number(by_chance, 4)}; lined up with the miss, "
            f"**{number(worst, 4)}**, and nothing does worse."
        )
        if not reach:
            why = "w = 0, so Z has nothing to act on" if lams[index] else "Z = 0"
            sentence = (
                f"At λ = {axis.labels[index]}, {why}: the worst error is ‖r‖₂ = **{number(error, 4)}**."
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
            "w": W[index].tolist(),
        }
        return Frame({"plane": picture, "sum": {"bars": bars}}, sentence, numbers)

    return Scene(
        axis,
        {"plane": _plane(longest), "sum": Bars("Each column adds λ times its weight's size")},
        singly(frame),
        columns=(1.65, 1),
        note=settings.source.note(data),
    )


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


def _plane(longest: float) -> Plot:
    """Framed on the lined-up arrows, so the largest disc may run off the edges."""
    return plots.plot(
        "Where the prediction can be pushed",
        plots.axis("Distance from y along the miss Xw − y", -0.28 * longest, 1.03 * longest),
        plots.axis("", -0.4 * longest, 0.4 * longest, showticklabels=False),
        {
            "reach": plots.area(
                palette.ADVERSARIAL, "Any Z", fillcolor=palette.tint(palette.ADVERSARIAL, 0.1)
            ),
            "circles": plots.line(palette.MUTED, "One column", width=1.2),
            "miss": plots.line(palette.CLEAN, "The miss", width=4, given=True),
            "random": plots.line(palette.VIOLET, "A random Z", width=2),
            "worst": plots.line(palette.ADVERSARIAL, "The worst Z", width=4),
            "y": plots.points(palette.INK, "", [0], [0], size=11, given=True),
            "y_label": plots.labels(
                palette.INK, [0], [0], text=["<b>y</b>  "], position="middle left", given=True
            ),
        },
        square=True,
    )
