"""Drag ε: f, its worst case g, and the robust optimum. No optimiser is involved."""

from dataclasses import replace

import numpy as np

from robustlab.lessons.stableopt import drawing
from robustlab.lessons.stableopt.drawing import marker, xy
from robustlab.lessons.stableopt.settings import Settings, fixed
from robustlab.stableopt import on_grid
from robustlab.stage import Axis, Frame, Scene, palette, plots, singly

RADII = np.arange(61) / 20


def scene(settings: Settings) -> Scene:
    base = replace(settings, eps=0).curve()
    (x,), f, peak = base.axes, base.f, base.optimum
    problems = [on_grid(f, x, eps=eps, kernel=base.kernel) for eps in RADII]
    best = np.array([problem.optimum if problem.regret(peak) else peak for problem in problems])
    robust, fragile = np.array([(problem.g.max(), problem.g[peak]) for problem in problems]).T
    # Along one hill the optimum drifts by a few cells at most from one ε to the next.
    jumps = np.flatnonzero(np.abs(np.diff(x[best])) > 0.5) + 1
    span = drawing.cover(f)

    def sentence(i: int) -> str:
        start = f"At ε = {RADII[i]:g} the"
        if robust[i] == fragile[i]:
            return (
                f"{start} highest peak, **x = {fixed(x[peak])}**, is also the robust optimum. "
                f"Its worst case is {fixed(robust[i])}."
            )
        passed = jumps[jumps <= i]
        moved = f" It last jumped at ε = {RADII[passed[-1]]:g}." if passed.size else ""
        return (
            f"{start} adversary can push the highest peak from {fixed(f[peak])} down to {fixed(fragile[i])}. "
            f"The robust optimum, **x = {fixed(x[best[i]])}**, has a worst case of **{fixed(robust[i])}**.{moved}"
        )

    def frame(i: int) -> Frame:
        return Frame(
            {
                "function": {
                    "g": xy(x, problems[i].g),
                    "ball": drawing.neighbourhood(problems[i], best[i], span),
                    "fall": xy(x[[peak, peak]], [f[peak], fragile[i]]),
                    "peak": xy(x[peak], fragile[i]),
                    "optimum": xy(x[best[i]], robust[i]),
                },
                "kept": {"peak": xy(RADII[i], fragile[i]), "optimum": xy(RADII[i], robust[i])},
            },
            sentence(i),
            {"robust optimum": x[best[i]], "its worst case": robust[i], "the peak's worst case": fragile[i]},
        )

    function = {
        "f": plots.line(palette.TRUTH, "f", x, f, width=2.5, dash="dash", given=True),
        "g": plots.line(palette.ROBUST, "worst case g", width=4),
        "ball": drawing.strip(palette.ADVERSARIAL, "ε-ball"),
        "fall": plots.line(palette.BASELINE, width=2, dash="dot"),
        "peak": marker(palette.BASELINE, "the peak's worst case", "triangle-down"),
        "optimum": marker(palette.ROBUST, "robust optimum", "star", 24),
    }
    kept = {
        "robust": plots.line(palette.ROBUST, "robust optimum", RADII, robust),
        "fragile": plots.line(palette.BASELINE, "highest peak", RADII, fragile, dash="dot"),
        "peak": marker(palette.BASELINE, "", "triangle-down"),
        "optimum": marker(palette.ROBUST, "", "star", 22),
    }
    height = plots.axis("", *span)
    return Scene(
        Axis.over("eps", "ε", RADII, start=0.8),
        {
            "function": plots.plot(
                "f, and its minimum within ε", plots.axis("x", x[0], x[-1]), height, function
            ),
            "kept": plots.plot("The worst case of each choice", plots.axis("ε", 0, RADII[-1]), height, kept),
        },
        frames=singly(frame),
        columns=(1.8, 1),
    )
