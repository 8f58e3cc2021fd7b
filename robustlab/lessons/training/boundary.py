"""Drag the training ε: a network is trained at each stop, and its boundary moves off the ε-balls."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import ndimage
from torch import nn

from robustlab.lessons.training import points
from robustlab.lessons.training.points import AXIS, HEIGHT, WIDTH
from robustlab.stage import Frame, Scene, Updates, abandonable, images, palette, plots, singly
from robustlab.stage.text import percent
from robustlab.training import plane

CURVES = {
    "clean": ("Clean", palette.CLEAN, "dot"),
    "robust": ("Attacked", palette.ROBUST, "solid"),
    "ordinary": ("Attacked, trained at ε = 0", palette.BASELINE, "dash"),
}


@dataclass(frozen=True)
class Settings:
    shape: str
    norm: str
    count: int
    seed: int


def scene(settings: Settings) -> Scene:
    (x, y), norm = plane.points(settings.shape, settings.count, settings.seed), settings.norm
    ceiling = [plane.best_possible(x, y, eps, norm) for eps in AXIS.values]

    @cache
    def trained(eps: float) -> nn.Module:
        model = plane.network(settings.seed)
        list(abandonable(plane.updates(model, x, y, eps, norm)))
        return model.requires_grad_(False)

    def frame(stop: int) -> Frame:
        eps = AXIS.values[stop]
        worst, safe = plane.worst_cases(trained(eps), x, y, eps, norm)
        scores = {
            "clean": int((trained(eps)(x).argmax(1) == y).sum()) / len(x),
            "robust": int(safe.sum()) / len(x),
            "ordinary": int(plane.worst_cases(trained(0.0), x, y, eps, norm)[1].sum()) / len(x),
        }
        image, exposed = _map(trained(eps), eps, norm)
        shown = points.attacked(x, worst, safe, eps, norm) | {"image": image}
        panels: Updates = {"plane": shown, "scores": {"now": {"x": [eps, eps], "y": [-0.03, 1.03]}}}
        return Frame(
            panels, _sentence(eps, scores, ceiling[stop], exposed), scores | {"best possible": ceiling[stop]}
        )

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"scores": plots.series(AXIS.values, numbers, CURVES)}

    impossible = [*AXIS.values, AXIS.values[-1], 0], [*ceiling, 1, 1]
    traces = {
        "ceiling": plots.area(
            palette.MUTED,
            "Impossible under attack",
            *impossible,
            fillcolor=palette.tint(palette.MUTED, 0.35),
        )
    }
    traces |= {
        key: plots.line(colour, name, dash=dash, **plots.DOTTED)
        for key, (name, colour, dash) in CURVES.items()
    }
    scores = plots.plot(
        "Accuracy on these points",
        plots.axis("ε, for training and attack", 0, AXIS.values[-1]),
        plots.axis("", -0.03, 1.03, tickformat=".0%"),
        traces | {"now": plots.line(palette.INK, width=1.5, given=True)},
    )
    band = plots.area(palette.MUTED, "within ε of the boundary")
    return Scene(
        AXIS,
        {"plane": points.plot("The network trained at this ε", x, y, band=band), "scores": scores},
        singly(frame),
        batch=1,
        overview=overview,
        columns=(1.45, 1),
        note="Each stop is a network trained again from the same start. Worst cases are found by searching each ball.",
    )


def _map(model: nn.Module, eps: float, norm: str) -> tuple[str, float]:
    """The two regions, the boundary and the band within ε of it, and the share of the picture in that band."""
    answers, edge, band = plane.regions(model, eps, norm, WIDTH, HEIGHT)
    pixels = images.shade(2.0 * answers - 1, *points.COLOURS[::-1], opacity=0.16)
    pixels[band] = images.shade(np.ones(1), palette.MUTED, opacity=0.3)
    pixels[ndimage.binary_dilation(edge)] = images.shade(np.ones(1), palette.MUTED)
    return images.png(pixels[::-1]), float(band.mean())


def _sentence(eps: float, scores: Mapping[str, float], ceiling: float, exposed: float) -> str:
    clean, robust, ordinary = (percent(scores[key]) for key in CURVES)
    if not eps:
        return f"ε = 0 is ordinary training: **{clean}** of the points are right, and nothing may move."
    said = f"Trained at ε = {eps:g}, it gets {clean} right, and **{robust}** under attack."
    said += f" Ordinary training keeps {ordinary}."
    if ceiling < 1:
        said += f" Balls overlap, so no classifier can exceed {percent(ceiling)}."
    return f"{said} In {percent(exposed)} of the picture, a move of ε changes its answer."
