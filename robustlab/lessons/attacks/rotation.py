"""Does it survive a rotation? An ordinary attack beside one optimised over random views."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from robustlab.attacks import Attack
from robustlab.attacks.transformations import Views, over_views, transform
from robustlab.lessons.attacks.subject import Source, Subject, in_eight_bits, picture
from robustlab.stage import Axis, Batch, Frame, Picture, Scene, Updates, palette, plots
from robustlab.stage.text import number

KINDS = {
    "clean": ("Original", palette.CLEAN, "dot"),
    "plain": ("Ordinary attack", palette.GOLD, "dash"),
    "expected": ("Attack over many views", palette.ADVERSARIAL, "solid"),
}


@dataclass(frozen=True)
class Settings:
    source: Source
    zooming: bool
    eps: float
    target: int | None
    steps: int
    reach: float
    """The attack draws from this share of the slider's range."""
    seed: int


def scene(settings: Settings) -> Scene:
    subject, target = Subject.load(settings.source), settings.target
    model, x, y = subject.model, subject.x, subject.y
    spread = np.linspace(-1, 1, 17 if subject.is_photo else 41)
    if settings.zooming:
        axis = Axis.over("zoom", "zoom", (1 + 0.4 * spread).round(6), start=1.2, text="{:.2f}×".format)
        views, middle, half = Views(0, 0.4 * settings.reach, 2 if subject.is_photo else 8), 1, 0.4
    else:
        axis = Axis.over("angle", "angle", (40 * spread).round(6), start=20, text=lambda v: f"{number(v)}°")
        views, middle, half = Views(40 * settings.reach, 0, 2 if subject.is_photo else 8), 0, 40
    stops = torch.tensor(axis.values)
    camera = (0 * stops, stops) if settings.zooming else (stops, torch.ones_like(stops))
    seen: dict[str, tuple[list[str], Tensor]] = {}

    def look(kind: str, image: Tensor) -> None:
        turned = in_eight_bits(
            transform(image, *camera)
        )  # The network is asked about the very picture shown.
        seen[kind] = [picture(each) for each in turned], subject.probabilities(turned)

    def frame(stop: int) -> Frame:
        p = {kind: seen[kind][1][stop] for kind in seen}
        panels: dict[str, Any] = {
            kind: {"image": seen[kind][0][stop], "caption": subject.says(p[kind])} for kind in p
        }
        panels["curve"] = {"now": {"x": [axis.values[stop]] * 2, "y": [-0.08, 1.08]}}
        said = [f"The {KINDS[kind][0].lower()} {outcome(p[kind], p['clean'])}." for kind in list(p)[1:]]
        if target == y:
            said = ["The target is the image's own class, so there is nothing to attack. Choose another."]
        where = f"At {axis.labels[stop]} the original is seen as {subject.says(p['clean'])}."
        numbers = {kind: float(p[kind][y if target is None else target]) for kind in p}
        return Frame(panels, " ".join([where, *said]), numbers)

    def outcome(p: Tensor, clean: Tensor) -> str:
        answer = int(p.argmax())
        if answer == y if target is None else answer != target:
            return "**fails**" if target is None else "**misses** its target"
        return "adds nothing to that" if answer == int(clean.argmax()) else "**works**"

    def stream() -> Iterator[Batch]:
        runs = {
            "clean": Attack(steps=0).iterates(model, x, y, 0),
            "plain": Attack(steps=settings.steps, target=target).iterates(model, x, y, settings.eps),
            "expected": over_views(
                model, x, y, settings.eps, views, target=target, steps=settings.steps, seed=settings.seed
            ),
        }
        for kind, run in runs.items():
            for step, iterate in enumerate(run):
                image = iterate.x
                yield Batch(status=f"{KINDS[kind][0]}: step {step} of {settings.steps}")
            look(kind, image)
            if subject.is_photo or len(seen) == len(runs):  # A photograph's attacks take seconds each.
                yield Batch({stop: frame(stop) for stop in range(len(stops))}, "Attacking")

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {
            "curve": {
                kind: {"x": axis.values, "y": [row[kind] for row in numbers.values()]} for kind in numbers[0]
            }
        }

    low, high = middle - half * settings.reach, middle + half * settings.reach
    drawn = [low, high, high, low], [-0.08, -0.08, 1.08, 1.08]
    traces = {"range": plots.area(palette.MUTED, "Range that the attack drew from", *drawn, given=True)}
    traces |= {kind: plots.line(colour, name, dash=dash) for kind, (name, colour, dash) in KINDS.items()}
    curve = plots.plot(
        f"Probability of {subject.names[y] if target is None else f'the target, {subject.names[target]}'}",
        plots.axis("", axis.values[0], axis.values[-1], ticksuffix="×" if settings.zooming else "°"),
        plots.axis("", -0.08, 1.08, tickvals=[0, 0.5, 1], tickformat=".0%"),
        traces | {"now": plots.line(palette.INK, width=1.5, given=True)},
    )
    return Scene(
        axis,
        {**{kind: Picture(name, True, colour) for kind, (name, colour, _) in KINDS.items()}, "curve": curve},
        stream=stream,
        overview=overview,
        grid=("clean plain expected", "curve curve curve"),
        rows=(1.2, 1),
        note=f"{subject.note} The attack drew other views than these.",
    )
