"""Drag t: the inner problem of the Moreau envelope, and the Huber loss that its minima trace."""

import numpy as np

from robustlab.lessons.losses.drawing import xy
from robustlab.regression import moreau_by_search, moreau_objective, soft_threshold
from robustlab.regression.losses import HUBER
from robustlab.stage import Axis, Frame, Scene, palette, plots, singly
from robustlab.stage.text import number

T = np.arange(-40, 41) / 10
S = np.arange(-50, 51) / 10
TOLERANCE = 1e-9


def scene(eta: float) -> Scene:
    _, searched = moreau_by_search(T, eta)
    best, huber = soft_threshold(T, eta), HUBER.rho(T, eta)

    def frame(k: int) -> Frame:
        t, gap = T[k], abs(searched[k] - huber[k])
        where = (
            "|t| ≤ η, so the best s is **0** and all of t counts as noise"
            if abs(t) <= eta
            else f"the best s is **{number(best[k])}**, which leaves {number(t - best[k])} as noise"
        )
        return Frame(
            {
                "inner": {
                    "noise": xy(S, (S - t) ** 2 / 2),
                    "sum": xy(S, moreau_objective(S, t, eta)),
                    "level": xy([best[k], 5], [huber[k]] * 2),
                    "best": xy([best[k]], [huber[k]]),
                },
                "envelope": {
                    "traced": xy(T[: k + 1], searched[: k + 1]),
                    "level": xy([-5, t], [searched[k]] * 2),
                    "best": xy([t], [searched[k]]),
                },
            },
            f"At t = {number(t)}, {where}. A numerical search finds the minimum **{searched[k]:.6f}** and Huber's "
            f"formula gives **{huber[k]:.6f}**: they {'agree' if gap <= TOLERANCE else 'do not agree'} to 10⁻⁹.",
            {
                "minimiser": best[k],
                "minimum by search": searched[k],
                "Huber's loss": huber[k],
                "difference": gap,
            },
        )

    top = 1.3 * huber.max() + 0.5
    height = plots.axis("", -0.04 * top, top)
    marks = {
        "level": plots.line(palette.ROBUST, width=1.5, dash="dot"),
        "best": plots.points(palette.ROBUST, size=16),
    }
    inner = {
        "noise": plots.line(palette.BASELINE, "½(s − t)²", width=2, dash="longdash", given=True),
        "price": plots.line(palette.GOLD, "η|s|", S, eta * np.abs(S), width=2.5, dash="dot", given=True),
        "sum": plots.line(palette.INK, "their sum", width=3.5, given=True),
    }
    envelope = {
        "squared": plots.line(palette.BASELINE, "½t²", S, S**2 / 2, width=2, dash="longdash", given=True),
        "traced": plots.line(palette.ROBUST, "minima by search", width=7),
        "formula": plots.line(palette.INK, "Huber's formula", S, HUBER.rho(S, eta), width=1.5, dash="dash"),
    }
    return Scene(
        Axis.over("t", "t", T, start=2.5, text=number),
        {
            "inner": plots.plot("For this t, minimise over s", plots.axis("s", -5, 5), height, inner | marks),
            "envelope": plots.plot(
                "The minimum, for each t", plots.axis("t", -5, 5), height, envelope | marks
            ),
        },
        singly(frame),
    )
