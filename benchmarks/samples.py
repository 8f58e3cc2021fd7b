"""Files for simulated students to upload."""

import io
from functools import cache

import numpy as np
from PIL import Image

from robustlab.models import datasets


@cache
def photograph(seed: int) -> bytes:
    """A 12-megapixel JPEG of about 3 MB: a shipped photograph, enlarged, turned a little and given grain."""
    names = list(datasets.photo_credits())
    with Image.open(datasets.PHOTOS / f"{names[seed % len(names)]}.png") as small:
        pixels = np.asarray(
            small.convert("RGB").rotate(seed / 4).resize((4000, 3000), Image.Resampling.BILINEAR)
        )
    grain = np.tile(np.random.default_rng(seed).integers(0, 16, (300, 400, 1), np.uint8), (10, 10, 1))
    file = io.BytesIO()
    Image.fromarray(np.minimum(pixels, 240) + grain).save(file, "JPEG", quality=90)
    return file.getvalue()


def table(seed: int) -> bytes:
    """500 rows of three predictors and a response."""
    rng, file = np.random.default_rng(seed), io.BytesIO()
    X = rng.normal(size=(500, 3))
    np.savetxt(file, np.c_[X, X.sum(1) + rng.standard_t(3, 500)], "%.4f", ",", header="a,b,c,y", comments="")
    return file.getvalue()
