"""Where the adversary may move each candidate, and the minimum of a function over those places."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from robustlab.errors import InputError, check_number
from robustlab.stableopt.checks import Floats, Indices

# A point exactly ε away is inside the ball, whatever rounding did to its coordinates.
SLACK = 1 + 1e-9
# The longest array that a neighbourhood may build.
MAX_ENTRIES = 30_000_000


class Neighbourhoods(Protocol):
    """A set of domain points for each candidate. Both are known by their indices."""

    centres: Indices  # for each candidate, its unperturbed point
    owners: Indices  # for each domain point, the candidate that it stands for

    def members(self, candidate: int) -> Indices:
        """The domain points that the adversary can choose from, in increasing order."""

    def worst(self, values: Floats) -> Floats:
        """For each candidate, the minimum of `values` over its members."""


class Listed:
    """Neighbourhoods given as lists of points: groups, ranges of a parameter, balls on an uneven grid."""

    def __init__(self, lists: Sequence[Indices], centres: Indices, owners: Indices) -> None:
        self.centres, self.owners = centres, owners
        self._members = np.concatenate(lists)
        self._bounds = np.cumsum([0, *map(len, lists)])

    def members(self, candidate: int) -> Indices:
        return self._members[self._bounds[candidate] : self._bounds[candidate + 1]]

    def worst(self, values: Floats) -> Floats:
        return np.minimum.reduceat(values[self._members], self._bounds[:-1])


class EvenBalls:
    """Euclidean balls on an evenly spaced grid, in any number of dimensions."""

    def __init__(self, shape: tuple[int, ...], spacing: Floats, eps: float) -> None:
        reach = np.minimum(eps * SLACK / spacing, np.array(shape) - 1).astype(int)
        if np.prod(shape + 2 * reach, dtype=float) > MAX_ENTRIES:
            raise InputError(f"A ball of ε = {eps:g} is too large for this grid. Use fewer points or axes.")
        box = np.moveaxis(np.indices(2 * reach + 1), 0, -1) - reach
        inside = np.linalg.norm(box * spacing, axis=-1) <= eps * SLACK
        self._shape, self._moves = shape, box[inside]
        self._padding = [*((r, r) for r in reach[:-1]), (0, 0)]
        self._rows: dict[int, list[tuple[slice, ...]]] = {}  # by width, each row's place in the padded grid
        for row in np.ndindex(inside.shape[:-1]):
            if width := int(inside[row].sum()):
                self._rows.setdefault(width, []).append(tuple(map(slice, row, np.add(row, shape[:-1]))))
        self.centres = self.owners = np.arange(np.prod(shape))

    def members(self, candidate: int) -> Indices:
        cells = self._moves + np.unravel_index(candidate, self._shape)
        on_grid = ((cells >= 0) & (cells < self._shape)).all(axis=1)
        return np.ravel_multi_index(tuple(cells[on_grid].T), self._shape)

    def worst(self, values: Floats) -> Floats:
        """A ball is a stack of rows. Filtering row by row is ten times as fast as with the whole ball."""
        from scipy.ndimage import minimum_filter  # slow to import

        grid = np.pad(values.reshape(self._shape), self._padding, constant_values=np.inf)
        least = np.full(self._shape, np.inf)
        for width, rows in self._rows.items():
            filtered = minimum_filter(grid, width, mode="nearest", axes=-1)
            for row in rows:
                np.minimum(least, filtered[row], out=least)
        return least.ravel()


def balls(axes: Sequence[Floats], points: Floats, eps: float) -> Neighbourhoods:
    """Δ_ε(x): the grid points within Euclidean distance ε of each grid point x."""
    check_number("ε", eps)
    gaps = [np.diff(axis) if len(axis) > 1 else np.ones(1) for axis in axes]
    if all(np.allclose(gap, gap.mean(), rtol=1e-9, atol=0) for gap in gaps):
        return EvenBalls(tuple(map(len, axes)), np.array([gap.mean() for gap in gaps]), eps)

    from scipy.spatial import KDTree  # slow to import, and the lesson's grids are even

    tree, everyone = KDTree(points), np.arange(len(points))
    if tree.count_neighbors(tree, eps * SLACK) > MAX_ENTRIES:
        raise InputError(f"A ball of ε = {eps:g} is too large for an uneven grid. Space the points evenly.")
    lists = [np.array(tree.query_ball_point(x, eps * SLACK, return_sorted=True)) for x in points]
    return Listed(lists, everyone, everyone)
