"""Your turn: the student queries a hidden function, names a point, and is compared with StableOpt."""

from dataclasses import replace

import numpy as np

from robustlab.lessons.stableopt import drawing
from robustlab.lessons.stableopt.drawing import Shown, marker, xy
from robustlab.lessons.stableopt.settings import Settings, fixed
from robustlab.lessons.stableopt.steps import Player
from robustlab.stableopt.algorithm import luck, started
from robustlab.stage import Axis, Frame, Line, Lines, Scene, palette, plots, singly

BETAS = np.arange(65) / 4


def scene(settings: Settings) -> Scene:
    """The first clicks spend the budget and the next names a point. Any after that would know the truth."""
    problem, budget = settings.curve(), settings.rounds
    (x,), places = problem.axes, problem.neighbourhoods
    picks = [int(np.abs(x - click).argmin()) for click in settings.clicks[: budget + 1]]
    queries, over = np.array(picks[:budget], int), len(picks) > budget

    drawn = luck(problem, budget, settings.seed)
    gp, answers = started(problem, drawn, settings.beta), problem.f[queries] + drawn.noise[: len(queries)]
    start = gp.belief
    for query, answer in zip(queries, answers, strict=True):
        gp.observe(query, answer)
    seen = np.r_[drawn.starts, queries], np.r_[drawn.start_y, answers]
    # Until the end, not even the axes may depend on the hidden function.
    span = drawing.cover(drawing.prior_band(problem, 6), seen[1], problem.f if over else [])

    def named(candidate: int) -> Shown:
        return {
            "ball": drawing.neighbourhood(problem, candidate, span),
            "named": xy(x[candidate], problem.g[candidate]),
            "optimum": xy(x[problem.optimum], problem.g.max()),
        }

    def playing(beta: float) -> Frame:
        belief = replace(gp.belief, beta=beta)
        yours = drawing.posterior(problem, belief, *seen) | {"worst": xy(x, places.worst(belief.ucb))}
        said = f"Find the x whose worst value within ε = {settings.eps:g} is highest."
        if len(queries):
            yours["ball"] = drawing.neighbourhood(problem, queries[-1], span)
            yours["query"] = xy(x[queries[-1]], answers[-1])
            said = f"At x = {fixed(x[queries[-1]])} you observed y = {fixed(answers[-1])}."
        left = budget - len(queries)
        ask = f"**Click the plot to query f.** Queries left: {left}."
        rival = drawing.posterior(problem, replace(start, beta=beta), drawn.starts, drawn.start_y)
        return Frame(
            {"you": yours, "rival": rival},
            said,
            prompt=ask if left else "Your budget is spent. **Click once more to name your point.**",
        )

    def finished(beta: float) -> Frame:
        rival = Player.of(replace(settings, beta=beta), problem, "stableopt")
        last, regret = rival.rounds[-1], problem.regret(picks[-1])
        gap = round(last.regret, 2) - round(regret, 2)
        article = "One" if (problem.g == problem.g.max()).sum() > 1 else "The"
        verdict = "You win." if gap > 0 else "StableOpt wins." if gap < 0 else "It is a draw."
        return Frame(
            {
                "you": drawing.posterior(problem, replace(gp.belief, beta=beta), *seen) | named(picks[-1]),
                "rival": drawing.posterior(problem, last.after, *rival.seen.after(budget))
                | named(last.reported),
            },
            f"You named x = {fixed(x[picks[-1]])}, with **ε-regret {fixed(regret)}**. "
            f"StableOpt named x = {fixed(x[last.reported])}, with regret **{fixed(last.regret)}**. {article} robust "
            f"optimum is x = {fixed(x[problem.optimum])}. **{verdict}**",
            {"your regret": regret, "StableOpt regret": last.regret},
        )

    yours = {"ball": drawing.strip(palette.ADVERSARIAL, "ε-ball")}
    rivals = {"ball": drawing.strip(palette.ADVERSARIAL), "named": marker(palette.ROBUST, "", "star", 20)}
    if over:
        yours["g"] = plots.line(palette.ROBUST, "true worst case g", x, problem.g, width=4)
        yours["optimum"], rivals["optimum"] = drawing.ring("robust optimum"), drawing.ring()
        yours["named"] = marker(palette.GOLD, "your point", "star", 24)
    else:
        yours["worst"] = plots.line(palette.ROBUST, "worst-case ucb", dash="dot")
        yours["query"] = marker(palette.ADVERSARIAL, "last query", "x")
    stage = (len(queries) == budget) + over
    tasks = f"Query the function: {len(queries)} of {budget}", "Name your point", "See the truth and compare"
    return Scene(
        Axis.over("beta", "β", BETAS, start=4),
        {
            "you": drawing.posterior_plot(
                "You", problem, span, yours, truth=over, clicks="" if over else "clicks"
            ),
            "tasks": Lines("How to play", given=True),
            "rival": drawing.posterior_plot(
                "StableOpt" if over else "StableOpt plays after you",
                problem,
                span,
                rivals,
                truth=over,
                legend=False,
            ),
        },
        frames=singly(lambda stop: (finished if over else playing)(float(BETAS[stop]))),
        constant={
            "tasks": {
                "lines": [
                    Line(task, "ok" if i < stage else "current" if i == stage else "later")
                    for i, task in enumerate(tasks)
                ]
            }
        },
        grid=("you tasks", "you rival"),
        columns=(1.8, 1),
        rows=(0, 1),
        note="You both get the same starting points and noise. β sets the width of both players' bounds.",
    )
