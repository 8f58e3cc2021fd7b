"""What the GANs learn in the plane, and how their samples are judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlab.errors import InputError
from robustlab.gan.network import Array

SD = 0.1
EXTENT = 3.0  # the data lie in the square ±EXTENT
MAX_POINTS = 5000
PIECE_GAP = 3 * SD  # points further apart than this belong to separate pieces of a drawing
PART_RADIUS = 1.2  # a long piece is cut into parts that reach this far
FAIR_SHARE = 0.16  # a mode is covered above this part of its share of the data: 2% of samples on the ring
LIGHTEST = 8  # the fewest Gaussians in a stroke, so that a dot is not lost beside a long line
Strokes = Sequence[Sequence[tuple[float, float]]]


@dataclass(frozen=True)
class Score:
    """How well samples match the data."""

    counts: tuple[int, ...]  # good samples in each mode
    covered: int  # modes that have enough of them
    quality: float  # the share of all samples that are good
    missed: tuple[int, ...] = field(default=(), compare=False)  # the modes, or their parts, with too few

    @property
    def success(self) -> bool:
        return self.covered == len(self.counts)

    @classmethod
    def tally(cls, modes: NDArray[np.intp], good: NDArray[np.bool_], shares: ArrayLike) -> "Score":
        """Score samples from their modes and whether each is good, given each mode's share of the data."""
        needed = FAIR_SHARE * np.asarray(shares) * len(good)
        counts = np.bincount(modes[good], minlength=len(needed))
        missed = tuple(np.flatnonzero(counts <= needed).tolist())
        return cls(tuple(counts.tolist()), len(counts) - len(missed), float(good.mean()), missed)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Equally likely Gaussians with standard deviation SD. Each centre belongs to one mode."""

    centres: NDArray[np.floating]
    modes: NDArray[np.intp]

    @cached_property
    def parts(self) -> NDArray[np.intp]:
        """For each centre, its part. A long mode has several, since samples may cover only one end of it."""
        parts, distance = self.modes.copy(), np.full(len(self.modes), np.inf)
        while distance.max() > PART_RADIUS:
            first = distance.argmax()
            new = np.hypot(*(self.centres - self.centres[first]).T)
            closer = (new < distance) & (self.modes == self.modes[first])
            parts[closer], distance[closer] = parts.max() + 1, new[closer]
        return np.unique(parts, return_inverse=True)[1]

    @cached_property
    def points(self) -> Array:
        """The training set."""
        rng = np.random.default_rng(0)
        return rng.normal(rng.choice(self.centres, 20_000), SD).astype(np.float32)

    def decode(self, points: Array) -> Array:
        """The networks work on the points as they are."""
        return points

    def locate(self, samples: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Each sample's nearest part, and whether the sample is good: within 3 SD of a centre."""
        x = np.nan_to_num(np.asarray(samples, float), nan=1e9).clip(-1e9, 1e9)
        nearest = ((self.centres**2).sum(1) - 2 * x @ self.centres.T).argmin(1)
        return self.parts[nearest], np.hypot(*(x - self.centres[nearest]).T) < 3 * SD

    def score(self, samples: ArrayLike) -> Score:
        """A mode is covered when each of its parts has enough good samples."""
        by_part = Score.tally(*self.locate(samples), np.bincount(self.parts) / len(self.parts))
        owners = self.modes[np.unique(self.parts, return_index=True)[1]]
        counts = np.bincount(owners, by_part.counts).astype(int).tolist()
        covered = len(counts) - len({owners[part] for part in by_part.missed})
        return Score(tuple(counts), covered, by_part.quality, by_part.missed)


def _arc(angles: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.column_stack([np.cos(angles), np.sin(angles)])


@cache
def ring() -> Mixture:
    """8 modes on a circle of radius 2."""
    return Mixture(2 * _arc(np.arange(8) * np.pi / 4), np.arange(8))


@cache
def grid() -> Mixture:
    """9 modes on a square grid."""
    return Mixture(1.75 * (np.indices((3, 3)).reshape(2, -1).T - 1), np.arange(9))


@cache
def moons() -> Mixture:
    """Two interlocking half circles. Each quarter of each counts as a mode."""
    upper = 1.5 * (_arc(np.linspace(0, np.pi, 48)) - [0.5, 0.25])
    return Mixture(np.vstack([upper, -upper]), np.arange(96) // 12)


def drawn(points: ArrayLike) -> Mixture:
    """A Gaussian at each of your points. Each separate piece that they form is a mode."""
    from scipy.cluster.hierarchy import fclusterdata  # slow to import

    try:
        centres = np.array(points, float)
    except (TypeError, ValueError) as error:
        raise InputError("The points must be numbers, in rows of (x, y).") from error
    if centres.ndim != 2 or centres.shape[1] != 2 or not 1 <= len(centres) <= MAX_POINTS:
        raise InputError(f"Give 1 to {MAX_POINTS:,} rows of (x, y), not an array of shape {centres.shape}.")
    if not (np.abs(centres) <= EXTENT).all():
        raise InputError(f"Every coordinate must be a number from −{EXTENT:g} to {EXTENT:g}. Rescale them.")
    pieces = fclusterdata(centres, PIECE_GAP, "distance") if len(centres) > 1 else np.ones(1)
    return Mixture(centres, pieces.astype(np.intp) - 1)


def sketched(strokes: Strokes) -> Mixture:
    """Gaussians along the strokes of the pad, evenly spaced however fast they were drawn."""
    if not strokes:
        raise InputError("Draw a few dots or lines on the pad.")
    centres = []
    for stroke in strokes:
        corners = (np.array(stroke) - 0.5) * [5.4, -5.4]
        along = np.cumsum([0, *(np.hypot(*(b - a)) for a, b in pairwise(corners))])
        marks = np.linspace(0, along[-1], max(LIGHTEST, 1 + int(along[-1] / SD)))
        centres.append(np.column_stack([np.interp(marks, along, values) for values in corners.T]))
    points = np.vstack(centres)
    if len(points) > 1000:  # Keep one point in each small cell, so that no piece is lost.
        points = points[np.unique(np.round(points / SD), axis=0, return_index=True)[1]]
    return drawn(points)


SHAPES = {"ring": ring, "grid": grid, "moons": moons}
