"""Images as a program holds them (tensors, arrays or PIL images; one or many) as one batch."""

from typing import Any

import numpy as np
from PIL import Image, ImageOps

from robustlab.errors import InputError

MOST_VALUES = 50_000_000
MOST_IMAGES = 1000
"""Only the first images are kept, up to both limits. No view counts more."""


def as_batch(images: Any) -> np.ndarray:
    """(N, C, H, W) float32 in [0, 1], with 1 or 3 channels. Whole numbers are taken to run from 0 to 255."""
    if not (isinstance(images, Image.Image | list | tuple) or hasattr(images, "shape")):
        raise InputError(f"images must be a tensor, an array or PIL images, not {type(images).__name__}.")
    single = isinstance(images, Image.Image) or _is_one_image(getattr(images, "shape", ()))
    pictures: list[np.ndarray] = []
    for image in [images] if single else images[:MOST_IMAGES]:
        pictures.append(_channels_first(_unit(image)))
        if pictures[-1].shape != pictures[0].shape:
            raise InputError(
                f"Image {len(pictures) - 1} has the shape {pictures[-1].shape}, but image 0 has "
                f"{pictures[0].shape}. Give them all the size and the channels that the model takes."
            )
        if len(pictures) * pictures[0].size > MOST_VALUES:
            break
    if not pictures:
        raise InputError("images is empty.")
    return np.stack(pictures)


def _is_one_image(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 or (len(shape) == 3 and (shape[0] in (1, 3) or shape[2] in (1, 3)))


def _unit(image: Any) -> np.ndarray:
    if isinstance(image, Image.Image):
        if image.mode.startswith("I"):
            return np.asarray(image, np.float32) / 65535
        image = ImageOps.exif_transpose(image).convert("L" if image.mode in ("1", "L", "LA") else "RGB")
    elif hasattr(image, "detach"):
        image = (image.float() if image.is_floating_point() else image).detach().cpu()
    values = np.asarray(image)
    if values.dtype.kind not in "fiub" or not values.size or not np.isfinite(values).all():
        raise InputError("Each image must be a PIL image, or a tensor or array of finite numbers.")
    pixels = values.astype(np.float32) / (255 if values.dtype.kind in "iu" else 1)
    if pixels.min() < -1e-4 or pixels.max() > 1 + 1e-4:
        raise InputError(
            f"An image runs from {values.min():.3g} to {values.max():.3g}. Give pixels from 0 to 1, or whole "
            "numbers from 0 to 255. If your model needs them normalised, pass normalize=(mean, std)."
        )
    return pixels.clip(0, 1)


def _channels_first(pixels: np.ndarray) -> np.ndarray:
    if not _is_one_image(pixels.shape):
        raise InputError(
            f"An image has the shape {pixels.shape}. It needs a height, a width and 1 or 3 channels."
        )
    if pixels.ndim == 2:
        return pixels[None]
    return pixels if pixels.shape[0] in (1, 3) else np.ascontiguousarray(pixels.transpose(2, 0, 1))
