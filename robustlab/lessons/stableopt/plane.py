"""The 2-D benchmark, round by round: the truth, the posterior mean and the uncertainty."""

import numpy as np

from robustlab.lessons.stableopt import drawing
from robustlab.lessons.stableopt.drawing import Shown, marker, placed, relief, shares, xy
from robustlab.lessons.stableopt.settings import Settings, fixed
from robustlab.stableopt import METHODS
from robustlab.stableopt.algorithm import luck
from robustlab.stage import Axis, Frame, Scene, abandonable, palette, plots, singly
from robustlab.stage.text import number

CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 49))


def scene(settings: Settings) -> Scene:
    problem = settings.surface()
    name = METHODS[settings.method] if isinstance(settings.method, str) else settings.method.name
    f, peak = problem.f, int(problem.f.argmax())
    # The deepest valleys share one colour, which leaves more colours to tell the hills apart.
    heights = float(np.quantile(f, 0.1)), float(f.max())
    doubts = problem.kernel.sd / 1000, problem.kernel.sd
    playing, seen = settings.play(problem, settings.method), luck(problem, 0, settings.seed).starts
    kept: list[tuple[int, float, int, int, np.ndarray, np.ndarray]] = []

    def play_to(t: int) -> None:
        """Rounds are played only as far as they are needed. Whole posteriors are too large to keep."""
        for _ in abandonable(range(len(kept), t + 1)):
            step = next(playing)
            maps = step.after.mean.astype(np.float32), step.after.sd.astype(np.float32)
            kept.append((step.query, step.y, step.candidate, step.reported, *maps))

    def ball(centre: int) -> Shown:
        rim = complex(*problem.points[centre]) + settings.eps * CIRCLE
        return xy(rim.real, rim.imag)

    def where(point: int) -> str:
        return "({}, {})".format(*map(fixed, problem.points[point]))

    def frame(t: int) -> Frame:
        play_to(t)
        query, y, candidate, reported, mean, sd = kept[t]
        points = [*seen, *(past[0] for past in kept[: t + 1])]
        doubt = shares(np.log(np.maximum(sd, doubts[0])), tuple(np.log(doubts)))
        regret, asked = problem.regret(reported), placed(problem, query)
        return Frame(
            {
                "truth": {"ball": ball(reported), "report": placed(problem, reported)},
                "mean": {
                    "image": relief(problem, shares(mean, heights)),
                    "seen": placed(problem, np.unique(points)),
                    "ball": ball(candidate),
                    "query": asked,
                },
                "doubt": {"image": relief(problem, doubt, drawing.VIOLET), "query": asked},
            },
            f"In round {t + 1}, {name} queries {where(query)}, observes {fixed(y)} and reports "
            f"**{where(reported)}**. There f is {fixed(f[reported])}, and {fixed(problem.g[reported])} at worst. "
            f"The best worst case is {fixed(problem.g.max())}, so the **ε-regret is {fixed(regret)}**.",
            {"y": y, "regret": regret, "reported": problem.points[reported].tolist()},
        )

    colour = palette.ROBUST if settings.method == "stableopt" else palette.BASELINE
    colour = colour if isinstance(settings.method, str) else palette.GOLD
    panels = {
        "truth": (
            "The true f",
            {
                "peak": marker(palette.INK, "peak", "triangle-up", 13, **placed(problem, peak)),
                "optimum": drawing.ring("robust optimum", **placed(problem, problem.optimum)),
                "ball": plots.line(colour, width=3),
                "report": marker(colour, "report", "star", 19),
            },
        ),
        "mean": (
            "Posterior mean μ",
            {
                "seen": plots.points(palette.INK, "observed", size=5, cliponaxis=False, given=True),
                "ball": plots.line(palette.ADVERSARIAL, "ε-ball", width=3),
                "query": marker(palette.ADVERSARIAL, "query", "x"),
            },
        ),
        "doubt": ("Uncertainty σ", {"query": marker(palette.ADVERSARIAL, "query", "x")}),
    }
    return Scene(
        Axis.over("round", "round", range(1, settings.rounds + 1), start=1),
        {
            key: drawing.map_plot(title, problem, traces, ("x", "y"), square=True)
            for key, (title, traces) in panels.items()
        },
        frames=singly(frame),
        batch=25,
        constant={"truth": {"image": relief(problem, shares(f, heights))}},
        note=f"Blue strengthens as f rises from {number(heights[0])} to {number(heights[1])}. Violet strengthens as σ "
        f"rises from {number(doubts[0])} to {number(doubts[1])}, on a log scale.",
    )
