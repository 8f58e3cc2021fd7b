"""Adversarial training in two dimensions, where the worst case and the best possible score can both be seen."""

from collections.abc import Iterator

import numpy as np
import torch
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from robustlab import attacks
from robustlab.errors import InputError
from robustlab.models.digits import initialised


def points(shape: str, count: int = 30, seed: int = 0) -> tuple[Tensor, Tensor]:
    """Points (N, 2) in about [−1, 1]², with labels 0 and 1 in turn."""
    rng, y = np.random.default_rng(seed), np.arange(count) % 2
    side, along = 2 * y - 1, (np.arange(count) // 2 + rng.random(count)) / ((count + 1) // 2)
    x: np.ndarray
    if shape == "shortcut":  # Height separates everything, narrowly. Left and right nearly do, by a wide gap.
        strays = np.where(np.arange(count) < count // 15 * 2, -1, 1)
        x = np.stack([side * strays * rng.uniform(0.45, 1, count), side * rng.uniform(0.04, 0.2, count)], 1)
    elif shape == "moons":
        x = side[:, None] * np.stack(
            [0.65 * np.cos(np.pi * along) - 0.33, 0.75 * np.sin(np.pi * along) - 0.17], 1
        )
        x = x + rng.normal(0, 0.04, x.shape)
    elif shape == "blobs":
        x = side[:, None] * [0.6, 0.25] + rng.uniform(-0.5, 0.5, (count, 2))
    else:
        raise InputError(f'shape must be "shortcut", "moons" or "blobs", not {shape!r}.')
    return torch.tensor(x, dtype=torch.float32), torch.tensor(y)


def network(seed: int = 0) -> nn.Sequential:
    with torch.device("meta"):
        layers = nn.Sequential(nn.Linear(2, 64), nn.ReLU(), nn.Linear(64, 2))
    return initialised(layers, seed).eval()


def updates(
    model: nn.Module, x: Tensor, y: Tensor, eps: float, norm: str, steps: int = 120
) -> Iterator[None]:
    """Each update attacks the points, then takes a gradient step on where they ended up."""
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    for step in range(steps):
        attack = attacks.Attack(
            "pgd", norm, steps=2, step_size=eps, random_start=True, seed=step, bounds=None
        )
        worst = attack.run(model, x, y, eps).adversarial if eps else x
        optimiser.param_groups[0]["lr"] = 0.1 * min(1, 2 - 2 * step / steps)
        optimiser.zero_grad()
        cross_entropy(model(worst), y).backward()
        optimiser.step()
        yield


def outline(norm: str, corners: int = 48) -> Tensor:
    """Points round the edge of the unit ball, (corners + 1, 2), ending where they start."""
    angles = torch.linspace(0, 2 * torch.pi, corners + 1)
    circle = torch.stack([angles.cos(), angles.sin()], 1)
    return circle / attacks.NORMS[norm].size(circle)[:, None]


@torch.no_grad()
def worst_cases(model: nn.Module, x: Tensor, y: Tensor, eps: float, norm: str) -> tuple[Tensor, Tensor]:
    """Each point's worst place in its ball, by search over a fine net, and whether the model is right there."""
    net = (torch.linspace(0, eps, 9)[:, None, None] * outline(norm)).flatten(0, 1)
    halfway = (x[:, None] + x) / 2  # Where two balls meet they share this place, so both cannot seem safe.
    inside = torch.cdist(x.double(), x.double(), attacks.NORMS[norm].order) <= 2 * eps
    candidates = torch.cat([x[:, None] + net, halfway.where(inside[..., None], x[:, None])], 1)
    labels = y.repeat_interleave(candidates.shape[1])
    odds = attacks.log_odds(model(candidates.flatten(0, 1)), labels).view(len(x), -1)
    worst, where = odds.max(1)
    return candidates[torch.arange(len(x)), where], worst < 0


def best_possible(x: Tensor, y: Tensor, eps: float, norm: str) -> float:
    """The highest robust accuracy that any classifier can have on these points.

    Two points of different classes whose balls meet cannot both be safe. The fewest points to give up
    is a smallest vertex cover of those pairs, which by Kőnig's theorem is as large as a largest matching.
    """
    meet = torch.cdist(x[y == 0].double(), x[y == 1].double(), attacks.NORMS[norm].order) <= 2 * eps
    return 1 - int((maximum_bipartite_matching(csr_array(meet.numpy())) >= 0).sum()) / len(x)


def regions(
    model: nn.Module, eps: float, norm: str, width: float, height: float, cell: float = 0.01
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """On a grid that reaches ±width and ±height: the answers, their boundary, and the band within ε of it."""
    across, up = (torch.arange(-size + cell / 2, size, cell) for size in (width, height))
    answers = model(torch.cartesian_prod(up, across).flip(1)).diff()[:, 0].gt(0).view(len(up), -1).numpy()
    edge = answers & ndimage.binary_dilation(~answers)
    band = np.zeros_like(edge)
    if edge.any():
        far = ndimage.distance_transform_edt(~edge) if norm == "l2" else ndimage.distance_transform_cdt(~edge)
        band = far * cell < eps
    return answers, edge, band
