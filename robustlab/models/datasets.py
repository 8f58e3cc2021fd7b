"""The images that ship with the project. assets/CREDITS.md names their sources."""

import csv
from functools import cache
from typing import Literal

import numpy as np

from robustlab.paths import ASSETS

PHOTOS = ASSETS / "photos"


@cache
def mnist(split: Literal["train", "test"]) -> tuple[np.ndarray, np.ndarray]:
    """Read-only uint8 images (N, 28, 28) and their labels (N,), in the original order."""
    with np.load(ASSETS / "mnist.npz") as archive:
        images, labels = archive[f"x_{split}"], archive[f"y_{split}"]
    images.flags.writeable = labels.flags.writeable = False
    return images, labels


@cache
def photo_credits() -> dict[str, str]:
    """Each photograph's name, which is also its file's stem, with its author and licence."""
    with (PHOTOS / "credits.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {row["file"].removesuffix(".png"): f"{row['author']}, {row['licence']}" for row in rows}
