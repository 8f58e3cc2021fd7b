"""A query-only attack: random search, after the Square Attack of Andriushchenko et al. It needs no gradient."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from robustlab.attacks import checks, norms
from robustlab.attacks.checks import Amount, Bounds
from robustlab.attacks.loop import Iterate, Objective


def random_search(
    objective: Objective,
    x: Tensor,
    eps: Amount,
    *,
    norm: str = "linf",
    queries: int = 3000,
    seed: int = 0,
    bounds: Bounds = (0, 1),
) -> Iterator[Iterate]:
    """Brighten or darken a random square, and keep the change unless the objective falls.

    Yields the start and then, for each query, what was proposed and the best point so far.
    """
    ball, origin = norms.named(norm), checks.batch(x, bounds)
    radius, generator = checks.amounts("eps", eps, origin, len(x)), torch.Generator().manual_seed(seed)

    def project(point: Tensor) -> Tensor:
        return origin + ball.project((point if bounds is None else point.clamp(*bounds)) - origin, radius)

    x, best = origin, objective(origin).detach()
    yield Iterate(x, x)
    for query in range(queries):
        square = _square(x.shape[1:], 0.4 * (1 - query / queries) ** 4, generator).to(x)
        push = (2 if norm == "linf" else 0.6) * radius * ball.direction(square[None])
        proposed = project(x + push)
        unmoved = _rows(((proposed - x) * push).flatten(1).sum(1) < 0.1 * push.square().flatten(1).sum(1), x)
        proposed = project(x - push).where(unmoved, proposed)  # At the edge, only the other way is open.
        value = objective(proposed).detach()
        x, best = proposed.where(_rows(value >= best, x), x), value.maximum(best)
        yield Iterate(proposed, x)


def _square(shape: torch.Size, share: float, generator: torch.Generator) -> Tensor:
    """Zeros with a square of +1 or −1 in each channel. Its side is at most about this share of the image's."""
    window: list[Any] = []
    for length in shape[-2:]:
        most = max(3, round(share * length))
        side = min(length, 1 + int(torch.randint(most, (), generator=generator)))
        start = int(torch.randint(length - side + 1, (), generator=generator))
        window.append(slice(start, start + side))
    square = torch.zeros(shape)
    square[..., *window] = 2.0 * torch.randint(2, (*shape[:-2], *[1] * len(window)), generator=generator) - 1
    return square


def _rows(chosen: Tensor, like: Tensor) -> Tensor:
    return chosen.view(-1, *[1] * (like.ndim - 1))
