"""The theorem and its wrong variants, as something that `proof` can check."""

import math
from dataclasses import dataclass

import numpy as np

from robustlab.errors import InputError
from robustlab.lasso.game import BUDGETS
from robustlab.lasso.identity import direction, worst_case
from robustlab.lasso.inputs import Array


@dataclass(frozen=True)
class Claim:
    """max over the budget of ‖(X + Z)w − y‖₂^power = ‖r‖₂^power + factor·λ‖w‖_p^exponent.

    It also says that z_j = sign·λ·g_j·u attains the maximum, where g is the gradient of ‖w‖_p.
    The defaults are the theorem, and there g_j = sign(w_j).
    """

    budget: str = "columns"
    power: int = 1
    sign: int = -1
    factor: float = 1.0
    p: float = 1.0
    exponent: int = 1

    def __post_init__(self) -> None:
        if self.budget not in BUDGETS:
            raise InputError(f"The budget must be one of {', '.join(BUDGETS)}, not {self.budget!r}.")
        if not (self.p >= 1 and 0 <= self.factor < math.inf):
            raise InputError("A penalty needs a norm with p ≥ 1 and a finite factor of at least 0.")
        if self.power not in (1, 2) or self.exponent not in (1, 2) or self.sign not in (-1, 1):
            raise InputError("The power and the exponent must be 1 or 2, and the sign −1 or 1.")

    @property
    def is_lasso(self) -> bool:
        """Whether the right side is the square-root Lasso's objective."""
        return (self.power, self.factor, self.p, self.exponent) == (1, 1, 1, 1)

    def penalty(self, w: Array, lam: float) -> float:
        return self.factor * lam * float(np.linalg.norm(w, self.p)) ** self.exponent

    def value(self, X: Array, y: Array, w: Array, lam: float) -> tuple[float, Array]:
        """The right side at w, and a subgradient."""
        r = y - X @ w
        error, norm = float(np.linalg.norm(r)), float(np.linalg.norm(w, self.p))
        fit = -self.power * error ** (self.power - 1) * direction(r) @ X
        pull = self.factor * lam * self.exponent * norm ** (self.exponent - 1) * self._gradient(w)
        return error**self.power + self.penalty(w, lam), fit + pull

    def construct(self, X: Array, y: Array, w: Array, lam: float) -> Array:
        """The Z that is said to attain the maximum: the theorem's, with each column rescaled."""
        return worst_case(X, y, w, lam) * -self.sign * np.abs(self._gradient(w))

    def _gradient(self, w: Array) -> Array:
        if self.p == math.inf:
            return np.sign(w) * (np.arange(len(w)) == np.abs(w).argmax())
        return np.sign(w) * (np.abs(w) / (np.linalg.norm(w, self.p) or 1)) ** (self.p - 1)


THEOREM = Claim()
