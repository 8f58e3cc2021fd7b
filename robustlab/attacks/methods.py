"""The named attacks: each is the loop of `ascend` with an objective and a kind of step."""

import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from robustlab.attacks import checks, norms
from robustlab.attacks.checks import Amount, Bounds, Labels
from robustlab.attacks.loop import Iterate, Objective, ascend
from robustlab.attacks.objectives import log_odds, loss
from robustlab.attacks.outputs import Model, logits_of
from robustlab.errors import InputError

NO_GRADIENT = (
    "The attack found no gradient for some examples, so it could not move them. That does not show that "
    "the model is robust. attacks.evaluate also tries attacks that need no gradient."
)


@dataclass(frozen=True)
class Result:
    original: Tensor
    adversarial: Tensor

    @property
    def perturbation(self) -> Tensor:
        return self.adversarial - self.original


@dataclass(frozen=True)
class Attack:
    """An attack with everything chosen but the model, the images and ε."""

    method: str = "pgd"
    """One of fgsm, pgd, pgm and noise."""
    norm: str = "linf"
    steps: int = 20
    step_size: Amount | None = None
    target: Labels | None = None
    random_start: bool = False
    seed: int = 0
    bounds: Bounds = (0, 1)

    def iterates(self, model: Model, x: Tensor, y: Labels, eps: Amount) -> Iterator[Iterate]:
        """The start, and the image after each step."""
        loops = self.method in ("pgd", "pgm")
        return ascend(
            self._objective(model, y),
            x,
            eps,
            norm=self.norm,
            steps=self.steps if loops else 1,
            step_size=self.step_size if loops else eps,
            direction=self._direction,
            random_start=self.random_start and loops,
            seed=self.seed,
            bounds=self.bounds,
        )

    def run(self, model: Model, x: Tensor, y: Labels, eps: Amount) -> Result:
        """Attack a batch, with one ε for all of it or one per image."""
        checks.amounts("eps", eps, checks.batch(x, self.bounds), len(x))
        return Result(x.detach(), last(self.iterates(model, x, y, eps)))

    def sweep(self, model: Model, x: Tensor, y: Labels, radii: Sequence[float] | Tensor) -> Result:
        """Attack one image (1, ...) at every radius, as one batch."""
        if len(x) != 1:
            raise InputError(f"A sweep takes a batch of one image, not {len(x)}.")
        adversarial = last(self.iterates(model, x, y, radii))
        return Result(x.detach(), adversarial.expand(len(radii), *x.shape[1:]))

    def _direction(self, slope: Tensor) -> Tensor:
        if not slope.flatten(1).abs().amax(1).all():
            warnings.warn(NO_GRADIENT, stacklevel=1)
        return slope if self.method == "pgm" else norms.named(self.norm).direction(slope)

    def _objective(self, model: Model, y: Labels) -> Objective:
        match self.method:
            case "fgsm" | "pgd":
                return lambda x: log_odds(logits_of(model, x), y, self.target)
            case "pgm":
                return lambda x: loss(logits_of(model, x), y, self.target)
            case "noise":  # A random linear function: its gradient knows nothing of the model.
                generator = torch.Generator().manual_seed(self.seed)
                return lambda x: (x * torch.randn(x.shape, generator=generator).to(x)).flatten(1).sum(1)
        raise InputError(f'method must be "fgsm", "pgd", "pgm" or "noise", not {self.method!r}.')


def last(iterates: Iterator[Iterate]) -> Tensor:
    """Run a loop to its end."""
    return deque(iterates, maxlen=1)[0].x


def fgsm(
    model: Model,
    x: Tensor,
    y: Labels,
    eps: Amount,
    *,
    norm: str = "linf",
    target: Labels | None = None,
    bounds: Bounds = (0, 1),
) -> Result:
    """One step of length ε: x + ε · sign(∇f) under ℓ∞, and x + ε · ∇f/‖∇f‖₂ under ℓ2."""
    return Attack("fgsm", norm, target=target, bounds=bounds).run(model, x, y, eps)


def pgd(
    model: Model,
    x: Tensor,
    y: Labels,
    eps: Amount,
    *,
    norm: str = "linf",
    steps: int = 20,
    step_size: Amount | None = None,
    target: Labels | None = None,
    random_start: bool = False,
    seed: int = 0,
    bounds: Bounds = (0, 1),
) -> Result:
    """FGSM's step, repeated, each followed by a projection. The default step is 2.5 ε / steps."""
    return Attack("pgd", norm, steps, step_size, target, random_start, seed, bounds).run(model, x, y, eps)


def pgm(
    model: Model,
    x: Tensor,
    y: Labels,
    eps: Amount,
    *,
    norm: str = "linf",
    steps: int = 20,
    step_size: Amount = 1.0,
    target: Labels | None = None,
    random_start: bool = False,
    seed: int = 0,
    bounds: Bounds = (0, 1),
) -> Result:
    """The slides' x ← P(x + η ∇f), with η = step_size. It stalls where the network is sure."""
    return Attack("pgm", norm, steps, step_size, target, random_start, seed, bounds).run(model, x, y, eps)


def noise(x: Tensor, eps: Amount, *, norm: str = "linf", seed: int = 0, bounds: Bounds = (0, 1)) -> Result:
    """The control: a step as long as FGSM's, in a random direction."""
    return Attack("noise", norm, seed=seed, bounds=bounds).run(nn.Identity(), x, 0, eps)
