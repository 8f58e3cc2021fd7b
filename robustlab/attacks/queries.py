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
    at_once: int = 1,
    seed: int = 0,
    bounds: Bounds = (0, 1),
) -> Iterator[Iterate]:
    """Brighten or darken a random square, and keep the change unless the objective falls.

    Yields the start and then, for each query, what was proposed and the best point so far.
    With `at_once` above 1, each step tries so many squares in one call of the objective, and keeps the best.
    """
    ball, origin = norms.named(norm), checks.batch(x, bounds)
    radius, generator = checks.amounts("eps", eps, origin, len(x)), torch.Generator().manual_seed(seed)

    x, best, rows = origin, objective(origin).detach(), torch.arange(len(x), device=x.device)
    yield Iterate(x, x)
    origin, radius = (
        torch.cat([origin] * at_once),
        torch.cat([radius.expand(len(x), *radius.shape[1:])] * at_once),
    )

    def project(point: Tensor) -> Tensor:
        return origin + ball.project((point if bounds is None else point.clamp(*bounds)) - origin, radius)

    for query in range(0, queries, at_once):
        squares = [_square(x.shape[1:], 0.4 * (1 - query / queries) ** 4, generator) for _ in range(at_once)]
        heading = ball.direction(torch.stack(squares).to(x)).repeat_interleave(len(x), 0)
        start, push = torch.cat([x] * at_once), (2 if norm == "linf" else 0.6) * radius * heading
        proposed = project(start + push)
        unmoved = ((proposed - start) * push).flatten(1).sum(1) < 0.1 * push.square().flatten(1).sum(1)
        # At the edge, only the other way is open.
        proposed = project(start - push).where(_rows(unmoved, x), proposed)
        value, winner = objective(proposed).detach().view(at_once, -1).max(0)
        proposed = proposed[winner * len(x) + rows]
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
