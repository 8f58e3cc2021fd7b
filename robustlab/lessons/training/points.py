"""What the two views in the plane share: labelled points, their ε-balls and their worst cases."""

from typing import Any

import torch
from torch import Tensor

from robustlab.stage import Axis, Plot, palette, plots
from robustlab.stage.panels import Trace
from robustlab.training import plane

WIDTH, HEIGHT = 1.45, 1.05
COLOURS = palette.GOLD, palette.CLEAN
AXIS = Axis.over("eps", "ε", [stop / 50 for stop in range(21)], start=0.16)


def xy(points: Tensor) -> dict[str, Any]:
    return {"x": points[..., 0].flatten().numpy(), "y": points[..., 1].flatten().numpy()}


def pieces(paths: Tensor) -> dict[str, Any]:
    """Paths (N, length, 2) as one broken line."""
    return xy(torch.cat([paths, torch.full((len(paths), 1, 2), torch.nan)], 1))


def plot(title: str, x: Tensor, y: Tensor, **more: Trace) -> Plot:
    traces = {
        "balls": plots.line(palette.MUTED, "ε-ball", width=0.8, opacity=0.7, given=True),
        **more,
        "moves": plots.line(palette.INK, width=1),
        "class0": plots.points(COLOURS[0], **xy(x[y == 0]), symbol="triangle-up", size=11, given=True),
        "class1": plots.points(COLOURS[1], **xy(x[y == 1]), given=True),
        "safe": plots.points(palette.INK, "worst case", size=5),
        "fooled": plots.points(palette.ADVERSARIAL, "worst case, fooled", symbol="x"),
    }
    axes = (plots.axis("", -size, size, showgrid=False, visible=False) for size in (WIDTH, HEIGHT))
    return plots.plot(title, next(axes), next(axes), traces, square=True)


def attacked(x: Tensor, worst: Tensor, safe: Tensor, eps: float, norm: str) -> dict[str, Any]:
    edge = plane.outline(norm, 8)[[1, 3, 5, 7, 1]] if norm == "linf" else plane.outline(norm, 24)
    return {
        "balls": pieces(x[:, None] + eps * edge),
        "moves": pieces(torch.stack([x, worst], 1)),
        "safe": xy(worst[safe]),
        "fooled": xy(worst[~safe]),
    }
