"""Black-box optimisation with no adversary: the prior, the posterior, and then GP-UCB round by round."""

from dataclasses import replace

import numpy as np

from robustlab.lessons.stableopt import drawing
from robustlab.lessons.stableopt.drawing import Shown, marker, spot, xy
from robustlab.lessons.stableopt.settings import Settings, fixed
from robustlab.lessons.stableopt.steps import Player
from robustlab.stableopt import GaussianProcess, Problem, random_function
from robustlab.stableopt.checks import Floats, Indices
from robustlab.stage import Axis, Frame, Line, Lines, Scene, palette, plots, singly

PARTS = (
    ("The prior", "A Gaussian process says which functions are likely before any query."),
    ("The posterior", "Only functions that pass near the observations remain likely."),
    ("Choose a query", "GP-UCB takes the x with the highest upper confidence bound (ucb)."),
    ("Observe and update", "The new value changes the posterior. Then we choose again."),
)
DRAWS = 4


def draws(problem: Problem, seen: Indices, y: Floats) -> Shown:
    """Functions drawn from the posterior: a draw from the prior, plus the posterior mean of its misfit."""
    (x,), rng, curves = problem.axes, np.random.default_rng(0), []
    for seed in range(DRAWS):
        draw = random_function(problem.kernel, x, seed=10_000 + seed, waves=100)
        misfit = GaussianProcess(problem.points, replace(problem.kernel, mean=0), problem.noise, len(seen))
        for i, value in zip(seen, y, strict=True):
            misfit.observe(i, value - draw[i] - rng.normal(0, problem.noise))
        curves += [*(draw + misfit.belief.mean), np.nan]
    return xy(np.tile([*x, np.nan], DRAWS), curves)


def scene(settings: Settings) -> Scene:
    problem = settings.curve()
    (x,), player = problem.axes, Player.of(settings, problem, "gp-ucb")
    prior = GaussianProcess(problem.points, problem.kernel, problem.noise, 0, settings.beta).belief
    span = drawing.cover(drawing.prior_band(problem, max(settings.beta, 8)), problem.f, player.seen.y)

    def introduction(part: int) -> tuple[Shown, str]:
        if part == 0:
            nothing = np.array([], int), np.array([])
            return drawing.posterior(problem, prior, *nothing) | {"draws": draws(problem, *nothing)}, (
                "We want the highest point of an unknown function f, and each query of f is expensive. Before any "
                "query, f could be any of the thin curves. The band shows **where f probably lies**."
            )
        seen = player.seen.after(0)
        return drawing.posterior(problem, player.rounds[0].before, *seen) | {
            "draws": draws(problem, *seen)
        }, (
            f"We have observed f at {problem.initial} random points. The band is **narrowest near these points**. "
            "Its edges are the upper and lower confidence bounds, ucb and lcb."
        )

    def playing(t: int, observed: int) -> tuple[Shown, str]:
        step = player.rounds[t]
        belief, at = step.after if observed else step.before, x[step.query]
        shown = drawing.posterior(problem, belief, *player.seen.after(t + observed))
        if not observed:
            return shown | {"ucb": xy(x, belief.ucb), "query": spot(at, belief.ucb[step.query], span)}, (
                f"In round {t + 1}, GP-UCB queries **x = {fixed(at)}**, where the ucb is highest. There the ucb is "
                f"the mean, {fixed(belief.mean[step.query])}, plus "
                f"{fixed(belief.ucb[step.query] - belief.mean[step.query])} for the uncertainty."
            )
        best = belief.mean.argmax()
        return shown | {"query": xy(at, step.y), "best": spot(x[best], belief.mean[best], span)}, (
            f"In round {t + 1}, GP-UCB observes y = {fixed(step.y)} and updates the posterior. "
            f"The mean is now highest at **x = {fixed(x[best])}**, where it is {fixed(belief.mean[best])}."
        )

    def frame(stop: int) -> Frame:
        part = stop if stop < 2 else 2 + stop % 2
        shown, sentence = introduction(stop) if stop < 2 else playing(stop // 2 - 1, stop % 2)
        lines = [
            Line(f"**{name}**", "current" if i == part else "later" if i > stop else "", detail)
            for i, (name, detail) in enumerate(PARTS)
        ]
        numbers = {"y": player.rounds[stop // 2 - 1].y} if part == 3 else {}
        return Frame({"belief": shown, "parts": {"lines": lines}}, sentence, numbers)

    marks = {
        "draws": plots.line(palette.VIOLET, "possible functions", width=1.3, given=True),
        "ucb": plots.line(palette.BASELINE, "ucb", width=3.5),
        "best": marker(palette.GOLD, "highest mean", "star", 24),
        "query": marker(palette.BASELINE, "query", "x"),
    }
    return Scene(
        Axis.over("step", "step", range(2 * settings.rounds + 2), start=0),
        {
            "belief": drawing.posterior_plot(
                "What we know about f", problem, span, marks, truth=settings.truth
            ),
            "parts": Lines("Bayesian optimisation", given=True),
        },
        frames=singly(frame),
        columns=(2.2, 1),
        note="There is no adversary in this view. The optimiser never sees the true f.",
    )
