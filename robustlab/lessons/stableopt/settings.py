"""What the StableOpt lesson's controls set."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from robustlab import stableopt
from robustlab.stableopt import Kernel, Problem, Round
from robustlab.stableopt.examples import LINE_KERNEL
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
    method: str = "stableopt"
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

    def play(self, problem: Problem, method: str = "stableopt") -> Iterator[Round]:
        return stableopt.rounds_of(problem, method, self.rounds, self.seed, beta=self.beta)


def fixed(value: float) -> str:
    """Two decimals and a real minus sign, so that a sentence holds still while its numbers change."""
    return f"{value:z.2f}".replace("-", "−")
