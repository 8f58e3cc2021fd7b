"""The checkers of a GAN's transformation f, and of the generator's loss under flips."""

from collections.abc import Callable
from typing import Any

import numpy as np

from robustlab import gan
from robustlab.errors import InputError
from robustlab.labs.checking import Case, Checker, Mistake, as_array, called

SCORES = np.linspace(0.001, 0.999, 999)
CONDITIONS = {
    "decreasing": "f falls as the score rises. A higher score must give a higher value.",
    "flat": "f is not strictly increasing. Where it is flat or falls, the generator gets no useful feedback.",
    "kink": "f has a corner or a jump, so it is not differentiable. Join its pieces smoothly.",
    "shifted": "f(a) + f(1 − a) is constant, but it is not 0. Subtract f(½) from f.",
    "wrong centre": "f is symmetric about a = 0. Scores lie between 0 and 1, so it must be symmetric about a = ½.",
    "asymmetric": "f(a) is not −f(1 − a). Start from an odd function g, with g(−u) = −g(u), and take g(a − ½).",
}
ADVICE = {
    "swapped": "p and 1 − p are exchanged. A score is flipped with probability p, and honest otherwise.",
    "no flip": "The flips are left out, so p has no effect.",
    "negated": "A flip negates the value of f. That is right only for a symmetric f: a flip turns D into 1 − D.",
    "inside": "f is applied to the average score. Apply f to each of the two scores first, and then average.",
    "non-saturating": "This is the non-saturating loss, −f(D). The theorem is about the minimax loss, f(1 − D).",
    "sign": "The sign is wrong. The generator minimises f(1 − D) itself.",
    "sum": "The losses of the samples are added up. Return their mean.",
}


def transform(f: Callable[[Any], Any]) -> None:
    """Any f that meets the theorem's three conditions is right."""
    try:
        values, found = gan.Transform("f", f)(SCORES), gan.conditions(f)
    except InputError as error:
        as_array(called(f, {"a": np.float64(0.25)}))  # It has plainer words for an unfinished function.
        raise Mistake(str(error)) from error
    names = ["kink"] * (not found.differentiable)
    if not found.increasing:
        names.append("decreasing" if (np.diff(values) < 0).all() else "flat")
    if not found.symmetric:
        is_shifted = np.ptp(values + values[::-1]) <= 1e-9 * np.ptp(values)
        names.append("shifted" if is_shifted else "wrong centre" if _is_odd(f, values) else "asymmetric")
    if names:
        raise Mistake("\n".join(CONDITIONS[name] for name in names), names)


def _is_odd(f: Callable[[Any], Any], values: np.ndarray) -> bool:
    try:
        return np.allclose(gan.Transform("f", f)(-SCORES), -values)
    except InputError:  # It need not exist below 0.
        return False


def flipped_loss(wrong: set[str], f: Callable[[Any], Any], scores: np.ndarray, p: float) -> float:
    p = 0 if "no flip" in wrong else 1 - p if "swapped" in wrong else p

    def loss(D: np.ndarray) -> np.ndarray:
        return -f(D) if "non-saturating" in wrong else f(1 - D)

    each = (1 - p) * loss(scores) + p * (-loss(scores) if "negated" in wrong else loss(1 - scores))
    each = loss((1 - p) * scores + p * (1 - scores)) if "inside" in wrong else each
    return float(each.sum() if "sum" in wrong else each.mean()) * (-1 if "sign" in wrong else 1)


def cases() -> list[Case]:
    rng, cube = np.random.default_rng(0), lambda a: (a - 0.5) ** 3
    pairs = (np.log, 0.3), (np.log, 0.0), (cube, 0.2), (np.sqrt, 0.45), (np.log, 0.1)
    return [{"f": f, "scores": rng.beta(2, 5, 12), "p": p} for f, p in pairs]


def hint(result: np.ndarray, right: np.ndarray, _: Case) -> str:
    return f"It is {result:.6g}, and the expected loss is {right:.6g}."


CHECKERS = {"transform": transform, "flipped_loss": Checker(cases, flipped_loss, ADVICE, hint)}
