"""A GAN in the plane: real and generated points, the discriminator's map, and arrows for the feedback."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from robustlab import gan
from robustlab.gan.data import EXTENT
from robustlab.gan.transforms import sigmoid
from robustlab.stage import Plot, images, palette, plots

EDGE = EXTENT + 0.2
CELLS = 48
REAL, GENERATED, ARROWS = 400, 120, 20  # how many are drawn
THUMBNAIL = 200  # pixels
GROUND = palette.CLEAN, palette.MUTED, 0.4
_TICKS = ((np.arange(CELLS) + 0.5) / CELLS * 2 - 1) * EDGE
MESH = np.stack(np.meshgrid(_TICKS, _TICKS), axis=-1).reshape(-1, 2)


def on_plot(points: np.ndarray) -> np.ndarray:
    return np.abs(points).max(1) <= EDGE


def _split(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points on the plot, and the others drawn in to its edge."""
    points = points[np.isfinite(points).all(1)].astype(np.float32)
    away = points[~on_plot(points)]
    return points[on_plot(points)], away / np.abs(away).max(1, keepdims=True) * (EDGE - 0.15)


def _xy(points: np.ndarray) -> dict[str, np.ndarray]:
    x, y = np.ascontiguousarray(points.reshape(-1, 2).T, np.float32).round(2)
    return {"x": x, "y": y}


def _pixels(points: np.ndarray, size: int) -> list[Any]:
    return ((points * [1, -1] / EDGE + 1) * size / 2).tolist()


def _paint_real(picture: Image.Image, data: gan.Mixture) -> None:
    pen = ImageDraw.Draw(picture)
    for point in _pixels(data.points[:REAL], picture.width):
        pen.circle(point, picture.width / 90, (*palette.rgb(palette.CLEAN), 130))


def _halved(picture: Image.Image) -> str:
    """Pillow draws jagged edges, so pictures are painted at twice their size."""
    return images.png(np.asarray(picture.reduce(2)) / np.float32(255))


@dataclass(frozen=True)
class Sight:
    """What is drawn of one GAN at one step."""

    points: np.ndarray
    belief: np.ndarray  # [y, x], from −1 (fake) to 1 (real)
    arrows: np.ndarray  # [arrow, corner, xy]: tail, tip, barb, tip, barb
    flipped: np.ndarray

    @classmethod
    def of(cls, model: gan.Gan) -> "Sight":
        points, logits = model.sample(GENERATED), np.nan_to_num(model.logits(MESH))
        if model.player.transform.critic:  # a critic's level and scale mean nothing
            belief = (logits - logits.mean()) / (np.ptp(logits) / 2 + 1e-9)
        else:
            belief = 1.5 * (2 * sigmoid(logits) - 1)
        tails, flipped = points[:ARROWS], np.arange(ARROWS) < round(model.player.flip * ARROWS)
        push = model.feedback(tails, flipped).astype(float) @ [1, 1j]
        keep = on_plot(tails) & (np.abs(push) > 0)
        tail, push = tails[keep] @ [1, 1j], push[keep]
        heading = push / np.abs(push)
        tip = tail + heading * (0.25 + 0.65 * np.abs(push) / np.abs(push).max(initial=0))
        corners = np.stack([tail, tip, tip - heading * (0.17 + 0.1j), tip, tip - heading * (0.17 - 0.1j)], 1)
        arrows = np.stack([corners.real, corners.imag], axis=-1)
        return cls(points, belief.reshape(CELLS, CELLS), arrows, flipped[keep])

    def update(self) -> dict[str, Any]:
        """For a panel from `plot`."""
        broken = np.pad(self.arrows, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        arrows = {"honest": _xy(broken[~self.flipped]), "flipped": _xy(broken[self.flipped])}
        inside, outside = _split(self.points)
        points = {"generated": _xy(inside), "outside": _xy(outside[:20])}
        return points | arrows | {"image": images.heat_map(self.belief, *GROUND)}

    def thumbnail(self, data: gan.Mixture, colour: str) -> dict[str, Any]:
        """For a Picture. Eight plots would be too slow to drag."""
        size = 2 * THUMBNAIL
        bands = images.shade(np.round(self.belief[::-1] * 5) / 5, *GROUND)  # flat areas make a small file
        picture = Image.fromarray(images.eight_bit(bands)).resize((size, size), Image.Resampling.NEAREST)
        _paint_real(picture, data)
        pen, (inside, outside) = ImageDraw.Draw(picture), _split(self.points)
        for corners, flipped in zip(_pixels(self.arrows, size), self.flipped, strict=True):
            pen.line(corners, palette.ADVERSARIAL if flipped else palette.MUTED, 6 if flipped else 3)
        for point in _pixels(inside, size):
            pen.circle(point, 4, colour)
        for point in _pixels(outside, size):
            pen.regular_polygon((*point, 12), 4, 45, colour)
        return {"image": _halved(picture)}


def plot(title: str, data: gan.Mixture, colour: str) -> Plot:
    traces = {
        "real": plots.points(palette.tint(palette.CLEAN, 0.5), "real", given=True),  # for the legend
        "generated": plots.points(colour, "generated", size=6, symbol="diamond"),
        "outside": plots.points(colour, "off the plot", size=11, symbol="square-open"),
        "honest": plots.line(palette.INK, "honest feedback", width=1.5),
        "flipped": plots.line(palette.ADVERSARIAL, "flipped", width=3.5),
        "notice": plots.labels(colour, position="middle center"),
    }
    # As markers, the real points would be repainted one by one in each frame of a drag.
    real = Image.new("RGBA", (4 * THUMBNAIL, 4 * THUMBNAIL))
    _paint_real(real, data)
    square = {"xref": "x", "yref": "y", "x": -EDGE, "y": EDGE, "sizex": 2 * EDGE, "sizey": 2 * EDGE}
    backdrop = square | {"source": _halved(real), "layer": "below", "sizing": "stretch"}
    axis = plots.axis("", -EDGE, EDGE, showticklabels=False, showgrid=False, mirror=True)
    margin = {"l": 2, "r": 2, "t": 4, "b": 2}
    return plots.plot(title, axis, axis, traces, square=True, margin=margin, images=[backdrop])
