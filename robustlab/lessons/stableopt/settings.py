"""What the StableOpt lesson's controls set."""

from collections.abc import Iterator
from dataclasses import dataclass

from robustlab import stableopt
from robustlab.stableopt import Kernel, Problem, Round
from robustlab.stableopt.examples import LINE_KERNEL


@dataclass(frozen=True)
class Settings:
    function: str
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
        return stableopt.curve(self.function, self.eps, kernel=self.kernel, noise=self.noise, seed=self.seed)

    def surface(self) -> Problem:
        return stableopt.surface(
            self.function, self.eps, kernel=self.kernel, noise=self.noise, seed=self.seed
        )

    def play(self, problem: Problem, method: str = "stableopt") -> Iterator[Round]:
        return stableopt.rounds_of(problem, method, self.rounds, self.seed, beta=self.beta)


def fixed(value: float) -> str:
    """Two decimals and a real minus sign, so that a sentence holds still while its numbers change."""
    return f"{value:z.2f}".replace("-", "−")
