"""ε-regret against rounds for all five methods, filling in seed by seed, beside the theorem."""

from collections.abc import Iterator

import numpy as np

from robustlab import stableopt
from robustlab.lessons.stableopt.drawing import Shown, outline, xy
from robustlab.lessons.stableopt.settings import Settings, fixed
from robustlab.stableopt import METHODS
from robustlab.stableopt.checks import Floats
from robustlab.stage import Axis, Bar, Bars, Batch, Frame, Line, Lines, Scene, palette, plots
from robustlab.stage.text import number

STYLES = {
    "stableopt": (palette.ROBUST, "solid"),
    "gp-ucb": (palette.BASELINE, "dash"),
    "maximin-gp-ucb": (palette.GOLD, "dot"),
    "stable-gp-random": (palette.CLEAN, "dashdot"),
    "stable-gp-ucb": (palette.VIOLET, "longdash"),
}


def scene(settings: Settings) -> Scene:
    problem, rounds = settings.surface(), np.arange(1, settings.rounds + 1)
    largest = float(np.ptp(problem.g))
    top = largest or 1
    promise = stableopt.guarantee(problem, settings.rounds).regret
    curves: Shown = {}

    def theorem(t: int) -> list[Line]:
        empty = promise[t] >= largest
        verdict = "so the bound is useless" if empty else "so the bound may be useful"
        return [
            Line(
                "With a suitable kernel and a growing β, the regret is at most η with 95% probability.", "ok"
            ),
            Line(
                f"At round {t + 1}, its η is **at least {number(promise[t])}**. "
                f"No point has regret over {number(largest)}, {verdict}."
            ),
            Line(
                f"It does not cover the fixed β = {settings.beta:g} used here, or the other methods.", "fail"
            ),
        ]

    def frame(t: int, regrets: Floats) -> Frame:
        """From regrets[seed, method] at one round."""
        means = dict(zip(METHODS, regrets.mean(axis=0).tolist(), strict=True))
        leader, longest = min(means, key=means.__getitem__), max(means.values()) or 1
        bars = [
            Bar(METHODS[method], mean / longest, fixed(mean), STYLES[method][0], mean == means[leader])
            for method, mean in means.items()
        ]
        ahead = "No method is lower." if leader == "stableopt" else f"{METHODS[leader]} is lowest."
        return Frame(
            {
                "curves": {"now": xy([t + 1] * 2, [0, top])},
                "means": {"bars": bars},
                "theorem": {"lines": theorem(t)},
            },
            f"At round {t + 1}, over {len(regrets)} of {settings.seeds} seeds, StableOpt's mean ε-regret is "
            f"**{fixed(means['stableopt'])}** and GP-UCB's is **{fixed(means['gp-ucb'])}**. {ahead} "
            f"StableOpt reports the exact robust optimum on {np.sum(regrets[:, 0] == 0)} of them.",
            {"seeds": len(regrets), "least η": promise[t]} | means,
        )

    def stream() -> Iterator[Batch]:
        runs = []
        for seed in range(settings.seed, settings.seed + settings.seeds):
            runs.append(
                [
                    stableopt.optimize(problem, m, settings.rounds, seed, beta=settings.beta).regret
                    for m in METHODS
                ]
            )
            regrets = np.array(runs)
            errors = regrets.std(axis=0) / max(len(runs) - 1, 1) ** 0.5
            for method, mean, error in zip(METHODS, regrets.mean(axis=0), errors, strict=True):
                curves[method] = xy(rounds, mean)
                curves[f"{method}-band"] = outline(rounds, np.maximum(mean - 2 * error, 0), mean + 2 * error)
            frames = {t: frame(t, regrets[:, :, t]) for t in range(settings.rounds)}
            yield Batch(frames, f"{len(runs)} of {settings.seeds} seeds")

    traces = {f"{method}-band": plots.area(colour) for method, (colour, _) in STYLES.items()}
    for method, (colour, dash) in STYLES.items():
        traces[method] = plots.line(colour, METHODS[method], dash=dash, width=4 if dash == "solid" else 2.5)
    traces["now"] = plots.line(palette.INK, width=1.5, given=True)
    return Scene(
        Axis.over("round", "round", rounds, start=settings.rounds),
        {
            "curves": plots.plot(
                "ε-regret of the reported point",
                plots.axis("round", 0, 1.01 * settings.rounds),
                plots.axis("", -0.02 * top, top),
                traces,
            ),
            "means": Bars("Mean at this round"),
            "theorem": Lines("What StableOpt's theorem promises", given=True),
        },
        stream=stream,
        overview=lambda _: {"curves": curves},
        grid=("curves means", "curves theorem"),
        columns=(1.4, 1),
        rows=(1, 0),
        note=f"Bands are ± 2 standard errors over seeds {settings.seed} to {settings.seed + settings.seeds - 1}. "
        "All methods share each seed's starting points and noise.",
    )
