"""Naming a mistake: a wrong function is compared with solutions into which the usual mistakes are built."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations
from traceback import extract_tb
from typing import Any

import numpy as np

Case = Mapping[str, Any]
"""The arguments of one call, in order."""


class Mistake(AssertionError):
    """A function is wrong. `names` holds the usual mistakes that explain its results, if some do."""

    def __init__(self, message: str, names: Collection[str] = ()) -> None:
        super().__init__(message)
        self.names = set(names)

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of the checker's own lines."""
        return str(self).splitlines()


def called(function: Callable[..., Any], case: Case) -> Any:
    """The function's result for copies of the arguments."""
    try:
        with np.errstate(all="ignore"):
            return function(*deepcopy(list(case.values())))
    except NotImplementedError:
        raise Mistake(
            "The function is not written yet. Replace its line `raise NotImplementedError`."
        ) from None
    except Exception as error:
        line = "".join(
            f", in the line `{own.line}`" for own in extract_tb(error.__traceback__)[1:2] if own.line
        )
        raise Mistake(f"For {described(case)} it fails{line}.\n{type(error).__name__}: {error}") from error


def described(case: Case) -> str:
    def one(name: str, value: Any) -> str:
        if value is None or isinstance(value, int | float):
            return f"{name} = {value}"
        return f"{name} of shape {tuple(value.shape)}" if hasattr(value, "shape") else ""

    return ", ".join(filter(None, map(one, case, case.values())))


def as_array(result: Any) -> np.ndarray:
    if result is None:
        raise Mistake("The function gives None. Does it end with `return`?")
    try:
        return np.asarray(result.tolist() if hasattr(result, "detach") else result, float)
    except (TypeError, ValueError):
        raise Mistake(f"The function must return numbers, not {result!r:.60}.") from None


@dataclass(frozen=True)
class Checker:
    cases: Callable[[], Sequence[Case]]
    solve: Callable[..., Any]
    """Takes a set of keys of `advice`, then a case's arguments. With no key it is right."""
    advice: Mapping[str, str]
    hint: Callable[[np.ndarray, np.ndarray, Case], str]
    """What can be said of a wrong result, given the right one, when no usual mistake explains it."""
    tolerance: float = 1e-6
    essence: Callable[[np.ndarray, Case], Any] = lambda result, _: result
    """The numbers that all right results share, where there are several."""
    slack: float = 0
    """The share of those numbers that rounding may change."""

    def __call__(self, function: Callable[..., Any]) -> None:
        __tracebackhide__ = True
        cases, results, wrong = self.cases(), [], []
        for case in cases:
            result, right = as_array(called(function, case)), self._solved((), case)
            if result.shape != right.shape:
                raise Mistake(
                    f"For {described(case)} the result has shape {result.shape}, not {right.shape}."
                )
            results.append(result)
            if not self._agree(result, right, case, self.tolerance):
                hint = (
                    self.hint(result, right, case)
                    if np.isfinite(result).all()
                    else "It holds NaN or infinity."
                )
                wrong.append(f"The first wrong result is for {described(case)}. {hint}")
        if wrong:
            names = self._explanation(cases, results)
            count = f"The function is wrong in {len(wrong)} of {len(cases)} cases."
            raise Mistake("\n".join([count, *(self.advice[name] for name in names), wrong[0]]), names)

    def _explanation(self, cases: Sequence[Case], results: Sequence[np.ndarray]) -> tuple[str, ...]:
        """The one or two mistakes that give the same results in every case."""
        for names in *combinations(self.advice, 1), *combinations(self.advice, 2):
            pairs = zip(results, cases, strict=True)
            if all(
                self._agree(own, self._solved(names, case), case, 10 * self.tolerance) for own, case in pairs
            ):
                return names
        return ()

    @np.errstate(all="ignore")
    def _solved(self, names: Collection[str], case: Case) -> np.ndarray:
        return as_array(self.solve(set(names), *case.values()))

    def _agree(self, one: np.ndarray, other: np.ndarray, case: Case, tolerance: float) -> bool:
        close = np.isclose(self.essence(one, case), self.essence(other, case), 0, tolerance, equal_nan=True)
        return bool(np.mean(~close) <= self.slack)
