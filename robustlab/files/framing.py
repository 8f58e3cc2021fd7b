"""Making a user's picture or drawing into what a network expects. Every result is uint8."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from robustlab.errors import InputError
from robustlab.files.images import read_image

PHOTO, DIGIT = 224, 28
WORKING = 280
"""Digits are cleaned up at ten times their final size."""


def read(data: bytes) -> np.ndarray:
    return reduced(read_image(data, enough=2 * PHOTO))


def reduced(image: Image.Image) -> np.ndarray:
    """No larger than `photo` and `digit` need, so that it is cheap to keep."""
    scale = min(1, 2 * PHOTO / min(image.size), 8 * PHOTO / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return np.asarray(image.resize(size, reducing_gap=3))


def photo(pixels: np.ndarray) -> np.ndarray:
    """The central square, (224, 224, 3). A picture of that size is left exactly as it is."""
    return np.asarray(ImageOps.fit(Image.fromarray(pixels), (PHOTO, PHOTO)))


def digit(pixels: np.ndarray) -> np.ndarray:
    """A light digit on black, (28, 28), sized and centred as in MNIST.

    A picture of that size is only turned light on dark, so that a saved attack comes back unchanged.
    """
    image = Image.fromarray(pixels).convert("L")
    if image.size == (DIGIT, DIGIT):
        grey = np.asarray(image)
        return 255 - grey if np.median(grey[[0, -1]]) > 127 else grey
    ink = _ink(image)
    if ink.max() < 0.08:
        raise InputError("No digit can be seen: the picture is blank. Use a dark pen on plain paper.")
    return _centred(ink > 0.4 * ink.max())


def drawn(strokes: Sequence[Sequence[tuple[float, float]]]) -> np.ndarray:
    """A digit from strokes in the unit square."""
    if not strokes:
        raise InputError("Draw a digit on the pad in the settings.")
    canvas = Image.new("1", (WORKING + 20, WORKING + 20))
    pen = ImageDraw.Draw(canvas)
    for stroke in strokes:
        path = [(10 + WORKING * x, 10 + WORKING * y) for x, y in stroke]
        pen.line(path, 1, width=6, joint="curve")
        pen.circle(path[0], 3, fill=1)
    return _centred(np.asarray(canvas))


def looks_like_digit(pixels: np.ndarray) -> bool:
    """Whether a picture is MNIST's size, or shows strokes on plain paper with little colour."""
    image = Image.fromarray(pixels)
    if image.size == (DIGIT, DIGIT):
        return True
    colour = np.ptp(np.asarray(image.resize((16, 16))), axis=2).mean() / 255
    ink = _ink(image)
    return bool(colour < 0.15 and (np.abs(ink) < 0.05).mean() > 0.7 and _are_strokes(ink))


def _are_strokes(ink: np.ndarray) -> bool:
    """A pen leaves lines that are thin, or bold and of one shade. An object on a plain ground does not."""
    marks = ndimage.binary_closing(np.abs(ink) > max(0.05, 0.2 * np.abs(ink).max()), iterations=2)
    if not marks.any():
        return True
    depth = ndimage.distance_transform_edt(marks)
    width = 4 * depth[marks].mean() / (np.ptp(np.argwhere(marks), axis=0).max() + 1)
    inside = ink[depth >= depth[marks].mean()]
    return bool(width < 0.14 or (width < 0.31 and inside.std() < 0.25 * np.abs(inside).mean()))


def _ink(image: Image.Image) -> np.ndarray:
    """How far each pixel stands out from the paper around it, whether dark on light or light on dark."""
    grey = (
        ImageOps.contain(image.convert("L"), (WORKING, WORKING))
        if min(image.size) > 8
        else image.convert("L")
    )
    small = ndimage.median_filter(np.asarray(grey.resize((24, 24))), 15, mode="nearest")
    paper = Image.fromarray(small).resize(grey.size, Image.Resampling.BILINEAR)
    contrast = (np.asarray(grey, float) - np.asarray(paper)) / 255
    return contrast if (contrast**3).sum() > 0 else -contrast


def _centred(ink: np.ndarray) -> np.ndarray:
    """MNIST's convention: fit a 20-pixel box, then put the centre of mass in the middle of 28."""
    parts, _ = ndimage.label(ndimage.binary_dilation(ink, iterations=2))
    areas = np.bincount(parts[ink])
    marks = Image.fromarray(ink & np.isin(parts, np.flatnonzero(areas >= 0.05 * areas.max())))  # No specks.
    marks = marks.crop(marks.getbbox()).convert("L")
    size = [max(1, round(side * 180 / max(marks.size))) for side in marks.size]
    ink = np.pad(np.asarray(marks.resize((size[0], size[1]))) > 64, 14)
    # A stroke's points lie on average a quarter of its width from its edge. MNIST's pen is 2.5 pixels wide.
    width = 4 * ndimage.distance_transform_edt(ink)[ink].mean()
    ink = ndimage.distance_transform_edt(~ink) <= max(0, (26 - width) / 2)
    row, column = ndimage.center_of_mass(ink)
    left, top = round(column - WORKING / 2), round(row - WORKING / 2)
    framed = Image.fromarray(ink).convert("L").crop((left, top, left + WORKING, top + WORKING))
    return np.asarray(framed.reduce(WORKING // DIGIT))
