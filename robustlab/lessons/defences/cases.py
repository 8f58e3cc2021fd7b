"""A network with its test examples, and its breaking points: stored for our networks, computed for any other."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from robustlab import certify, models
from robustlab.attacks import curves
from robustlab.attacks.curves import stored
from robustlab.lessons.attacks.classifier import Classifier
from robustlab.lessons.attacks.subject import budget
from robustlab.models import digits
from robustlab.stage import Axis, abandonable, palette
from robustlab.stage.additions import Addition

COUNT, FEWER = 500, 200
"""How many test digits are stored. The certified network, which is slower, has fewer."""
NETWORKS = {
    "mnist": ("Ordinary", palette.BASELINE),
    "mnist-robust": ("Adversarially trained", palette.ROBUST),
    "mnist-certified": ("Certified", palette.VIOLET),
}


def axis(norm: str, is_photo: bool = False) -> Axis:
    """The radii at which breaking points are found."""
    return budget(is_photo, norm).axis(every=2)


def unproven(model: Any, x: Tensor, y: Tensor, radii: Sequence[float]) -> Tensor:
    """For each example, the smallest of the radii at which the interval proof fails."""
    return curves.by_bisection(lambda rows, eps: ~certify.proven(model, x[rows], y[rows], eps), len(x), radii)


@dataclass(frozen=True)
class Case:
    network: Any = "mnist"
    """The name of one of our networks, or a model."""
    examples: tuple[Tensor, Tensor] | None = None
    """Inputs and labels. The default is the first MNIST test digits."""
    note: str = ""
    """Small print on a user's model and images."""

    @classmethod
    def of(cls, own: Addition, count: int) -> "Case":
        """A user's `Classifier` on its first images."""
        unlabelled = " No true labels: the model's own answers count as right." * (own.thing.labels is None)
        note = f"{own.name}, on {count} image{'s' * (count > 1)}.{unlabelled} {own.thing.note}"
        return cls(own.thing, own.thing.examples(count), note)

    def axis(self, norm: str) -> Axis:
        return axis(norm, isinstance(self.network, Classifier) and self.network.is_photo)

    @property
    def is_stored(self) -> bool:
        return isinstance(self.network, str) and self.network in NETWORKS and self.examples is None

    @property
    def model(self) -> Any:
        return models.shared(self.network) if isinstance(self.network, str) else self.network

    @property
    def data(self) -> tuple[Tensor, Tensor]:
        return self.examples or digits.data(
            "test", slice(FEWER if self.network == "mnist-certified" else COUNT)
        )

    def worst(self, norm: str) -> Tensor:
        """Each example's breaking point under `attacks.evaluate`."""
        if self.is_stored:
            return stored(f"{self.network}-{norm}")["worst"]
        return deque(
            abandonable(curves.descending(self.model, *self.data, self.axis(norm).values, norm=norm)), 1
        )[0]

    def unproven(self) -> Tensor:
        if self.is_stored:
            return stored(f"{self.network}-linf")["unproven"]
        model = self.network.provable() if isinstance(self.network, Classifier) else self.model
        return unproven(model, *self.data, self.axis("linf").values)
