"""Accuracy against ε. An input that fools within ε also lies within every larger ε, so the curve never rises.

A curve is kept as each example's *breaking point*: the smallest of the radii at which it was fooled, or infinity.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor

from robustlab.attacks.evaluation import Attacks, evaluating, suited
from robustlab.attacks.methods import Attack
from robustlab.attacks.outputs import Model, logits_of
from robustlab.attacks.signs import Signs
from robustlab.paths import ASSETS

FOLDER = ASSETS / "runs" / "breaking-points"
Fooling = Callable[[Tensor, Tensor, Tensor], Tensor]
"""An attack: images, their labels and one ε for each, to the attacked images."""
Lost = Callable[[int], Tensor]
"""A radius's index, to whether each example has been fooled at that radius or a smaller one."""


@cache
def stored(name: str) -> dict[str, Tensor]:
    """The breaking points of the first test digits, by attack, from `python -m robustlab.lessons.defences`."""
    points = json.loads((FOLDER / f"{name}.json").read_text("utf-8"))["points"]
    return {key: torch.tensor([torch.inf if p is None else p for p in row]) for key, row in points.items()}


def accuracy(points: Tensor, eps: float) -> float:
    """The share of the examples that still stand at ε."""
    return int((points > eps + 1e-6).sum()) / len(points)


def bisecting(fails: Callable[[Tensor, Tensor], Tensor], count: int, radii: Sequence[float]) -> Lost:
    """Search for the breaking points, but only as far as each question needs.

    `fails(rows, eps)` is a quick test of those examples. The answers do not depend on the order of the questions.
    """
    tested: dict[int, Tensor] = {}

    def lost(stop: int) -> Tensor:
        result, rows, low, high = torch.zeros(count, dtype=torch.bool), torch.arange(count), 0, len(radii)
        while len(rows) and low <= stop < high:  # These rows break at a stop from low to high.
            middle = (low + high) // 2
            if middle not in tested:
                tested[middle] = fails(rows, torch.full((len(rows),), radii[middle]))
            if stop < middle:
                rows, high = rows[tested[middle]], middle
            else:
                result[rows[tested[middle]]] = True
                rows, low = rows[~tested[middle]], middle + 1
        return result

    return lost


def points_of(lost: Lost, radii: Sequence[float]) -> Tensor:
    """The breaking points, from asking at every stop."""
    standing = torch.stack([~lost(stop) for stop in range(len(radii))])
    return torch.tensor([*radii, torch.inf])[standing.sum(0)]


def by_bisection(fails: Callable[[Tensor, Tensor], Tensor], count: int, radii: Sequence[float]) -> Tensor:
    return points_of(bisecting(fails, count, radii), radii)


def lost_to(attack: Fooling, judge: Model, x: Tensor, y: Tensor, radii: Sequence[float]) -> Lost:
    """Which examples the judge gets wrong under the attack, at each stop or a smaller one."""
    wrong = logits_of(judge, x).argmax(1) != y

    def fails(rows: Tensor, eps: Tensor) -> Tensor:
        return wrong[rows] | (logits_of(judge, attack(x[rows], y[rows], eps)).argmax(1) != y[rows])

    return bisecting(fails, len(x), radii)


def under(attack: Fooling, judge: Model, x: Tensor, y: Tensor, radii: Sequence[float]) -> Tensor:
    """The judge's breaking points under the attack."""
    return points_of(lost_to(attack, judge, x, y, radii), radii)


def ascending(model: Model, x: Tensor, y: Tensor, attack: Attack, radii: Sequence[float]) -> Tensor:
    """The first of the radii at which the attack fools each digit."""
    points = torch.full((len(x),), torch.inf)
    for eps in radii:
        if len(rows := points.isinf().nonzero()[:, 0]):
            shown = attack.run(model, x[rows], y[rows], eps).adversarial if eps else x[rows]
            points[rows[model(shown).argmax(1) != y[rows]]] = eps
    return points


def descending(
    model: Model,
    x: Tensor,
    y: Tensor,
    radii: Sequence[float],
    *,
    safe: Tensor | None = None,
    attacks: Attacks | None = None,
    **options: Any,
) -> Iterator[Tensor]:
    """Breaking points under `evaluate`'s attacks, yielded as they improve.

    Success is quick and failure is slow. So each attack tries the radius just below an example's breaking
    point, and goes on downwards until it fails. Radii below a `safe` one, which a proof gives, are not tried.
    """
    stops, index = torch.tensor([*radii, torch.inf]), torch.full((len(x),), len(radii))
    lowest = stops[0].expand(len(x)) if safe is None else safe
    options |= {"thorough": True}
    for name, attack in (attacks or suited(Signs.of(model, x[:100], y[:100]))).items():
        rows = torch.arange(len(x))
        while len(rows := rows[stops[index[rows]] > lowest[rows] + 1e-6]):
            eps = stops[index[rows] - 1]
            for result in evaluating(model, x[rows], y[rows], eps, attacks={name: attack}, **options):  # noqa: B007
                yield stops[index]
            rows = rows[~result.robust]
            index[rows] -= 1
    yield stops[index]
