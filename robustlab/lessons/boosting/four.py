"""Drag the noise rate on four points, and watch the minimiser's boundary cross two of them."""

from dataclasses import dataclass

import numpy as np

from robustlab import boosting
from robustlab.boosting import Array
from robustlab.lessons.boosting import style
from robustlab.stage import Axis, Frame, Plot, Scene, palette, plots, singly
from robustlab.stage.text import number

LOSSES = ("exponential", "logistic", "linear")
_COARSE = np.outer([1e-6, 1e-5, 1e-4, 1e-3], [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8]).ravel()
RATES = np.round([*_COARSE, *np.arange(10, 100, 5) / 1000, *np.arange(10, 50, 3) / 100], 9)


@dataclass(frozen=True)
class Settings:
    loss: str = "exponential"
    gamma: float = 0.05


def rate_text(rate: float) -> str:
    return f"{np.format_float_positional(100 * rate, 6, trim='-')}%"


def scene(settings: Settings) -> Scene:
    points, loss = boosting.four_points(settings.gamma), settings.loss
    weights = {name: boosting.minimiser(points, RATES, name) for name in boosting.CURVATURES}
    weights["linear"] = np.outer(1 - 2 * RATES, points.mean(axis=0))  # Its gradient, the same at every w.
    angles = {name: np.degrees(np.arctan2(w[:, 1], w[:, 0])) for name, w in weights.items()}
    axis = Axis.over("eps", "noise ε", RATES, start=0.1, text=rate_text)

    def frame(index: int) -> Frame:
        w, angle = weights[loss][index], angles[loss][index]
        normal = w / np.linalg.norm(w)
        edge = 3 * np.array([-normal[1], normal[0]])
        side = np.array([edge, -edge, -edge - 3 * normal, edge - 3 * normal])
        wrong = points @ w <= 0
        subject = "the linear loss's direction" if loss == "linear" else f"the {loss} loss's minimiser"
        outcome = (
            f"gets **{wrong.sum()} of the 4 points wrong**, which is no better than guessing"
            if wrong.any()
            else "gets **all 4 points right**"
        )
        return Frame(
            {
                "plane": {
                    "negative": {"x": side[:, 0].tolist(), "y": side[:, 1].tolist()},
                    "boundary": {"x": side[:2, 0].tolist(), "y": side[:2, 1].tolist()},
                    "w": {"x": [0, 0.3 * normal[0]], "y": [0, 0.3 * normal[1]]},
                    "w_label": {"x": [0.33 * normal[0]], "y": [0.33 * normal[1]]},
                    "wrong": {"x": points[wrong, 0], "y": points[wrong, 1]},
                },
                "angle": {"now": {"x": [RATES[index]], "y": [angle]}},
            },
            f"With {axis.labels[index]} of the labels flipped, {subject}, w = ({number(w[0], 4)}, "
            f"{number(w[1], 4)}), has turned {angle:.1f}° and {outcome}.",
            {"w": w.tolist(), "angle": angle, "error": wrong.mean()},
        )

    return Scene(
        axis,
        {"plane": _plane(points, loss), "angle": _angles(angles, loss)},
        singly(frame),
        columns=(1.35, 1),
        note="The “puller” turns w upwards. The two “penalisers” are the points that this puts on the wrong side.",
    )


def _plane(points: Array, loss: str) -> Plot:
    x, y = points[:3].T.tolist()
    colour, top = style.COLOURS[loss], max(0.52, y[1] + 0.12)
    arrow = {"symbol": "arrow", "angleref": "previous", "size": [0, 15], "color": colour}
    return plots.plot(
        "Four points, all labelled +1",
        plots.axis("First weak learner", -0.33, 1.1),
        plots.axis("Second weak learner", top - max(0.93, top + 0.25), top),
        {
            "negative": plots.area(palette.MUTED, "Predicted −1"),
            "truth": plots.line(
                palette.TRUTH, "Perfect boundary", [0, 0], [-2, 2], width=1.5, dash="dot", given=True
            ),
            "boundary": plots.line(colour, "Learned"),
            "w": plots.line(colour, width=2, mode="lines+markers", marker=arrow),
            "w_label": plots.labels(colour, text=["<b>w</b>"], position="middle center"),
            "points": plots.points(palette.CLEAN, "", x, y, size=12, given=True),
            "wrong": plots.points(palette.ADVERSARIAL, "Wrong", size=17, symbol="x"),
            "names": plots.labels(
                palette.INK,
                [1.06, x[1] - 0.03, -0.015],
                np.add(y, [0.03, 0.03, 0]).tolist(),
                text=["large margin", "puller", "2 penalisers"],
                textposition=["top left", "top right", "middle left"],
                given=True,
            ),
        },
        square=True,
    )


def _angles(angles: dict[str, Array], loss: str) -> Plot:
    ticks, ends = [1e-6, 1e-4, 1e-2, 0.5], [7e-7, 0.6]
    return plots.plot(
        "How far w has turned",
        plots.axis("Noise rate ε", *ends, log=True, tickvals=ticks, ticktext=[*map(rate_text, ticks)]),
        plots.axis("", -2, 80, tickvals=[0, 15, 30, 45, 60, 75], ticksuffix="°"),
        {
            "lost": plots.area(palette.ADVERSARIAL, "", [*ends, *ends[::-1]], [45, 45, 80, 80], given=True),
            "lost_label": plots.labels(
                palette.ADVERSARIAL,
                [1e-6],
                [74],
                text=["2 points are wrong"],
                position="middle right",
                given=True,
            ),
            **{name: style.curve(name, RATES, angles[name]) for name in LOSSES},
            "now": style.marks(loss, size=15),
        },
    )
