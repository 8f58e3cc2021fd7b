"""StableOpt, and the four methods that it is compared with."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from robustlab.errors import check_choice, check_number
from robustlab.stableopt.checks import Floats, Indices
from robustlab.stableopt.gp import Belief, GaussianProcess
from robustlab.stableopt.neighbourhoods import Neighbourhoods
from robustlab.stableopt.problems import Problem

METHODS = {
    "stableopt": "StableOpt",
    "gp-ucb": "GP-UCB",
    "maximin-gp-ucb": "MaxiMin-GP-UCB",
    "stable-gp-random": "Stable-GP-Random",
    "stable-gp-ucb": "Stable-GP-UCB",
}
REPORTS_LATEST = ("gp-ucb", "maximin-gp-ucb")
MAX_ROUNDS = 2000
Method = str | Callable[[Belief, Neighbourhoods], tuple[int, int]]
"""A key of METHODS, or a function like `select`, which then reports as StableOpt does."""


@dataclass(frozen=True)
class Round:
    """One decision. Candidates and points are indices into the problem's."""

    before: Belief
    candidate: int  # x̃ₜ
    query: int  # x̃ₜ + δₜ
    y: float
    after: Belief
    reported: int  # the candidate that the method would name if it had to stop now
    regret: float


@dataclass(frozen=True, eq=False)
class Run:
    """The fields of `Round` with one entry per round, and the final posterior."""

    candidates: Indices
    queries: Indices
    y: Floats
    reported: Indices
    regret: Floats
    belief: Belief


def select(belief: Belief, neighbourhoods: Neighbourhoods) -> tuple[int, int]:
    """StableOpt's rule: optimistic about the candidate, pessimistic about its perturbation.

    x̃ = argmax over x of min over δ of ucb(x + δ),    δ = argmin over δ of lcb(x̃ + δ).
    """
    candidate = int(neighbourhoods.worst(belief.ucb).argmax())
    ball = neighbourhoods.members(candidate)
    return candidate, int(ball[belief.lcb[ball].argmin()])


def choose(
    method: Method, belief: Belief, neighbourhoods: Neighbourhoods, random_point: int
) -> tuple[int, int]:
    """The candidate that a method puts forward, and the point that it queries."""
    if callable(method):
        return method(belief, neighbourhoods)
    if method == "stableopt":
        return select(belief, neighbourhoods)
    if method == "maximin-gp-ucb":
        candidate, _ = select(belief, neighbourhoods)
        return candidate, int(neighbourhoods.centres[candidate])
    query = random_point if method == "stable-gp-random" else int(belief.ucb.argmax())
    return int(neighbourhoods.owners[query]), query


def safest(belief: Belief, past: dict[int, Indices]) -> int:
    """Of the past candidates, each with its ball, the one whose worst-case lcb is best."""
    return max(past, key=lambda candidate: belief.lcb[past[candidate]].min())


@dataclass(frozen=True, eq=False)
class Luck:
    """Everything random in a run. It depends on the seed and not on the method, so methods compare fairly."""

    starts: Indices  # the points observed before round 1
    start_y: Floats
    noise: Floats  # zₜ
    random_points: Indices


def luck(problem: Problem, rounds: int, seed: int) -> Luck:
    """Each part has its own stream, so a longer run begins as the shorter one did."""
    check_number("The number of rounds", rounds, 0, MAX_ROUNDS, whole=True)
    check_number("The seed", seed, 0, 2**64, whole=True)
    start, noise, wander = np.random.default_rng(seed).spawn(3)
    starts = start.integers(len(problem.f), size=problem.initial)
    return Luck(
        starts,
        problem.f[starts] + start.normal(0, problem.noise, problem.initial),
        noise.normal(0, problem.noise, rounds),
        wander.integers(len(problem.f), size=rounds),
    )


def started(problem: Problem, drawn: Luck, beta: float) -> GaussianProcess:
    """The process after the initial observations, with room for the rounds to come."""
    gp = GaussianProcess(
        problem.points, problem.kernel, problem.noise, problem.initial + len(drawn.noise), beta
    )
    for i, y in zip(drawn.starts, drawn.start_y, strict=True):
        gp.observe(i, y)
    return gp


def rounds_of(
    problem: Problem, method: Method = "stableopt", rounds: int = 100, seed: int = 0, *, beta: float = 4.0
) -> Iterator[Round]:
    """Run a method, yielding each round as it is played."""
    if not callable(method):
        check_choice("method", method, METHODS)
    drawn = luck(problem, rounds, seed)
    gp, past = started(problem, drawn, beta), {}
    for z, random_point in zip(drawn.noise, drawn.random_points.tolist(), strict=True):
        before = gp.belief
        candidate, query = choose(method, before, problem.neighbourhoods, random_point)
        y = float(problem.f[query] + z)
        after = gp.observe(query, y)
        past[candidate] = problem.neighbourhoods.members(candidate)
        reported = candidate if method in REPORTS_LATEST else safest(after, past)
        yield Round(before, candidate, query, y, after, reported, problem.regret(reported))


def optimize(
    problem: Problem, method: Method = "stableopt", rounds: int = 100, seed: int = 0, *, beta: float = 4.0
) -> Run:
    """Run a method to the end. The confidence bounds are μ ± β^½ σ, so β = 4 is two standard deviations."""
    check_number("The number of rounds", rounds, 1, MAX_ROUNDS, whole=True)
    history = []
    for step in rounds_of(problem, method, rounds, seed, beta=beta):
        history.append((step.candidate, step.query, step.y, step.reported, step.regret))
    candidates, queries, y, reported, regret = map(np.array, zip(*history, strict=True))
    return Run(candidates, queries, y, reported, regret, step.after)
