"""A training run that can be watched, left, and taken up again."""

import threading
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache

from torch import Tensor, nn

from robustlab.attacks import curves
from robustlab.models import digits
from robustlab.training.digits import Recipe, updates

CHECKPOINTS = 20
COUNT = 100
RADII = tuple(stop / 20 for stop in range(9))
"""The finished network is evaluated on the first COUNT test digits, at these ℓ∞ radii."""


class Run:
    """Its recipe alone decides a run, and only frozen copies leave it: no visitor can change another's model."""

    def __init__(self, recipe: Recipe) -> None:
        self._model = digits.network(recipe.seed)
        self._updates, self._lock = updates(self._model, recipe), threading.Lock()
        self.batches = 0
        self.every = recipe.batches // CHECKPOINTS
        self.checkpoints = [self._frozen()]
        self.breaking_points: Tensor | None = None
        """Those of the finished network under `attacks.evaluate`, once they are known."""
        self._examination = self._examine()

    def advance(self) -> None:
        """Train on one more batch or, after the last, take one more step of the evaluation."""
        with self._lock:
            if len(self.checkpoints) <= CHECKPOINTS:
                next(self._updates)
                self.batches += 1
                if self.batches % self.every == 0:
                    self.checkpoints.append(self._frozen())
            else:
                next(self._examination, None)

    def _examine(self) -> Iterator[None]:
        for points in curves.descending(self.checkpoints[-1], *digits.data("test", slice(COUNT)), RADII):  # noqa: B007
            yield
        self.breaking_points = points

    def _frozen(self) -> nn.Module:
        model = deepcopy(self._model).eval().requires_grad_(False)
        model.zero_grad()
        return model


shared_run = lru_cache(maxsize=8)(Run)
