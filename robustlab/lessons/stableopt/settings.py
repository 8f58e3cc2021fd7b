"""What the StableOpt lesson's controls set."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from robustlab import stableopt
from robustlab.errors import InputError
from robustlab.functions import result_of
from robustlab.stableopt import Belief, Kernel, Problem, Round
from robustlab.stableopt.algorithm import Method
from robustlab.stableopt.examples import LINE_KERNEL
from robustlab.stableopt.neighbourhoods import MAX_ENTRIES
from robustlab.stage.additions import Addition


@dataclass(frozen=True)
class Settings:
    function: str | Addition
    eps: float = 0.8
    kernel: Kernel = LINE_KERNEL
    noise: float = 0.1
    beta: float = 4.0
    rounds: int = 20
    seed: int = 0
    truth: bool = True
    """Whether the true function, and the regret that follows from it, are on show."""
    method: str | Addition = "stableopt"
    seeds: int = 20
    estimate: float = 2.0
    clicks: tuple[float, ...] = ()

    def curve(self) -> Problem:
        return self._problem(stableopt.curve, "constant")

    def surface(self) -> Problem:
        return self._problem(stableopt.surface, "two-hills")

    def _problem(self, example: Callable[..., Problem], plain: str) -> Problem:
        """A user's function replaces that of a `plain` example."""
        name = self.function if isinstance(self.function, str) else plain
        problem = example(name, self.eps, kernel=self.kernel, noise=self.noise, seed=self.seed)
        return problem if isinstance(self.function, str) else problem.with_function(self.function.thing)

    def play(self, problem: Problem, method: str | Addition = "stableopt") -> Iterator[Round]:
        rule = method if isinstance(method, str) else _by_user(method, problem)
        return stableopt.rounds_of(problem, rule, self.rounds, self.seed, beta=self.beta)


def _by_user(own: Addition, problem: Problem) -> Method:
    """A method from rule(ucb, lcb, balls), which returns a candidate and a query."""
    count, places = len(problem.f), problem.neighbourhoods
    if count * len(places.members(count // 2 + len(problem.axes[-1]) // 2)) > MAX_ENTRIES:
        raise InputError(f"At this ε the balls are too large to list for {own.name}. Lower ε.")
    balls, rounds = [places.members(point) for point in range(count)], itertools.count(1)

    def select(belief: Belief, _: object) -> tuple[int, int]:
        who = f"In round {next(rounds)}, {own.name}"
        pair = result_of(partial(own.thing, belief.ucb.copy(), belief.lcb.copy(), balls), who, (2,))
        if not np.isin(pair, range(count)).all():
            raise InputError(f"{who} returns {pair.tolist()}. It must return two indices below {count:,}.")
        return int(pair[0]), int(pair[1])

    return select


def fixed(value: float) -> str:
    """Two decimals and a real minus sign, so that a sentence holds still while its numbers change."""
    return f"{value:z.2f}".replace("-", "−")
