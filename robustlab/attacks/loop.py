"""The one loop behind every attack: gradient, direction, step, project."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from robustlab.attacks import checks, norms
from robustlab.attacks.checks import Amount, Bounds
from robustlab.errors import InputError

Objective = Callable[[Tensor], Tensor]
"""A batch of inputs to one value each, which the attack raises."""


@dataclass(frozen=True)
class Iterate:
    """Where a step would have gone, and where the projection put it."""

    proposed: Tensor
    x: Tensor


def gradient(objective: Objective, x: Tensor) -> Tensor:
    """∇ₓ objective(x). It is 0 where there is none. Nothing is written to any parameter's `.grad`."""
    with torch.inference_mode(False), torch.enable_grad():
        x = x.detach().clone().requires_grad_()
        total = objective(x).sum()
        if not total.requires_grad:
            return torch.zeros_like(x)
        return torch.autograd.grad(total, x, materialize_grads=True)[0].nan_to_num()


def ascend(
    objective: Objective,
    x: Tensor,
    eps: Amount,
    *,
    norm: str = "linf",
    steps: int = 20,
    step_size: Amount | None = None,
    direction: Callable[[Tensor], Tensor] | None = None,
    anneal: bool = False,
    random_start: bool = False,
    seed: int = 0,
    bounds: Bounds = (0, 1),
) -> Iterator[Iterate]:
    """Projected gradient ascent within ε of x. Yields the start and then each of the steps.

        x ← P(x + step · direction(∇ objective(x)))

    The default direction is the sign under ℓ∞ and the unit vector under ℓ2. The default step, 2.5 ε / steps,
    can cross the ball; with `anneal` it shrinks evenly towards zero.

    A single x with several ε is a sweep: all of them share the random start's heading or, without one,
    the first gradient.
    """
    ball = norms.named(norm)
    origin = x = checks.batch(x, bounds)
    radius = checks.amounts("eps", eps, x, len(x) if len(x) > 1 else torch.as_tensor(eps).numel())
    if steps < 0 or steps != int(steps):
        raise InputError(f"steps must be a whole number of at least 0, not {steps}.")
    step = 2.5 * radius / max(steps, 1) if step_size is None else step_size
    step = checks.amounts("step_size", step, x, max(len(x), len(radius)))

    def project(point: Tensor) -> Tensor:
        point = origin + ball.project(point - origin, radius)
        return point if bounds is None else point.clamp_(*bounds)

    if random_start:
        x = project(x + radius * ball.sample(x.shape, torch.Generator().manual_seed(seed)).to(x))
    yield Iterate(x, x)
    for t in range(int(steps)):
        heading = (direction or ball.direction)(gradient(objective, x))
        proposed = torch.addcmul(x, step, heading, value=1 - t / steps if anneal else 1)
        x = project(proposed)
        yield Iterate(proposed, x)
