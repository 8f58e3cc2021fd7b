"""What the hashing views share: the hash for a kind of image, and a hash drawn as a row of bits."""

from typing import Any

import numpy as np
from torch import nn

from robustlab import hashing
from robustlab.lessons.attacks.subject import Source
from robustlab.stage import images, palette


def network(source: Source) -> nn.Module:
    return hashing.load("photos" if source.is_photo else "digits")


def note(source: Source) -> str:
    made = "random projections of ResNet-18's features" if source.is_photo else "a stored network"
    return f"Our own teaching hash ({made}), not Apple's."


def strip(code: np.ndarray, reference: np.ndarray) -> dict[str, Any]:
    """One cell a bit, filled for 1. A bit that differs from the reference is orange, and underlined."""
    cell = np.zeros((2, 12, 12))
    cell[0, :8, 1:11], cell[1, 9:11, 1:11] = 1, 1
    ones, changed = code.reshape(-1, 32), (code != reference).reshape(-1, 32)
    opacity = np.kron(np.where(ones, 1, 0.22), cell[0]) + np.kron(changed, cell[1])
    signed = opacity * np.kron(np.where(changed, 1, -1), np.ones((12, 12)))
    return {
        "image": images.png(images.shade(signed, negative=palette.MUTED)),
        "caption": hashing.hexadecimal(code),
    }
