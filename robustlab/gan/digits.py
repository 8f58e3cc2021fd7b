"""MNIST as training data for a GAN, and the digit classifier as its judge."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from robustlab.errors import InputError
from robustlab.gan.data import Score
from robustlab.gan.network import Array

CONFIDENCE = 0.9
COMPONENTS = 40
CONTRAST = 1.5  # dropping components greys a digit; this gain about mid-grey brings real ones closest again


@dataclass(frozen=True, eq=False)
class Digits:
    """The training digits as coordinates: a picture is offset + point · basis, cut to [0, 1]."""

    points: Array
    offset: Array
    basis: Array

    def decode(self, points: Array) -> Array:
        """Pictures (n, 28, 28) with pixels in [0, 1]."""
        return (self.offset + points @ self.basis).clip(0, 1).reshape(-1, 28, 28)

    def score(self, samples: ArrayLike) -> Score:
        """A picture is good when the classifier gives one digit over 90%. The modes are the ten digits."""
        import torch

        from robustlab import models

        pictures = torch.tensor(np.nan_to_num(samples), dtype=torch.float32)[:, None]
        with torch.no_grad():
            confidence, digit = models.load("mnist")(pictures).softmax(1).max(1)
        return Score.tally(digit.numpy(), confidence.numpy() > CONFIDENCE, np.full(10, 0.1))


@lru_cache(maxsize=2)
def mnist(components: int | None = COMPONENTS) -> Digits:
    """The digits on their leading principal components, or as centred pixels for None.

    Components make each step cheaper. Each is divided by the root of its standard deviation, so
    that the discriminator notices the fine ones too.
    """
    from robustlab.models import datasets

    if components is not None and components not in range(1, 501):
        raise InputError(f"Use 1 to 500 components, or None for pixels, not {components}.")
    pixels = datasets.mnist("train")[0].reshape(-1, 784) / np.float32(255)
    mean = pixels.mean(0)
    pixels -= mean
    if components is None:
        return Digits(pixels, mean, np.eye(784, dtype=np.float32))
    variances, axes = np.linalg.eigh(pixels.T @ pixels / len(pixels))
    sd, axes = np.sqrt(variances[::-1][:components]), axes.T[::-1][:components]
    axes = axes * np.sign(axes.sum(1, keepdims=True))  # an eigenvector's sign is otherwise arbitrary
    scale = np.sqrt(sd * sd.mean())  # the coordinates then have mean square 1
    return Digits(pixels @ axes.T / scale, 0.5 + CONTRAST * (mean - 0.5), CONTRAST * scale[:, None] * axes)
