"""The controls of the StableOpt lesson's views."""

from collections.abc import Callable
from dataclasses import replace
from inspect import signature

from robustlab.lessons.stableopt.settings import Settings
from robustlab.lessons.stableopt.variations import VARIATIONS
from robustlab.stableopt import METHODS, Kernel
from robustlab.stableopt.examples import LINE_KERNEL, PLANE_KERNEL, ROBOT_KERNEL
from robustlab.stage.additions import Addition, Typed
from robustlab.stage.controls import Controls

DRAW = {"draw": "A draw from the GP"}
CURVES = {
    "two-peaks": "Two peaks",
    "three-peaks": "Three peaks",
    "cliff": "A cliff",
    "constant": "Constant",
} | DRAW
SURFACES = {"polynomial": "The paper's polynomial", "two-hills": "Two hills"} | DRAW


def _domain(c: Controls, name: str) -> None:
    """These values follow between views only on the same domain, where they have the same units."""
    for key in "function", "eps", "length", "noise", "rounds":
        c.scope(key, name)


def _arguments(f: Callable[..., object]) -> int:
    try:
        return (
            2
            if [each.default is each.empty for each in signature(f).parameters.values()][:2] == [True] * 2
            else 1
        )
    except ValueError:  # A built-in function may have no signature.
        return 1


def _function(c: Controls, options: dict[str, str], default: str | None = None) -> str | Addition:
    typed, domain = Typed("f", "x", "2*exp(-8*(x - 3)^2) + sin(x)"), "x runs from 0 to 10"
    if options is SURFACES:
        typed, domain = (
            Typed("f", "xy", "20*sin(x*y) - 5*x"),
            "x runs from −0.95 to 3.2, and y from −0.45 to 4.4",
        )
    own = [each for each in c.offered("function") if _arguments(each.thing) == len(typed.variables)]
    help = (
        f"A draw from the Gaussian process (GP) depends on the kernel and the seed. In a formula, {domain}."
    )
    return c.selector("function", "Test function", options, own, default=default, typed=typed, help=help)


# A heavy view runs every method on many seeds, so its sliders act on release.


def _eps(c: Controls, default: float) -> float:
    stops = [*(step / 20 for step in range(41)), 2.5, 3, 5, 12]
    return c.scale("eps", "ε", stops, default=default, help="How far the adversary may move x.", slow=c.heavy)


def _beta(c: Controls) -> float:
    help = "The bounds are μ ± √β σ. A larger β explores more."
    return c.slider("beta", "β", 0, 16, step=0.25, default=4, help=help, slow=c.heavy)


def _noise(c: Controls) -> float:
    stops, help = (0, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1, 3), "The standard deviation of an observation."
    return c.scale("noise", "Noise", stops, default=0.1, help=help, slow=c.heavy)


def _kernel(c: Controls, usual: Kernel) -> Kernel:
    name = c.choice(
        "kernel", "Kernel", {"rbf": "RBF", "matern": "Matérn"}, help="Matérn (5/2) expects a rougher f."
    )
    help = "The distance over which values of f are expected to be similar."
    length = c.slider(
        "length", "Length scale", 0.1, 4, step=0.05, default=usual.length_scale, help=help, slow=c.heavy
    )
    return replace(usual, name=name, length_scale=length)


def _seed(c: Controls) -> int:
    return c.seed(help="Sets the starting points, the noise and a drawn function.")


def _truth(c: Controls) -> bool:
    help = "Switch this off to see only what the optimiser sees."
    return c.toggle("truth", "Show the true function", default=True, help=help)


def _run(c: Controls, settings: Settings, most_rounds: int) -> Settings:
    """The settings of the optimiser, whose defaults are those in `settings`."""
    help = "Each round makes one query."
    rounds = c.integer("rounds", "Rounds", 1, most_rounds, default=settings.rounds, help=help, slow=c.heavy)
    beta, noise = _beta(c), _noise(c)
    with c.more():
        kernel, seed = _kernel(c, settings.kernel), _seed(c)
    return replace(settings, rounds=rounds, beta=beta, noise=noise, kernel=kernel, seed=seed)


def search(c: Controls) -> Settings:
    _domain(c, "line")
    return _run(c, Settings(_function(c, CURVES), truth=_truth(c), eps=0), 60)


def steps(c: Controls) -> Settings:
    _domain(c, "line")
    return _run(c, Settings(_function(c, CURVES), truth=_truth(c), eps=_eps(c, 0.8)), 60)


def worst_case(c: Controls) -> Settings:
    _domain(c, "line")
    function = _function(c, CURVES)
    if function != "draw":
        return Settings(function)
    return Settings(function, kernel=_kernel(c, LINE_KERNEL), seed=_seed(c))


def _on_the_plane(c: Controls) -> Settings:
    _domain(c, "plane")
    return Settings(_function(c, SURFACES), _eps(c, 0.5), PLANE_KERNEL, rounds=100)


def plane(c: Controls) -> Settings:
    help = "The maths of the regret view defines each method."
    method = c.selector("method", "Method", METHODS, c.offered("rule"), help=help)
    return _run(c, replace(_on_the_plane(c), method=method), 200)


def regret(c: Controls) -> Settings:
    c.heavy = True
    settings = _on_the_plane(c)
    seeds = c.integer("seeds", "Seeds", 20, 100, default=20, help="How often each method is run.", slow=True)
    return _run(c, replace(settings, seeds=seeds), 200)


def variations(c: Controls) -> Settings:
    variation = c.choice("variation", "Variation", VARIATIONS, help="What the minimum is taken over.")
    _domain(c, "fields" if variation == "groups" else "robot")
    settings = Settings(variation, truth=_truth(c))
    if variation != "groups":
        settings = replace(settings, kernel=ROBOT_KERNEL, rounds=30)
    if variation == "estimate":
        estimate = c.slider(
            "estimate", "Estimated load", 0, 6, step=0.25, default=2, help="The estimate of θ, in kg."
        )
        error = c.slider(
            "error", "ε", 0, 6, step=0.25, default=1.25, help="How wrong the estimate may be, in kg."
        )
        settings = replace(settings, estimate=estimate, eps=error)
    return _run(c, settings, 60)


def game(c: Controls) -> Settings:
    for key in "function", "seed":  # A function that was on show in another view would not be hidden.
        c.scope(key, "game")
    _domain(c, "line")
    function, seed, eps = _function(c, CURVES, "draw"), _seed(c), _eps(c, 0.8)
    budget = c.integer(
        "budget", "Budget", 1, 30, default=10, help="You and StableOpt each get this many queries."
    )
    with c.more():
        settings = Settings(function, eps, _kernel(c, LINE_KERNEL), _noise(c), rounds=budget, seed=seed)
    clicks = c.clicks(
        "clicks",
        "Your clicks",
        scope=settings,
        only_x=True,
        help="Only x counts. A new setting starts a new game.",
    )
    return replace(settings, clicks=tuple(click.x for click in clicks))
