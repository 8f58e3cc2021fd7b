"""Drag ε against the hash: the same picture with another hash, or another picture with the same hash."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from robustlab import attacks, hashing
from robustlab.lessons.attacks.subject import Source, budget, image_of
from robustlab.lessons.hashing import codes
from robustlab.models.digits import as_input
from robustlab.stage import Axis, Frame, Gradual, Picture, Scene, Updates, images, palette, plots


@dataclass(frozen=True)
class Settings:
    source: Source
    steps: int
    other: Source | None = None
    """The image whose hash is to be copied. Without one, the attack only has to get away from its own."""


def scene(settings: Settings) -> Scene:
    source, colliding = settings.source, settings.other is not None
    network, pixels, reference = (
        codes.network(source),
        image_of(source)[0],
        image_of(settings.other or source)[0],
    )
    code, unit = hashing.bits(network, reference[None])[0], budget(source.is_photo, "linf")
    # A hash is taken of the saved image, so a change under one grey level would count for nothing.
    radii = np.arange(17) / 255 if source.is_photo else unit.radii
    start = (4 + 4 * colliding) / 255 if source.is_photo else 0.12 + 0.12 * colliding
    axis = Axis.over("eps", "ε", radii, start=start, text=unit.text)

    def run(stops: Sequence[int]) -> Iterator[attacks.Iterate]:
        attack = hashing.towards if colliding else hashing.away
        return attack(network, as_input(pixels[None]), code, [axis.values[k] for k in stops], settings.steps)

    def frames(stops: Sequence[int], last: attacks.Iterate) -> list[Frame]:
        saved = images.eight_bit(last.x.movedim(1, -1).reshape(len(stops), *pixels.shape).numpy())
        return [frame(*parts) for parts in zip(stops, saved, hashing.bits(network, saved), strict=True)]

    def frame(stop: int, saved: np.ndarray, found: np.ndarray) -> Frame:
        apart = int((found != code).sum())
        panels = {
            "attacked": {"image": images.png(saved / 255)},
            "found": codes.strip(found, code),
            "curve": {"now": {"x": [axis.values[stop] * unit.per], "y": [apart]}},
        }
        said = _collision(apart, np.array_equal(pixels, reference)) if colliding else _evasion(apart)
        return Frame(panels, f"At ε = {axis.labels[stop]} {said}", {"apart": apart})

    def unfinished(stop: int, iterate: attacks.Iterate, taken: int) -> Frame:
        (so_far,), when = frames([stop], iterate), f"After {taken} of {settings.steps} steps"
        return Frame(
            {"attacked": {**so_far.panels["attacked"], "title": when}, "found": so_far.panels["found"]},
            f"At ε = {axis.labels[stop]} the attack is **still running**. "
            f"{when}, the hashes differ in {so_far.numbers['apart']} of 96 bits.",
        )

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"curve": plots.series([eps * unit.per for eps in axis.values], numbers, ["apart"])}

    top = axis.values[-1] * unit.per
    curve = plots.plot(
        "Bits that differ",
        plots.axis("ε in 1/255" if source.is_photo else "ε", -0.03 * top, 1.03 * top),
        plots.axis("", -4, 100, tickvals=[0, 24, 48, 72, 96]),
        {
            "chance": plots.line(
                palette.MUTED, "Random bits", [0, top], [48, 48], dash="dot", width=2, given=True
            ),
            "apart": plots.line(palette.ADVERSARIAL, "After the attack", **plots.DOTTED),
            "now": plots.points(palette.INK, size=14, symbol="circle-open"),
        },
    )
    return Scene(
        axis,
        {
            "reference": Picture("The picture to match" if colliding else "Original", True, palette.CLEAN),
            "code": Picture("Its neural hash", True),
            "attacked": Picture(
                "Another picture, attacked" if colliding else "Attacked", True, palette.ADVERSARIAL
            ),
            "found": Picture("Its neural hash"),
            "curve": curve,
        },
        Gradual(run, settings.steps, frames, unfinished if source.is_photo else None),
        batch=1 if source.is_photo else 14,
        constant={"reference": {"image": images.png(reference / 255)}, "code": codes.strip(code, code)},
        overview=overview,
        grid=("reference attacked curve", "code found curve"),
        columns=(1, 1, 1.15),
        rows=(3, 1),
        note=f"Hashes are of the images as saved in 8 bits. {codes.note(source)}",
    )


def _evasion(apart: int) -> str:
    if not apart:
        return "the hash is unchanged: the attack has not worked."
    meaning = (
        "more than for a typical unrelated picture" if apart > hashing.BITS / 2 else "so an exact match fails"
    )
    return f"the attacked picture has a hash that differs in **{apart}** of 96 bits, {meaning}."


def _collision(apart: int, same_picture: bool) -> str:
    if same_picture:
        return "there is nothing to forge: both pictures are the same one. Choose another."
    if apart:
        return f"the hashes still differ in **{apart}** of 96 bits: the attack has not found a collision."
    return "**all 96 bits agree**: two different pictures have the same hash."
