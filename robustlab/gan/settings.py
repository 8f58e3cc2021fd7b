"""What differs between the GANs in a race, and what they all share."""

import math
from dataclasses import dataclass

from robustlab.errors import check_number
from robustlab.gan.transforms import Transform, TransformLike, resolve

CRITIC_CLIP = 0.3  # the Wasserstein critic's threshold when none is given


class Player:
    """One GAN: its transform, the probability p of a flipped score, and its clipping threshold."""

    def __init__(
        self, transform: TransformLike = "linear", flip: float = 0, clip: float | None = None
    ) -> None:
        check_number("The flip probability", flip, 0, 0.5)
        if clip is not None:
            check_number("The clipping threshold (None for no clipping)", clip, 1e-6, math.inf)
        self.transform: Transform = resolve(transform)
        self.flip = flip
        self.clip = CRITIC_CLIP if self.transform.critic and clip in (None, math.inf) else clip

    def __repr__(self) -> str:
        return f"Player({self.transform.label}, flip={self.flip}, clip={self.clip})"


@dataclass(frozen=True)
class Recipe:
    """The architecture and hyperparameters. The defaults are for data in the plane."""

    steps: int = 3000
    batch: int = 128
    noise: int = 2  # the dimension of z
    hidden: tuple[int, ...] = (32, 32, 32)  # in both networks
    generator_rate: float = 8e-3
    discriminator_rate: float = 4e-3
    penalty: float = 0.08  # times mean(logit²), added to the discriminator's loss; not in the slides

    def __post_init__(self) -> None:
        check_number("steps", self.steps, 1, 1_000_000, whole=True)
        check_number("batch", self.batch, 1, 4096, whole=True)
        check_number("noise", self.noise, 1, 1024, whole=True)
        for width in self.hidden:
            check_number("Each hidden layer's width", width, 1, 2048, whole=True)
        for name in ("generator_rate", "discriminator_rate", "penalty"):
            check_number(name, getattr(self, name), 0, 10)


PLANE = Recipe()
DIGITS = Recipe(steps=50_000, noise=16, hidden=(128, 128), generator_rate=3e-3, discriminator_rate=2e-3)
