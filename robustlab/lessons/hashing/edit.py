"""Drag an edit's strength, and count the bits that change in MD5 and in the neural hash."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from robustlab import hashing
from robustlab.hashing.edits import jpeg_quality
from robustlab.lessons.attacks.subject import Source, image_of
from robustlab.lessons.hashing import codes
from robustlab.stage import Axis, Frame, Picture, Scene, Updates, images, palette, plots

WORDS: dict[str, tuple[str, Callable[[float], str]]] = {
    "crop": ("crop", lambda strength: f"{50 * strength:g}%"),
    "darken": ("darker by", lambda strength: f"{80 * strength:g}%"),
    "jpeg": ("JPEG quality", lambda strength: str(jpeg_quality(strength)) if strength else "none"),
    "flip": ("mirrored", lambda strength: "yes" if strength else "no"),
}


@dataclass(frozen=True)
class Settings:
    source: Source
    edit: str


def scene(settings: Settings) -> Scene:
    network, (pixels, _, about) = codes.network(settings.source), image_of(settings.source)
    (label, text), is_flip = WORDS[settings.edit], settings.edit == "flip"
    strengths = [0, 1] if is_flip else np.arange(41) / 40
    axis = Axis.over("strength", label, strengths, start=1 if is_flip else 0.2, text=text)
    before = {"md5": hashing.md5(pixels), "neural": hashing.bits(network, pixels[None])[0]}

    def frames(stops: Sequence[int]) -> list[Frame]:
        edited = np.stack([hashing.EDITS[settings.edit](pixels, axis.values[stop]) for stop in stops])
        return [frame(*parts) for parts in zip(stops, edited, hashing.bits(network, edited), strict=True)]

    def frame(stop: int, edited: np.ndarray, code: np.ndarray) -> Frame:
        after = {"md5": hashing.md5(edited), "neural": code}
        changed = {name: int((after[name] != before[name]).sum()) for name in after}
        panels: dict[str, Any] = {name: codes.strip(after[name], before[name]) for name in after}
        panels |= {
            "edited": {"image": images.png(edited / 255)},
            "curve": {"now": {"x": [axis.values[stop]] * 2, "y": [0, 1]}},
        }
        sentence = (
            f"This edit changes **{changed['md5']}** of MD5's 128 bits and **{changed['neural']}** of the neural "
            "hash's 96. Random bits would differ in half."
        )
        return Frame(panels, sentence, {name: changed[name] / len(after[name]) for name in after})

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"curve": plots.series(axis.values, numbers, before)}

    ticks = slice(None, None, 1 if is_flip else 10)
    curve = plots.plot(
        "Share of bits changed",
        plots.axis(label, -0.02, 1.02, tickvals=axis.values[ticks], ticktext=axis.labels[ticks]),
        plots.axis("", -0.02, 0.75, tickformat=".0%", dtick=0.25),
        {
            "now": plots.line(palette.INK, width=1.5, given=True),
            "md5": plots.line(palette.BASELINE, "MD5", dash="dot", **plots.DOTTED),
            "neural": plots.line(palette.ROBUST, "Neural hash", **plots.DOTTED),
        },
    )
    return Scene(
        axis,
        {
            "original": Picture("Original", True, palette.CLEAN),
            "md5-before": Picture("MD5", True, palette.BASELINE),
            "neural-before": Picture("Neural hash", True, palette.ROBUST),
            "edited": Picture("Edited", True),
            "md5": Picture("MD5", colour=palette.BASELINE),
            "neural": Picture("Neural hash", colour=palette.ROBUST),
            "curve": curve,
        },
        frames,
        batch=6 if settings.source.is_photo else 41,
        constant={"original": {"image": images.png(pixels / 255)}}
        | {f"{name}-before": codes.strip(code, code) for name, code in before.items()},
        overview=overview,
        grid=("original edited curve", "md5-before md5 curve", "neural-before neural curve"),
        columns=(1, 1, 1.15),
        rows=(2.3, 1.1, 1),
        note=f"{about} {codes.note(settings.source)}",
    )
