"""Prove it: a box passes through a tiny network, beside the exact set that the network can reach."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.optimize import brentq
from torch import nn

from robustlab.certify import intervals, reachable
from robustlab.lessons.defences.drawing import NOW, eps_axis, regions, square, upright
from robustlab.stage import Axis, Frame, Line, Lines, Scene, palette, plots, singly
from robustlab.stage.text import number

AXIS = Axis.over("eps", "ε", [stop / 100 for stop in range(51)], start=0.1)
POINT = 0.4, 0.1
SHOWN = {"input": 0, "first": 2, "second": 4}
"""Each panel shows what comes out of so many layers."""
TITLES = {"input": "Input", "first": "After layer 1", "second": "After layer 2"}
INPUT, HIDDEN, MARGINS = (-1.0, 1.0), (-0.2, 1.6), (-0.7, 0.9)


@dataclass(frozen=True)
class Settings:
    degrees: float = 45
    point: tuple[float, float] = POINT


def network(degrees: float) -> nn.Sequential:
    """Two layers of two neurons, then one logit. The first layer turns the plane, and the second turns it back."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn, shift = torch.tensor([[cos, -sin], [sin, cos]]).double(), torch.tensor([0.1, 0.0]).double()
    parts = (turn, shift), (turn.T, 0.2 - turn.T @ shift), (torch.tensor([[1, -0.5]]), torch.tensor([-0.05]))
    layers = nn.Sequential()
    for weight, bias in parts:
        layer = nn.Linear(2, len(bias), device="meta")
        layer.weight, layer.bias = (nn.Parameter(part.double(), False) for part in (weight, bias))
        layers.extend([layer, nn.ReLU()])
    return layers[:-1]


class Passage:
    """The ε-square round a point after each layer: as a box, and exactly."""

    def __init__(self, model: nn.Sequential, point: tuple[float, float], eps: float) -> None:
        x = torch.tensor([point], dtype=torch.double)
        self.boxes, self.sets = [intervals.around(x, eps, None)], [reachable.square(np.array(point), eps)]
        for layer in model:
            self.boxes.append(intervals.through(layer, self.boxes[-1]))
            self.sets.append(reachable.through(layer, self.sets[-1]))
        side = 1 if model(x) > 0 else -1
        self.bound = side * float(self.boxes[-1].centre) - float(self.boxes[-1].radius)
        """What the intervals can say of the smallest margin."""
        self.least = float((side * np.concatenate(self.sets[-1])).min())
        """The smallest margin itself."""


def limit(settings: Settings, margin: str) -> float:
    """The ε at which a Passage's "bound" or "least" reaches 0."""
    model = network(settings.degrees)
    return brentq(lambda eps: getattr(Passage(model, settings.point, eps), margin), 0, 5, xtol=1e-6)


def scene(settings: Settings) -> Scene:
    model = network(settings.degrees)

    def frame(stop: int) -> Frame:
        eps = AXIS.values[stop]
        passage, panels = Passage(model, settings.point, eps), dict[str, Any]()
        for name, depth in SHOWN.items():
            centre, radius = (part[0].numpy() for part in passage.boxes[depth])
            box = [centre + radius * reachable.square(np.zeros(2), 1)[0]]
            panels[name] = {"box": _outlines(box), "set": _outlines(passage.sets[depth])}
        numbers = {"bound": passage.bound, "least": passage.least}
        panels["numbers"] = {"lines": _intervals(passage)}
        panels["margin"] = {"now": upright(eps, *MARGINS)}
        return Frame(
            panels,
            _sentence(eps, passage.bound, passage.least),
            numbers,
            prompt="Click the input to move the point.",
        )

    def overview(numbers: Any) -> dict[str, Any]:
        return {"margin": plots.series(AXIS.values, numbers, ("bound", "least"))}

    traces = {
        "wrong": plots.area(palette.ADVERSARIAL, "", [-1, 1, 1, -1], [0, 0, -9, -9], given=True),
        "now": NOW,
        "least": plots.line(palette.CLEAN, "True"),
        "bound": plots.line(palette.ROBUST, "Bound", dash="dash"),
    }
    margin = plots.plot("The smallest margin", eps_axis(AXIS), plots.axis("", *MARGINS), traces)
    return Scene(
        AXIS,
        {name: _plane(name, model, settings.point) for name in SHOWN}
        | {"numbers": Lines("The intervals"), "margin": margin},
        singly(frame),
        constant={name: {"image": _regions(model[depth:], name)} for name, depth in SHOWN.items()},
        overview=overview,
        grid=("input first second margin", "numbers numbers numbers margin"),
        columns=(1, 1, 1, 1.2),
        rows=(1.9, 1),
        note="The weights are chosen, not trained. The background shows the answer that each place leads to.",
    )


def _plane(name: str, model: nn.Sequential, point: tuple[float, float]) -> Any:
    at = model[: SHOWN[name]](torch.tensor([point], dtype=torch.double)).numpy()
    traces = {
        "set": plots.area(palette.CLEAN, "Reachable", width=1.5, fillcolor=palette.tint(palette.CLEAN, 0.45)),
        "box": plots.line(palette.ROBUST, "Box", dash="dash", width=2.5),
        "point": plots.points(palette.INK, "", *at.T, size=7, given=True),
    }
    low, high = INPUT if name == "input" else HIDDEN
    return square(TITLES[name], low, high, traces, "point" if name == "input" else "")


def _regions(rest: nn.Sequential, name: str) -> str:
    """The answer that the remaining layers give at each place."""
    side = torch.linspace(*(INPUT if name == "input" else HIDDEN), 160, dtype=torch.double)
    logit = rest(torch.cartesian_prod(side, side).flip(1)).view(len(side), -1)
    return regions(logit.numpy())


def _intervals(passage: Passage) -> list[Line]:
    def text(box: intervals.Box) -> str:
        ends = zip((box.centre - box.radius)[0].tolist(), (box.centre + box.radius)[0].tolist(), strict=True)
        return " × ".join(f"[{low:z.2f}, {high:z.2f}]" for low, high in ends).replace("-", "−")

    lines = [Line(f"{TITLES[name]}: {text(passage.boxes[depth])}") for name, depth in SHOWN.items()]
    holds = passage.bound > intervals.SLACK
    verdict = "which keeps one sign" if holds else "which reaches 0"
    return [*lines, Line(f"The logit: {text(passage.boxes[-1])}, {verdict}", "ok" if holds else "fail")]


def _outlines(pieces: reachable.Pieces) -> dict[str, np.ndarray]:
    x, y = np.concatenate([[*piece, piece[0], (np.nan, np.nan)] for piece in pieces]).astype(np.float32).T
    return {"x": x.copy(), "y": y.copy()}


def _sentence(eps: float, bound: float, least: float) -> str:
    start = f"At ε = {eps:g}"
    if bound > intervals.SLACK:
        return (
            f"{start} the last box gives a margin of at least {number(bound, 2)}. "
            "**This proves that no attack exists.**"
        )
    if least > intervals.SLACK:
        return (
            f"{start} the last box reaches the boundary, so **the proof fails, although no attack exists**: the "
            f"smallest margin that can really be reached is {number(least, 2)}."
        )
    if least > -intervals.SLACK:
        return f"{start} the reachable set just touches the boundary, so **no proof is possible**."
    return f"{start} the reachable set crosses the boundary, to a margin of {number(least, 2)}. **An attack exists.**"
