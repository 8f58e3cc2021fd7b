"""The checker of StableOpt's selection rule."""

from collections.abc import Sequence

import numpy as np

from robustlab.labs.checking import Case, Checker

ADVICE = {
    "ucb for lcb": "The query uses the ucb where the lcb belongs. Be pessimistic: take the lowest lcb in the ball.",
    "lcb for ucb": "The candidate is chosen by the lcb where the ucb belongs. Be optimistic, or nothing is explored.",
    "no ball": "The candidate has the highest ucb itself, as in GP-UCB. Judge it by the lowest ucb in its ball.",
    "best of ball": "A candidate is judged by the highest ucb in its ball. The adversary takes the lowest.",
    "worst candidate": "The candidate has the lowest worst-case ucb. Choose the one with the highest.",
    "kind adversary": "The query is the best point of the ball. The adversary takes the worst one: use argmin.",
    "no perturbation": "The candidate itself is queried, as in MaxiMin-GP-UCB. Query the lowest lcb in its ball.",
    "whole domain": "The query is the lowest point of the whole domain. Look only in the candidate's ball.",
    "place in ball": "The query is a place in the ball, not a point of the domain. Return ball[place].",
}


def select(wrong: set[str], ucb: np.ndarray, lcb: np.ndarray, balls: Sequence[np.ndarray]) -> tuple[int, int]:
    hope, fear = lcb if "lcb for ucb" in wrong else ucb, ucb if "ucb for lcb" in wrong else lcb
    worst = np.array([hope[ball].max() if "best of ball" in wrong else hope[ball].min() for ball in balls])
    worst = hope if "no ball" in wrong else worst
    candidate = int(worst.argmin() if "worst candidate" in wrong else worst.argmax())
    ball = np.arange(len(lcb)) if "whole domain" in wrong else balls[candidate]
    place = int(fear[ball].argmax() if "kind adversary" in wrong else fear[ball].argmin())
    return (
        candidate,
        candidate if "no perturbation" in wrong else place if "place in ball" in wrong else ball[place],
    )


def cases() -> list[Case]:
    """Points on a line. Neighbours often tie, and only cases with a single best candidate are kept."""
    found: list[Case] = []
    for seed in range(24):
        rng, points = np.random.default_rng(seed), np.arange(15 + seed)
        mean, sd = rng.normal(size=len(points)), rng.uniform(0.1, 1.5, len(points))
        balls = [points[abs(points - point) <= 1 + seed % 3] for point in points]
        second, best = sorted((mean + 2 * sd)[ball].min() for ball in balls)[-2:]
        if second < best:
            found.append({"ucb": mean + 2 * sd, "lcb": mean - 2 * sd, "balls": balls})
    return found


def hint(result: np.ndarray, right: np.ndarray, _: Case) -> str:
    return "It is ({:g}, {:g}), and the expected candidate and query are ({:g}, {:g}).".format(
        *result, *right
    )


CHECKERS = {"select": Checker(cases, select, ADVICE, hint)}
