"""Two proofs of an ℓ2 radius from smoothness: a Lipschitz constant, and randomised smoothing."""

import math
from dataclasses import dataclass

import torch
from scipy.special import betaincinv, ndtri
from torch import Tensor, nn

from robustlab.attacks import Model, checks, logits_of
from robustlab.attacks.checks import Labels
from robustlab.certify import layers
from robustlab.errors import InputError

SELECTION = 100
"""The noisy copies that choose the class. The bound comes from others, so that this choice cannot bias it."""


@torch.no_grad()
def lipschitz_radius(model: nn.Module, x: Tensor, y: Labels) -> Tensor:
    """For each example, an ℓ2 radius within which the answer stays y. It is 0 if the answer is not y.

    A ReLU lengthens no change, and a linear layer lengthens it by at most its spectral norm. So
    logit_y − logit_k has the Lipschitz constant ‖w_y − w_k‖₂ · Π‖W‖₂, and margin / constant is safe.
    """
    x = checks.batch(x, None)
    *body, head = stack = layers.of(model, x)
    if other := [layer for layer in body if type(layer) not in (nn.Linear, nn.ReLU, nn.Flatten)]:
        raise InputError(f"There is no Lipschitz constant for the layer {type(other[0]).__name__} here.")
    weights = [layer.weight for layer in stack if isinstance(layer, nn.Linear)]
    stretch = math.prod(float(torch.linalg.matrix_norm(weight, 2)) for weight in weights[:-1])
    logits = nn.Sequential(*body, head)(x.double())
    index = checks.labels("y", y, logits)
    constants = stretch * (weights[-1][index] - weights[-1]).norm(dim=2)
    radii = ((logits.gather(1, index) - logits) / constants).scatter(1, index, torch.inf)
    return radii.amin(1).nan_to_num(0, torch.inf).clamp(min=0)


@dataclass(frozen=True)
class Certificate:
    label: int | None
    """The smoothed classifier's answer, or None if it abstains."""
    radius: float
    """Within this ℓ2 distance the smoothed classifier gives the same answer."""
    share: float
    """The share of the noisy copies that got the likeliest class."""
    lower: float
    """Clopper and Pearson's lower bound on that class's probability."""


@torch.no_grad()
def smoothed(
    model: Model, x: Tensor, sigma: float, *, samples: int = 1000, confidence: float = 0.999, seed: int = 0
) -> list[Certificate]:
    """Randomised smoothing: the model's likeliest answer under N(0, σ²I) noise, with the radius σ Φ⁻¹(p).

    Each certificate is right with probability at least `confidence`.
    """
    if not (0 < sigma < math.inf and 0 < confidence < 1 and samples >= 1 and samples == int(samples)):
        raise InputError("sigma must be above 0, confidence between 0 and 1, and samples a whole number.")
    generator, certificates = torch.Generator().manual_seed(seed), []
    for example in checks.batch(x, None):
        label = int(_answers(model, example, sigma, SELECTION, generator).mode().values)
        hits = int((_answers(model, example, sigma, int(samples), generator) == label).sum())
        lower = float(betaincinv(hits, samples - hits + 1, 1 - confidence)) if hits else 0.0
        radius = sigma * float(ndtri(max(lower, 0.5)))
        certificates.append(Certificate(label if lower > 0.5 else None, radius, hits / samples, lower))
    return certificates


def _answers(model: Model, example: Tensor, sigma: float, count: int, generator: torch.Generator) -> Tensor:
    at_once = max(8, 200_000 // example.numel())
    sizes = (min(at_once, count - done) for done in range(0, count, at_once))
    noises = (torch.randn(size, *example.shape, generator=generator).to(example) for size in sizes)
    return torch.cat([logits_of(model, example + sigma * noise).argmax(1) for noise in noises])
