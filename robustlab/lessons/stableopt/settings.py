"""What the StableOpt lesson's controls set."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from robustlab import InputError, stableopt
from robustlab.functions import values_of
from robustlab.stableopt import Kernel, Problem, Round
from robustlab.stableopt.examples import LINE_KERNEL
from robustlab.stage.additions import Addition

HIGHEST = 1_000_000_000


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
    method: str = "stableopt"
    seeds: int = 20
    estimate: float = 2.0
    clicks: tuple[float, ...] = ()

    def curve(self) -> Problem:
        return self._problem(stableopt.curve, "constant")

    def surface(self) -> Problem:
        return self._problem(stableopt.surface, "two-hills")

    def _problem(self, example: Callable[..., Problem], plain: str) -> Problem:
        """A user's function replaces that of a `plain` example, and a prior that is as high and wide as it is."""
        name = self.function if isinstance(self.function, str) else plain
        problem = example(name, self.eps, kernel=self.kernel, noise=self.noise, seed=self.seed)
        if isinstance(self.function, str):
            return problem
        f = values_of(self.function.thing, "f", dict(zip("xy", problem.points.T, strict=False)))
        if np.abs(f).max() > HIGHEST:
            raise InputError(f"f reaches {f[np.abs(f).argmax()]:.3g}. Scale it to stay within ±{HIGHEST:,}.")
        sd = 0.65 * float(np.abs(f - f.mean()).max()) if np.ptp(f) > 1e-50 else 1
        return replace(problem, f=f, kernel=replace(self.kernel, mean=float(f.mean()), sd=sd))

    def play(self, problem: Problem, method: str = "stableopt") -> Iterator[Round]:
        return stableopt.rounds_of(problem, method, self.rounds, self.seed, beta=self.beta)


def fixed(value: float) -> str:
    """Two decimals and a real minus sign, so that a sentence holds still while its numbers change."""
    return f"{value:z.2f}".replace("-", "−")
