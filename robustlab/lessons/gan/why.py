"""Why symmetry helps: f beside its mirror image, and the feedback that the generator can expect."""

from dataclasses import dataclass

import numpy as np

from robustlab import gan
from robustlab.lessons.gan.style import LABELS, family_colour, named
from robustlab.stage import Axis, Frame, Line, Lines, Scene, palette, plots, singly
from robustlab.stage.additions import Addition
from robustlab.stage.text import number

FLIPS = Axis.over("p", "p", np.arange(50) / 100, start=0.3, text="{:.2f}".format)
SCORES = np.array([1e-6, 1e-4, *np.linspace(0, 1, 201)[1:-1], 1 - 1e-4, 1 - 1e-6])
NOISE = 1e-12  # the rounding error of a numerical slope


@dataclass(frozen=True)
class Settings:
    transform: str | Addition = "linear"
    skew: float = 0


def reversal(feedback: np.ndarray) -> float:
    """The highest score at which the expected feedback is negative, or 0."""
    if not (feedback < -NOISE).any():
        return 0
    last = np.flatnonzero(feedback < -NOISE)[-1]
    return float(np.interp(0, feedback[last : last + 2], SCORES[last : last + 2]))


def _where(feedback: np.ndarray) -> str:
    """With a user's f, the feedback may reverse anywhere."""
    negative, end = np.flatnonzero(feedback < -NOISE), number(reversal(feedback), 2)
    if not negative.size:
        return "**never reverses**" if (feedback > NOISE).any() else "**is zero**"
    if not (feedback[: negative[-1]] > NOISE).any():
        return (
            "**reverses** at every D" if negative[-1] == len(SCORES) - 1 else f"**reverses** where D < {end}"
        )
    return f"**reverses** at some D between {round(1 - reversal(feedback[::-1]), 2):g} and {end}"


def _reversed(feedback: np.ndarray, end: float) -> dict[str, np.ndarray]:
    """The area between the negative feedback and zero."""
    return {"x": np.r_[0, SCORES[end > SCORES], end], "y": np.r_[0, np.minimum(feedback[end > SCORES], 0), 0]}


def _span(low: float, high: float, *curves: np.ndarray) -> tuple[float, float]:
    """The usual range, or a wider one where a curve leaves it at middling scores."""
    middle = np.array(curves)[:, np.abs(SCORES - 0.5) <= 0.35]
    return min(low, 1.1 * middle.min()), max(high, 1.1 * middle.max())


def _checklist(f: gan.Transform) -> list[Line]:
    found = gan.conditions(f)
    gap = "" if found.symmetric else f"off by up to {number(found.asymmetry, 2)}"
    return [
        Line("strictly increasing", "ok" if found.increasing else "fail"),
        Line("differentiable", "ok" if found.differentiable else "fail"),
        Line("f(a) = −f(1 − a)", "ok" if found.symmetric else "fail", gap),
    ]


def scene(settings: Settings) -> Scene:
    name, unskewed = named(settings.transform)
    chosen, heights, pushes = gan.skewed(unskewed, settings.skew), (-1.5, 1.5), (-0.5, 0.75)
    if name == "own":
        heights = _span(*heights, unskewed(SCORES), -unskewed(SCORES))
        pushes = _span(*pushes, *(gan.expected_feedback(unskewed, p, SCORES) for p in (0, 0.5)))
    both = {"log": (gan.TRANSFORMS["log"], palette.BASELINE), "chosen": (chosen, family_colour(name))}
    shapes, curves = {}, {"zero": plots.line(palette.MUTED, "", [0, 1], [0, 0], width=1, given=True)}
    for key, (f, colour) in both.items():
        values = f(SCORES)
        shapes[key] = plots.line(colour, f.label, SCORES, values, given=True)
        shapes[f"{key}-mirror"] = plots.line(
            colour, "", SCORES, -values[::-1], dash="dot", width=6, given=True
        )
        curves[f"{key}-reversed"] = plots.area(palette.ADVERSARIAL, "reversed" * (key == "log"))
        curves[key] = plots.line(colour, f.label, dash="dash" if key == "log" else "solid")

    def frame(p: float) -> Frame:
        shown, below, said = {}, {}, {}
        for key, (f, _) in both.items():
            push = gan.expected_feedback(f, p, SCORES)
            below[key], said[key] = reversal(push), _where(push)
            shown[key] = {"x": SCORES.astype(np.float32), "y": push.astype(np.float32)}
            shown[f"{key}-reversed"] = _reversed(push, below[key])
        return Frame(
            {"feedback": shown},
            f"At p = {p:.2f} the standard GAN's feedback {said['log']}"
            + (", so the worst fakes are pushed away from the data. " if below["log"] else ". ")
            + f"With {chosen.label} it {said['chosen']}.",
            {"log reverses below": below["log"], "chosen f reverses below": below["chosen"]},
        )

    return Scene(
        FLIPS,
        {
            "shape": plots.plot(
                "f(a), and −f(1 − a) dotted",
                plots.axis("score a", 0, 1),
                plots.axis("", *heights),
                shapes,
            ),
            "feedback": plots.plot(
                "The generator's expected feedback",
                plots.axis("honest score D of a fake", 0, 1),
                plots.axis("push towards real", *pushes, nticks=7),
                curves,
            ),
            "log": Lines(LABELS["log"]),
            "chosen": Lines(chosen.label),
        },
        frames=singly(lambda stop: frame(FLIPS.values[stop])),
        constant={key: {"lines": _checklist(f)} for key, (f, _) in both.items()},
        grid=("shape feedback log", "shape feedback chosen"),
        columns=(1, 1.2, 0.6),
        note="The conditions are checked numerically, at scores from 0.001 to 0.999.",
    )
