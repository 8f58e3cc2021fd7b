"""Arrays as lossless pictures for the stage."""

import base64
import io

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from robustlab.stage import palette


def eight_bit(pixels: ArrayLike) -> np.ndarray:
    """Values in [0, 1] as a PNG holds them."""
    return np.rint(np.clip(pixels, 0, 1) * 255).astype(np.uint8)


def png(pixels: ArrayLike) -> str:
    """Grey (H, W), RGB or RGBA (H, W, C) values in [0, 1], top row first, as a data URL."""
    file = io.BytesIO()
    Image.fromarray(eight_bit(pixels)).save(file, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def shade(
    values: ArrayLike, positive: str = palette.ADVERSARIAL, negative: str = palette.CLEAN, opacity: float = 1
) -> np.ndarray:
    """Values in [−1, 1] as RGBA: see-through at 0, so that one picture suits both themes."""
    signed = np.clip(values, -1, 1)[..., None]
    colour = np.where(signed >= 0, palette.rgb(positive), palette.rgb(negative)) / 255
    return np.concatenate([colour, opacity * np.abs(signed)], axis=-1)


def heat_map(
    values: ArrayLike,
    positive: str = palette.ADVERSARIAL,
    negative: str = palette.CLEAN,
    opacity: float = 0.6,
) -> str:
    """An "image" for a Plot, from values[y, x] in [−1, 1] whose cells span the axes, lowest y first."""
    return png(shade(values, positive, negative, opacity)[::-1])
