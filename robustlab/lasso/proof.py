"""Each line of the proof, evaluated on data. Numbers can refute a line; they cannot prove it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from robustlab.lasso import game
from robustlab.lasso.claims import THEOREM, Claim
from robustlab.lasso.inputs import Array, as_budget, as_problem, as_weights
from robustlab.lasso.solver import ZERO, Solution, compact, solve

RANDOM_DRAWS = 200
ASCENT_STEPS = 30
ENTRY_CELLS = 10_000
"""A budget on single entries is changed by rotation, so it is checked on this many cells of a large X."""

ALGEBRA, OPTIMUM, SEARCH = 1e-9, 1e-6, 1e-4
"""Relative tolerances: for exact algebra, for a solved optimum, and for the general-purpose search."""


@dataclass(frozen=True)
class Check:
    """Two numbers that should be related, and how far apart they may be."""

    left: float
    relation: Literal["=", "≤"]
    right: float
    tolerance: float
    Z: Array | None = None
    """The perturbation that the numbers come from, if any. When the check fails, the counterexample."""
    w: Array | None = None
    """Another solver's answer, if the line is about one."""
    undecided: str = ""
    """Why the numbers say nothing about the line, if they do not."""

    @property
    def holds(self) -> bool:
        excess = self.left - self.right
        return bool((abs(excess) if self.relation == "=" else excess) <= self.tolerance)

    @property
    def fails(self) -> bool:
        return not self.holds and not self.undecided


class Proof:
    """A claim, put to the test on X, y, λ and one w. Each method is a line; work is done on first use."""

    def __init__(
        self, X: ArrayLike, y: ArrayLike, lam: float, w: ArrayLike, claim: Claim = THEOREM, seed: int = 0
    ) -> None:
        X, y = as_problem(X, y)
        self.lam, self.w, self.claim, self.seed = as_budget(lam), as_weights(w, X), claim, seed
        self.budget = game.BUDGETS[claim.budget]
        if self.budget.axes:
            self.X, self.y, self.small = X, y, compact(X, y)
        else:
            rows = max(ENTRY_CELLS // X.shape[1], 2)
            self.X, self.y = self.small = X[:rows], y[:rows]
        self.r = self.small[1] - self.small[0] @ self.w
        self.error = float(np.linalg.norm(self.r))
        self.claimed = self.error**claim.power + claim.penalty(self.w, self.lam)

    # The upper bound. Each line is shown on one random Z, unless some other Z breaks it.

    def expand(self) -> Check:
        """(X + Z)w − y = Zw − r."""
        return self._for_all(self.attacked, "=", lambda Z: self._loss(Z @ self.w - self.r))

    def split(self) -> Check:
        """‖Zw − r‖₂ ≤ ‖r‖₂ + ‖Zw‖₂."""
        return self._for_all(
            lambda Z: self._loss(Z @ self.w - self.r), "≤", lambda Z: self._loss(self.r) + self._push(Z)
        )

    def by_column(self) -> Check:
        """‖Zw‖₂ ≤ Σ |w_j| ‖z_j‖₂."""
        return self._for_all(self._push, "≤", self._pushes)

    def spend(self) -> Check:
        """Σ |w_j| ‖z_j‖₂ ≤ λ‖w‖₁."""
        return self._for_all(self._pushes, "≤", lambda _: self.claim.penalty(self.w, self.lam))

    def chance(self) -> Check:
        """An experiment: the strongest of many random Z stays under the bound."""
        return self._under_bound(self.random)

    def adversary(self) -> Check:
        """An experiment: so does gradient ascent, which does not know the formula."""
        return self._under_bound(self.ascent)

    # The lower bound, on the original rows.

    def feasible(self) -> Check:
        """The constructed Z is within the budget."""
        spent = float(self.budget.lengths(self.constructed).max())
        return Check(spent, "≤", self.lam, ALGEBRA * self.lam, self.constructed)

    def attained(self) -> Check:
        """The constructed Z reaches the bound."""
        reached = float(self._loss((self.X + self.constructed) @ self.w - self.y))
        return replace(self._compare(reached, "=", self.claimed, ALGEBRA), Z=self.constructed)

    # The minimum over w.

    def same_minimum(self) -> Check:
        """Playing the game and minimising the claimed formula end at the same value."""
        played = float(self.played.values[-1]) ** self.claim.power
        check = replace(self._compare(played, "=", self.minimum[0], SEARCH), w=self.played.coef)
        if check.holds or (self.played.settled and self.minimum[2]):
            return check
        return replace(check, undecided="The search ran out of steps before it settled.")

    def certified(self) -> Check:
        """The Lasso's objective meets the lower bound from its dual."""
        check = self._compare(self.solution.objective, "=", self.solution.bound, OPTIMUM)
        return self._if_lasso(check)

    def peer(self) -> Check:
        """An experiment: scikit-learn's ordinary Lasso at alpha = λ‖r*‖₂/n reaches the same objective."""
        if not self.claim.is_lasso:
            return self.certified()
        from sklearn.linear_model import Lasso, LinearRegression  # Slow to import.

        (X, y), best, limit = self.small, self.solution, 200_000
        undecided = ""
        if self.lam == 0:
            w = LinearRegression(fit_intercept=False, tol=1e-10).fit(X, y).coef_
        elif best.error <= ZERO * np.linalg.norm(y):
            why = "The optimum fits exactly, so alpha would be 0 and the map does not apply."
            return replace(self.certified(), right=np.nan, undecided=why)
        else:
            tall = len(self.y) > len(self.w)
            model = Lasso(self.alpha, fit_intercept=False, precompute=tall, tol=1e-10, max_iter=limit)
            w = model.fit(self.X, self.y).coef_
            undecided = "scikit-learn ran out of steps before it converged." * (model.n_iter_ >= limit)
        check = self._compare(THEOREM.value(X, y, w, self.lam)[0], "=", best.objective, OPTIMUM)
        return replace(check, w=w, undecided="" if check.holds else undecided)

    def checks(self) -> list[Check]:
        """Every line, in order."""
        return [line(self) for line in LINES]

    # What the lines share.

    @cached_property
    def random(self) -> Array:
        """Random perturbations, shape (draws, rows, columns)."""
        shape = (RANDOM_DRAWS, *self.small[0].shape)
        return self.budget.sample(shape, self.lam, np.random.default_rng(self.seed))

    @cached_property
    def ascent(self) -> Array:
        """The steps of gradient ascent from Z ≈ 0.

        From a larger start it can stop at a local maximum, where some entries still push towards y. From 0
        itself, a row with no residual would have no gradient.
        """
        start = 1e-12 * self.random[0]
        steps = game.ascend(*self.small, self.w, self.lam, self.budget, start, step=0.05)
        return np.array([start, *islice(steps, ASCENT_STEPS)])

    @cached_property
    def constructed(self) -> Array:
        return self.claim.construct(self.X, self.y, self.w, self.lam)

    @cached_property
    def solution(self) -> Solution:
        return solve(self.X, self.y, self.lam)

    @cached_property
    def played(self) -> game.Descent:
        return game.minimax(*self.small, self.lam, self.budget)

    @cached_property
    def minimum(self) -> tuple[float, Array, bool]:
        """The least value of the claimed formula, where it is, and whether that is settled."""
        if self.claim.is_lasso:
            return self.solution.objective, self.solution.coef, True
        X, y = self.small
        found = game.descend(lambda w: self.claim.value(X, y, w, self.lam), len(self.w), self._size)
        return float(found.values[-1]), found.coef, found.settled

    @property
    def alpha(self) -> float:
        return self.lam * self.solution.error / len(self.y)

    def attacked(self, Z: Array) -> Array:
        """‖(X + Z)w − y‖₂, to the claim's power, for a stack of Z like `random`."""
        X, y = self.small
        return self._loss((X + Z) @ self.w - y)

    def in_original_rows(self, Z: Array) -> Array:
        """A check's Z as a perturbation of X itself. The searches run on `small`, the rotated problem."""
        return Z if len(Z) == len(self.X) else np.linalg.qr(np.column_stack([self.X, self.y])).Q @ Z

    @property
    def _size(self) -> float:
        return float(np.linalg.norm(self.small[1])) or 1.0

    def _loss(self, miss: Array) -> Array:
        return np.linalg.norm(miss, axis=-1) ** self.claim.power

    def _push(self, Z: Array) -> Array:
        return np.linalg.norm(Z @ self.w, axis=-1)

    def _pushes(self, Z: Array) -> Array:
        return np.linalg.norm(Z, axis=-2) @ np.abs(self.w)

    def _compare(self, left: float, relation: Literal["=", "≤"], right: float, share: float) -> Check:
        """The tolerance is a share of the larger side, and at least what rounding leaves of zero."""
        floor = (ZERO * self._size) ** self.claim.power
        return Check(left, relation, right, max(share * abs(left), share * abs(right), floor))

    def _for_all(
        self,
        left: Callable[[Array], Array],
        relation: Literal["=", "≤"],
        right: Callable[[Array], Array | float],
    ) -> Check:
        tried = np.concatenate([self.random, self.ascent])
        a, b = np.broadcast_arrays(left(tried), right(tried))
        worst = int((np.abs(a - b) if relation == "=" else a - b).argmax())
        hardest, typical = (
            replace(self._compare(float(a[i]), relation, float(b[i]), ALGEBRA), Z=tried[i].copy())
            for i in (worst, 0)
        )
        return typical if hardest.holds else hardest

    def _under_bound(self, tried: Array) -> Check:
        errors = self.attacked(tried)
        check = self._compare(float(errors.max()), "≤", self.claimed, ALGEBRA)
        return replace(check, Z=tried[errors.argmax()])

    def _if_lasso(self, check: Check) -> Check:
        if self.claim.is_lasso:
            return check
        why = "This line is about the square-root Lasso, and the claim has another formula."
        return replace(check, left=np.nan, right=np.nan, undecided=why)


LINES: tuple[Callable[[Proof], Check], ...] = (
    Proof.expand,
    Proof.split,
    Proof.by_column,
    Proof.spend,
    Proof.chance,
    Proof.adversary,
    Proof.feasible,
    Proof.attained,
    Proof.same_minimum,
    Proof.certified,
    Proof.peer,
)
