"""What StableOpt's theorem promises on a given problem, at the very best."""

from dataclasses import dataclass

import numpy as np

from robustlab.errors import check_number
from robustlab.stableopt.algorithm import MAX_ROUNDS
from robustlab.stableopt.checks import Floats
from robustlab.stableopt.gp import GaussianProcess
from robustlab.stableopt.problems import Problem


@dataclass(frozen=True, eq=False)
class Guarantee:
    """Lower bounds on the theorem's quantities, for T = 1, 2, …"""

    gain: Floats  # γ_T
    beta: Floats  # β_T
    regret: Floats  # η, in the units of f


def guarantee(problem: Problem, rounds: int, failure: float = 0.05) -> Guarantee:
    """The theorem, in units where k(x, x) = 1: if f has RKHS norm at most B and StableOpt uses

        β_t = (B + σ √(2 (γ_{t−1} + log(e/ξ))))²,

    then with probability 1 − ξ its ε-regret is at most η = √(8 β_T γ_T / (T log(1 + σ⁻²))).

    B and γ are replaced by lower bounds: max |f|, and the information gained by always querying the most
    uncertain point. So the true η is no smaller than the one returned.
    """
    check_number("The number of rounds", rounds, 1, MAX_ROUNDS, whole=True)
    check_number("The failure probability", failure, low=1e-100, high=1)
    prior = problem.kernel
    gp = GaussianProcess(problem.points, prior, problem.noise, rounds)
    gain = np.zeros(rounds + 1)
    for t in range(rounds):
        widest = int(gp.belief.variance.argmax())
        gain[t + 1] = gain[t] + np.log1p(gp.belief.sd[widest] ** 2 / gp.noise_variance) / 2
        gp.observe(widest, prior.mean)
    norm, sigma = np.abs(problem.f - prior.mean).max() / prior.sd, gp.noise_variance**0.5 / prior.sd
    beta = (norm + sigma * np.sqrt(2 * (gain[:-1] + 1 - np.log(failure)))) ** 2
    eta = np.sqrt(8 * beta * gain[1:] / (np.arange(1, rounds + 1) * np.log1p(sigma**-2)))
    return Guarantee(gain[1:], beta, prior.sd * eta)
