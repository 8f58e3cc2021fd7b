"""Smoothness gives a radius: from a Lipschitz constant, and from randomised smoothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
import torch
from scipy import ndimage
from torch import nn

from robustlab import certify
from robustlab.lessons.defences.drawing import NOW, regions, square, upright
from robustlab.stage import Axis, Frame, Plot, Scene, Updates, palette, plots, singly
from robustlab.stage.text import number, percent
from robustlab.training import plane

AXIS = Axis.over("sigma", "σ", [stop / 50 for stop in range(1, 31)], start=0.16)
POINT = 0.4, 0.0
SIZE, CELL, BORDER = 1.2, 0.015, 120
"""The picture reaches to ±SIZE. The answers are known for BORDER cells more, which the noise can reach."""
TOP = 0.5


@dataclass(frozen=True)
class Settings:
    point: tuple[float, float] = POINT
    samples: int = 1000
    confidence: float = 0.999
    seed: int = 0


@cache
def network() -> nn.Sequential:
    """A small network, trained in the ordinary way on two moons."""
    model, (x, y) = plane.network(), plane.points("moons", 60)
    list(plane.updates(model, x, y, 0, "l2"))
    return model.requires_grad_(False)


@cache
def _answers() -> tuple[np.ndarray, np.ndarray]:
    """The middles of the cells along one side, and the network's answer in each cell."""
    cells = round(SIZE / CELL) + BORDER
    side = CELL * (torch.arange(-cells, cells) + 0.5)
    logits = network()(torch.cartesian_prod(side, side).flip(1))
    return side.numpy(), logits.argmax(1).view(len(side), -1).numpy().astype(np.float32)


@lru_cache(maxsize=32)
def _regions(sigma: float) -> str:
    """The smoothed classifier's answers. In the plane, the mean over the noise is a blur."""
    share = ndimage.gaussian_filter(_answers()[1], sigma / CELL, mode="nearest", truncate=3)
    return regions(2 * share[BORDER:-BORDER, BORDER:-BORDER] - 1)


def certificate(settings: Settings, sigma: float) -> certify.Certificate:
    options: dict[str, Any] = {"samples": settings.samples, "confidence": settings.confidence}
    return certify.smoothed(network(), torch.tensor([settings.point]), sigma, seed=settings.seed, **options)[
        0
    ]


def scene(settings: Settings) -> Scene:
    model, x = network(), torch.tensor([settings.point])
    answer = int(model(x).argmax())
    safe, nearest = float(certify.lipschitz_radius(model, x, answer)), _distance(settings.point, answer)
    noise = torch.randn(150, 2, generator=torch.Generator().manual_seed(settings.seed))

    def frame(stop: int) -> Frame:
        sigma = AXIS.values[stop]
        found, copies = certificate(settings, sigma), x + sigma * noise
        same = (model(copies).argmax(1) == answer).numpy()
        panels: Updates = {
            "network": {"same": _xy(copies.numpy()[same]), "other": _xy(copies.numpy()[~same])},
            "smoothed": {"image": _regions(sigma), "disc": _disc(settings.point, found.radius)},
            "radius": {"now": upright(sigma, -1, 9)},
        }
        numbers = {
            "smoothing": found.radius,
            "share": found.share,
            "lower bound": found.lower,
            "lipschitz": safe,
        }
        return Frame(
            panels,
            _sentence(settings, sigma, found, answer, safe),
            numbers,
            prompt="Click to move the point.",
        )

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"radius": plots.series(AXIS.values, numbers, ["smoothing"])}

    copies = {
        "same": plots.points(palette.MUTED, "Noisy copy", size=4, given=True),
        "other": plots.points(palette.ADVERSARIAL, size=6, symbol="x"),
        "disc": plots.area(palette.VIOLET, "Lipschitz", **_disc(settings.point, safe), width=2.5),
    }
    ends = [0, AXIS.values[-1]]
    top = max(TOP, 2.3 * nearest)
    radii = {
        "now": NOW,
        "nearest": plots.line(
            palette.INK, "To the network's boundary", ends, [nearest] * 2, dash="dot", width=2
        ),
        "lipschitz": plots.line(palette.VIOLET, "Lipschitz", ends, [safe] * 2, dash="dash"),
        "smoothing": plots.line(palette.ROBUST, "Smoothing", **plots.DOTTED),
    }
    panels = {
        "network": _plane("The network", settings.point, copies),
        "smoothed": _plane(
            "The smoothed classifier",
            settings.point,
            {"disc": plots.area(palette.ROBUST, "Certified", width=2.5)},
        ),
        "radius": plots.plot("ℓ2 radius", plots.axis("σ", *ends), plots.axis("", -0.02, top), radii),
    }
    return Scene(
        AXIS,
        panels,
        singly(frame),
        batch=6,
        constant={"network": {"image": _regions(CELL)}},
        overview=overview,
        columns=(1.1, 1.1, 1),
        note=f"The colours show each classifier's answer. {len(noise)} noisy copies are drawn.",
    )


def _distance(point: tuple[float, float], answer: int) -> float:
    """How far it is to the nearest cell in which the network gives the other answer."""
    side, answers = _answers()
    return float(np.hypot(side - point[0], side[:, None] - point[1])[answers != answer].min())


def _plane(title: str, point: tuple[float, float], traces: dict[str, Any]) -> Plot:
    mark = plots.points(palette.INK, "", [point[0]], [point[1]], size=6, given=True)
    return square(title, -SIZE, SIZE, traces | {"point": mark}, "place")


def _xy(points: np.ndarray) -> dict[str, Any]:
    return {"x": points[:, 0].copy(), "y": points[:, 1].copy()}


def _disc(point: tuple[float, float], radius: float) -> dict[str, Any]:
    angles = np.linspace(0, 2 * math.pi, 49, dtype=np.float32)
    return {"x": point[0] + radius * np.cos(angles), "y": point[1] + radius * np.sin(angles)}


def _sentence(settings: Settings, sigma: float, found: certify.Certificate, answer: int, safe: float) -> str:
    start = f"At σ = {sigma:g}, {percent(found.share)} of {settings.samples:,} noisy copies agree."
    end = f"The Lipschitz radius is {number(safe, 2)}."
    if found.label is None:
        return f"{start} That is too few to be sure of a majority, so smoothing **abstains**. {end}"
    whose = "its answer" if found.label == answer else "its answer, which differs from the network's,"
    return (
        f"{start} With {100 * settings.confidence:g}% confidence, the smoothed classifier keeps {whose} within "
        f"**{number(found.radius, 2)}**. {end}"
    )
