"""A GAN in the plane: real and generated points, the discriminator's map, and arrows for the feedback."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from robustlab import gan
from robustlab.gan.data import EXTENT
from robustlab.gan.training import JUDGED
from robustlab.gan.transforms import sigmoid
from robustlab.stage import Plot, images, palette, plots

EDGE = EXTENT + 0.2
CELLS = 48
REAL, GENERATED, ARROWS = 400, 120, 20  # how many are drawn
THUMBNAIL = 200  # pixels
BLUE = "#3aa0e0"  # An image is the same in both themes, so this lies between the palette's two blues.
GROUND = BLUE, palette.MUTED, 0.35
ZOOMS = np.outer(10.0 ** np.arange(38), [1, 2, 5]).ravel()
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


def _paint_real(picture: Image.Image, data: gan.Mixture, zoom: float = 1) -> None:
    pen = ImageDraw.Draw(picture)
    for point in _pixels(data.points[:REAL] / zoom, picture.width):
        pen.circle(point, picture.width / 125, (*palette.rgb(BLUE), 215))


def _halved(picture: Image.Image) -> str:
    """Pillow draws jagged edges, so pictures are painted at twice their size."""
    return images.png(np.asarray(picture.reduce(2)) / np.float32(255))


def _arrows(model: gan.Gan, tails: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The feedback on these samples as [arrow, corner, xy], and which arrows are flipped."""
    flipped = np.arange(len(tails)) < round(model.player.flip * len(tails))
    push = model.feedback(tails, flipped).astype(float) @ [1, 1j]
    keep = on_plot(tails) & (np.abs(push) > 0)
    tail, push = tails[keep] @ [1, 1j], push[keep]
    heading = push / np.abs(push)
    tip = tail + heading * (0.25 + 0.65 * np.abs(push) / np.abs(push).max(initial=0))
    corners = np.stack([tail, tip, tip - heading * (0.17 + 0.1j), tip, tip - heading * (0.17 - 0.1j)], 1)
    return np.stack([corners.real, corners.imag], axis=-1), flipped[keep]


@dataclass(frozen=True)
class Sight:
    """What is drawn of one GAN at one step."""

    points: np.ndarray
    belief: np.ndarray  # [y, x], from −1 (fake) to 1 (real)
    arrows: np.ndarray  # [arrow, corner, xy]: tail, tip, barb, tip, barb
    flipped: np.ndarray
    missed: np.ndarray  # the middle of each part of a mode that has too few samples
    trail: np.ndarray  # the samples' median at each stop so far
    zoom: float  # above 1 when the GAN has left the plot, so that the picture can follow it

    @classmethod
    def of(cls, model: gan.Gan, trail: Iterable[np.ndarray] = ()) -> "Sight":
        data, samples, logits = model.data, model.sample(JUDGED), np.nan_to_num(model.logits(MESH))
        assert isinstance(data, gan.Mixture)
        if model.player.transform.critic:  # a critic's level and scale mean nothing
            belief = (logits - logits.mean()) / (np.ptp(logits) / 2 + 1e-9)
        else:
            belief = 1.5 * (2 * sigmoid(logits) - 1)

        # Only some samples are drawn. A part that counts as covered must show at least one.
        score, (parts, good) = data.score(samples), data.locate(samples)
        counted = np.flatnonzero(good & ~np.isin(parts, score.missed))
        points = samples[
            np.union1d(range(GENERATED), counted[np.unique(parts[counted], return_index=True)[1]])
        ]
        missed = [data.centres[data.parts == part] for part in score.missed]
        middles = [part[np.hypot(*(part - part.mean(0)).T).argmin()] for part in missed]

        reach = np.abs(points).max() / (0.85 * EDGE)
        gone = not len(counted) and on_plot(points).mean() < 0.1 and reach < ZOOMS[-1]
        return cls(
            points,
            belief.reshape(CELLS, CELLS),
            *_arrows(model, points[:ARROWS]),
            np.reshape(middles, (-1, 2)),
            np.array([*trail, np.median(samples, axis=0)]),
            float(ZOOMS[ZOOMS.searchsorted(reach)]) if gone else 1,
        )

    def update(self, data: gan.Mixture) -> dict[str, Any]:
        """For a panel from `plot`."""
        inside, outside = _split(self.points / self.zoom)
        shown = {"generated": _xy(inside), "outside": _xy(outside[:20])}
        if self.zoom > 1:
            away = -1 if self.trail[-1, 1] > 0 else 1
            words = ["the data", f"<b>Zoomed out {self.zoom:,.0f} times</b>"]
            return shown | {
                "veil": _xy(EDGE * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])),
                "trail": _xy(self.trail / self.zoom),
                "far": _xy(data.centres[:: 1 + len(data.centres) // 60] / self.zoom),
                "notice": {"x": [0, 0], "y": [away * (0.4 + 2.4 / self.zoom), away * 2.7], "text": words},
            }
        broken = np.pad(self.arrows, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        return shown | {
            "honest": _xy(broken[~self.flipped]),
            "flipped": _xy(broken[self.flipped]),
            "missed": _xy(self.missed),
            "image": images.heat_map(self.belief, *GROUND),
        }

    def thumbnail(self, data: gan.Mixture, colour: str) -> dict[str, Any]:
        """For a Picture. Eight plots would be too slow to drag."""
        size, zoomed = 2 * THUMBNAIL, self.zoom > 1
        belief = np.full_like(self.belief, -0.4) if zoomed else self.belief
        bands = images.shade(np.round(belief[::-1] * 5) / 5, *GROUND)  # flat areas make a small file
        picture = Image.fromarray(images.eight_bit(bands)).resize((size, size), Image.Resampling.NEAREST)
        _paint_real(picture, data, self.zoom)
        pen, (inside, outside) = ImageDraw.Draw(picture), _split(self.points / self.zoom)
        if zoomed:
            pen.line(_pixels(np.vstack([(0, 0), self.trail / self.zoom]), size), colour, 3)
            pen.circle((size / 2, size / 2), 12, BLUE)
            height = 0.9 if self.trail[-1, 1] > 0 else 0.1
            pen.text((size / 2, size * height), "zoomed out", BLUE, anchor="mm", font_size=48)
        else:
            for corners, flipped in zip(_pixels(self.arrows, size), self.flipped, strict=True):
                pen.line(corners, palette.ADVERSARIAL if flipped else palette.MUTED, 6 if flipped else 3)
            for point in _pixels(self.missed, size):
                pen.circle(point, 26, outline=palette.GOLD, width=6)
        for point in _pixels(inside, size):
            pen.circle(point, 4, colour)
        for point in _pixels(outside, size):
            pen.regular_polygon((*point, 12), 4, 45, colour)
        return {"image": _halved(picture)}


def plot(title: str, data: gan.Mixture, colour: str) -> Plot:
    ring = {"color": palette.GOLD, "size": 30, "symbol": "circle-open", "line": {"width": 2.5}}
    traces = {
        # When the picture is zoomed out, this covers the real points, which are painted at their usual scale.
        "veil": plots.area(palette.PAPER, fillcolor=palette.PAPER),
        "real": plots.points(BLUE, "real", [2 * EDGE], [0], given=True),  # off the plot, for the legend
        "far": plots.points(BLUE, size=10),
        "trail": plots.line(colour, "path so far", width=2, dash="dot"),
        "missed": plots.points(palette.GOLD, "missed", marker=ring),
        "generated": plots.points(colour, "generated", size=6, symbol="diamond"),
        "outside": plots.points(colour, "off the plot", size=11, symbol="square-open"),
        "honest": plots.line(palette.INK, "honest", width=1.5),
        "flipped": plots.line(palette.ADVERSARIAL, "flipped", width=3.5),
        "notice": plots.labels(palette.INK, position="middle center"),
    }
    # As markers, the real points would be repainted one by one in each frame of a drag.
    real = Image.new("RGBA", (4 * THUMBNAIL, 4 * THUMBNAIL))
    _paint_real(real, data)
    square = {"xref": "x", "yref": "y", "x": -EDGE, "y": EDGE, "sizex": 2 * EDGE, "sizey": 2 * EDGE}
    backdrop = square | {"source": _halved(real), "layer": "below", "sizing": "stretch"}
    axis = plots.axis("", -EDGE, EDGE, showticklabels=False, showgrid=False, mirror=True)
    margin = {"l": 2, "r": 2, "t": 4, "b": 2}
    return plots.plot(title, axis, axis, traces, square=True, margin=margin, images=[backdrop])
