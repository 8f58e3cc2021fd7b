"""The exact set that a ReLU network in the plane can reach from a square, to compare its intervals with."""

import numpy as np
from torch import nn

Pieces = list[np.ndarray]
"""Convex polygons, each as its corners in order: (corners, coordinates)."""


def square(centre: np.ndarray, eps: float) -> Pieces:
    return [centre + eps * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])]


def through(layer: nn.Module, pieces: Pieces) -> Pieces:
    """A linear layer moves the corners. A ReLU is linear too, once the pieces are cut where a sign changes."""
    if isinstance(layer, nn.Linear):
        return [piece @ layer.weight.numpy().T + layer.bias.numpy() for piece in pieces]
    for axis in range(pieces[0].shape[1]):
        pieces = [half for piece in pieces for half in _halves(piece, piece[:, axis])]
    return [piece.clip(min=0) for piece in pieces]


def _halves(piece: np.ndarray, values: np.ndarray) -> Pieces:
    if values.min() >= 0 or values.max() <= 0:
        return [piece]
    return [_positive_part(piece, values), _positive_part(piece, -values)]


def _positive_part(piece: np.ndarray, values: np.ndarray) -> np.ndarray:
    corners = []
    for a, b, at_a, at_b in zip(piece, np.roll(piece, -1, 0), values, np.roll(values, -1), strict=True):
        if at_a >= 0:
            corners.append(a)
        if at_a * at_b < 0:
            corners.append(a + (b - a) * at_a / (at_a - at_b))
    return np.array(corners)
