"""Each view of the lesson on StableOpt as a script."""

from dataclasses import replace

from robustlab.lessons.scripts import typed
from robustlab.lessons.stableopt.phases import Phase
from robustlab.lessons.stableopt.settings import Settings
from robustlab.lessons.stableopt.worst_case import RADII
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, call, fill, only

IMPORTS = """
    import numpy as np
    from robustlab import stableopt
    from robustlab.functions import Formula
    from robustlab.stableopt import Kernel
    from robustlab.stableopt.algorithm import luck
    """
PHASES = {
    Phase.BOUNDS: """
        top = places.owners[before.ucb.argmax()]
        print("Observations so far:", problem.initial + t - 1)
        print(f"The highest ucb is {before.ucb.max():.3f}, at {problem.candidates[top]}")
        print(f"Its worst-case ucb is {places.worst(before.ucb)[top]:.3f}")
        """,
    Phase.CHOOSE: """
        print("StableOpt chooses", problem.candidates[ours.candidate])
        print(f"Its worst-case ucb is {places.worst(before.ucb)[ours.candidate]:.3f}")
        print("GP-UCB chooses", problem.candidates[plain.candidate])
        """,
    Phase.PERTURB: """
        print("For", problem.candidates[ours.candidate], "StableOpt queries", problem.points[ours.query])
        $detail
        print(f"The lcb there is {before.lcb[ours.query]:.3f}")
        print("GP-UCB queries", problem.candidates[plain.candidate])
        """,
    Phase.OBSERVE: """
        print(f"StableOpt observes y = {ours.y:.3f}")
        print(f"The sd there goes from {before.sd[ours.query]:.4f} to {ours.after.sd[ours.query]:.4f}")
        for name, step in {"StableOpt": ours, "GP-UCB": plain}.items():
            print(f"{name} reports {problem.candidates[step.reported]}, with regret {step.regret:.3f}")
        """,
}


def problem(s: Settings, maker: str, *arguments: object) -> Code:
    """The lines that make `problem`. Only a draw from the GP depends on the seed."""
    seed = s.seed if s.function == "draw" else None
    made = call(f"stableopt.{maker}", *arguments, kernel=Code("kernel"), noise=s.noise, seed=seed)
    lines = fill("kernel = $kernel\nproblem = $made", kernel=s.kernel, made=made)
    if isinstance(s.function, str):
        return lines
    return fill("$lines\nproblem = problem.with_function($f)", lines=lines, f=typed(s.function))


def example(s: Settings, maker: str) -> Code:
    """A "curve" or a "surface". A formula takes the place of the default function."""
    name = [s.function] if isinstance(s.function, str) else []
    return problem(s, maker, *name, fill("eps=$eps", eps=s.eps))


def played(s: Settings, method: object) -> Code:
    """The rounds of a method, up to round `t`."""
    return call("stableopt.rounds_of", Code("problem"), method, rounds=Code("t"), seed=s.seed, beta=s.beta)


def search(s: Settings, stop: float, _: Controls) -> Code:
    if stop < 2:
        return fill(
            """
            $problem
            t = 1
            (first,) = $played

            print(f"Before any query, f has the sd {problem.kernel.sd:.3f} everywhere")
            print(f"After {problem.initial} observations, the least sd is {first.before.sd.min():.3f}")
            """,
            problem=example(s, "curve"),
            played=played(s, "gp-ucb"),
        )
    observed = """
        best = step.after.mean.argmax()
        print(f"It observes y = {step.y:.3f}")
        print(f"The mean is now highest at x = {x[best]:.2f}, where it is {step.after.mean[best]:.3f}")
        """
    return fill(
        """
        $problem
        (x,), t = problem.axes, $t
        *_, step = $played

        mean, ucb = step.before.mean[step.query], step.before.ucb[step.query]
        print(f"In round {t}, GP-UCB queries x = {x[step.query]:.2f}")
        print(f"The ucb there is the mean, {mean:.3f}, plus {ucb - mean:.3f}")
        $observed
        """,
        problem=example(s, "curve"),
        t=stop // 2,
        played=played(s, "gp-ucb"),
        observed=only(stop % 2, observed),
    )


def drag(s: Settings, eps: float, _: Controls) -> Code:
    return fill(
        """
        $problem
        (x,), f = problem.axes, problem.f
        peak = best = f.argmax()

        # Raise eps step by step, to see where the robust optimum jumps to another hill.
        for eps in np.arange($count) / 20:
            problem, before = stableopt.on_grid(f, x, eps=eps, kernel=kernel), best
            best = problem.optimum if problem.regret(peak) else peak
            if abs(x[best] - x[before]) > 0.5:
                print("The robust optimum jumps at eps =", eps)

        print(f"At eps = {eps}, the peak at x = {x[peak]:.2f} falls from {f[peak]:.3f} to {problem.g[peak]:.3f}")
        print(f"The robust optimum, x = {x[best]:.2f}, has a worst case of {problem.g[best]:.3f}")
        """,
        problem=example(replace(s, eps=0), "curve"),
        count=RADII.tolist().index(eps) + 1,
    )


def phase(s: Settings, made: Code, position: float, detail: str = "") -> Code:
    """Position 3.2 is line 2 of round 3."""
    t, line = divmod(round(10 * position), 10)
    return fill(
        """
        $problem
        t = $t
        *_, ours = $ours
        *_, plain = $plain
        before, places = ours.before, problem.neighbourhoods

        $said
        """,
        problem=made,
        t=t,
        ours=played(s, "stableopt"),
        plain=played(s, "gp-ucb"),
        said=fill(PHASES[Phase(line - 1)], detail=Code(detail)),
    )


def steps(s: Settings, position: float, _: Controls) -> Code:
    delta = 'print("The perturbation is", problem.points[ours.query] - problem.points[ours.candidate])'
    return phase(s, example(s, "curve"), position, delta)


def variations(s: Settings, position: float, _: Controls) -> Code:
    if s.function == "groups":
        plot = 'print("That is plot", ours.query - places.members(ours.candidate)[0] + 1, "of the field")'
        return phase(s, problem(s, "fields"), position, plot)
    known = [fill("estimate=$estimate, eps=$eps", estimate=s.estimate, eps=s.eps)] * (
        s.function == "estimate"
    )
    return phase(s, problem(s, "robot", *known), position)


def plane(s: Settings, t: float, _: Controls) -> Code:
    return fill(
        """
        $problem
        t = $t
        *_, step = $played

        where, reported = problem.points.round(3), step.reported
        print(f"Round {t} queries {where[step.query]} and observes {step.y:.3f}")
        print(f"It reports {where[reported]}, where f = {problem.f[reported]:.3f}")
        print(f"The worst case there is {problem.g[reported]:.3f}, and the best is {problem.g.max():.3f}")
        print(f"The regret is {step.regret:.3f}")
        """,
        problem=example(s, "surface"),
        t=t,
        played=played(s, s.method),
    )


def regret(s: Settings, t: float, _: Controls) -> Code:
    return fill(
        """
        $problem
        t, seeds = $t, range($first, $last)

        print(f"At round {t}, over {len(seeds)} seeds:")
        for method in stableopt.METHODS:
            runs = [stableopt.optimize(problem, method, t, seed, beta=$beta) for seed in seeds]
            regrets = np.array([run.regret[-1] for run in runs])
            print(f"{method}: mean regret {regrets.mean():.3f}, and no regret on {(regrets == 0).sum()}")
        """,
        problem=example(s, "surface"),
        t=t,
        first=s.seed,
        last=s.seed + s.seeds,
        beta=s.beta,
    )


def play(s: Settings, beta: float, _: Controls) -> Code:
    return fill(
        """
        $problem
        (x,), budget, seed = problem.axes, $budget, $seed
        print("Find the x whose worst value is highest, within eps =", $eps)

        # The first clicks spend the budget. One more names your point, and ends the game.
        clicks = $clicks
        picks = [np.abs(x - click).argmin() for click in clicks]
        for pick, noise in zip(picks, luck(problem, budget, seed).noise):
            print(f"At x = {x[pick]:.2f} you observed y = {problem.f[pick] + noise:.3f}")

        if len(picks) > budget:
            rival = stableopt.optimize(problem, "stableopt", budget, seed, beta=$beta).reported[-1]
            for name, pick in {"You": picks[budget], "StableOpt": rival}.items():
                print(f"{name} named x = {x[pick]:.2f}, with regret {problem.regret(pick):.3f}")
            print(f"The robust optimum is x = {x[problem.optimum]:.2f}")
        """,
        problem=example(s, "curve"),
        budget=s.rounds,
        seed=s.seed,
        eps=s.eps,
        clicks=list(s.clicks[: s.rounds + 1]),
        beta=beta,
    )


SCRIPTS = {
    "search": search,
    "drag": drag,
    "steps": steps,
    "plane": plane,
    "regret": regret,
    "variations": variations,
    "play": play,
}
