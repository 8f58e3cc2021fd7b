"""The theorem: the generator's exact objective when the data are a fair coin."""

import numpy as np

from robustlab import gan
from robustlab.gan.transforms import sigmoid
from robustlab.lessons.gan.style import family_colour, named, verdict
from robustlab.lessons.gan.why import FLIPS
from robustlab.stage import Frame, Plot, Scene, palette, plots, singly
from robustlab.stage.additions import Addition
from robustlab.stage.text import number

# The fall to −∞ is as slow as p · log q, so q goes to 1e-300 for it to show at every p.
# Between the ends, q takes each hundredth, which is how exactly the sentence gives a minimum.
_HALF = np.r_[np.log(np.arange(51, 100) / np.arange(49, 0, -1)), 5, 6, 7, np.geomspace(8, 690, 10)]
_LOGITS = np.r_[-_HALF[::-1], 0, _HALF]
Q = sigmoid(np.column_stack([_LOGITS, -_LOGITS]))
TRUTH = len(_HALF)


def _curve(transform: str | gan.Transform, p: float) -> np.ndarray:
    return gan.objective(transform, p, [0.5, 0.5], Q)


def _plot(transform: gan.Transform, colour: str, low: float, high: float) -> Plot:
    return plots.plot(
        transform.label,
        plots.axis("the generator's chance of heads, q", -0.03, 1.03, dtick=0.25),
        plots.axis("objective J (lower is better)", low, high),
        {
            "honest": plots.line(
                palette.MUTED, "p = 0", Q[:, 0], _curve(transform, 0), dash="dot", given=True
            ),
            "attacked": plots.line(colour, "with flips", width=4),
            "truth": plots.points(palette.TRUTH, "the truth, q = ½", size=15, symbol="star"),
        },
    )


def _lowest(J: np.ndarray) -> str:
    noise = 1e-9 * np.abs(J).max()
    if np.ptp(J) <= noise:
        return "J is **the same for every q**"
    best = TRUTH if J[TRUTH] <= J.min() + noise else J.argmin()
    return f"its minimum is at **q = {round(Q[best, 0], 2):g}**"


def scene(choice: str | Addition) -> Scene:
    name, transform = named(choice)
    honest, robust = _curve(transform, 0), gan.conditions(transform).robust
    middle = [_curve(transform, p)[np.abs(_LOGITS) <= (np.inf if robust else 3)] for p in (0, 0.5)]
    low, high, margin = np.min(middle), np.max(middle), 0.08 * np.ptp(middle) or 1

    def frame(p: float) -> Frame:
        log, symmetric = _curve("log", p), _curve(transform, p)
        if log.argmin() == TRUTH:
            said = "the truth is the **global minimum**"
        elif log[TRUTH + 1] > log[TRUTH]:
            said = "the truth is **only a local minimum**, and J falls to −∞ at both ends"
        else:
            said = "the truth is **a maximum**, and J falls to −∞ at both ends"
        scaled = (
            f"J is {number(symmetric[0] / honest[0], 2)} times its value without flips, and "
            if robust
            else ""
        )
        return Frame(
            {
                key: {"attacked": {"x": Q[:, 0], "y": J}, "truth": {"x": [0.5], "y": [J[TRUTH]]}}
                for key, J in (("log", log), ("symmetric", symmetric))
            },
            f"At p = {p:.2f}, with log, {said}. With {transform.label}, {scaled}{_lowest(symmetric)}.",
            {
                f"{key} J at q = {q}": float(gan.objective(f, p, [0.5, 0.5], [q, 1 - q]))
                for key, f in (named("log"), (name, transform))
                for q in (0.5, 0.9, 0.99)
            },
        )

    return Scene(
        FLIPS,
        {
            "log": _plot(gan.TRANSFORMS["log"], palette.BASELINE, -1.9, -0.9),
            "symmetric": _plot(transform, family_colour(name), low - margin, high + margin),
        },
        frames=singly(lambda stop: frame(FLIPS.values[stop])),
        note="There are no networks and no training here. The discriminator is the best possible one for each q."
        + f" {verdict(transform)}" * (name == "own"),
    )
