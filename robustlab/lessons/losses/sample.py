"""The data behind a view: its source, the student's clicks, and which rows a plot has room for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robustlab import regression
from robustlab.errors import InputError
from robustlab.regression.contamination import Contamination, contaminate
from robustlab.regression.data import Data, spread
from robustlab.regression.losses import Array
from robustlab.stage.text import number

MOST_PREDICTORS = 200
SHOWN_ROWS, SHOWN_ROWS_PER_FIT = 300, 100
REACH = np.array([0.025, 0.045])
"""A click within these shares of the data's width and height is a click on a point."""


@dataclass(frozen=True)
class Source:
    data: Data
    note: str = ""
    clicks: tuple[tuple[float, float], ...] = ()
    seed: int = 0


class Sample:
    """A source after its clicks: the rows that were `kept`, then the points that were added."""

    def __init__(self, source: Source) -> None:
        self.source, self.base = source, source.data
        n, d = self.base.X.shape
        if d > MOST_PREDICTORS:
            raise InputError(f"This lesson takes up to {MOST_PREDICTORS} predictors, not {d}. Choose fewer.")
        self.simple = d == 1
        visible = np.random.default_rng(0).permutation(n) < (
            SHOWN_ROWS if self.simple else SHOWN_ROWS_PER_FIT
        )
        X, y, self.kept = self.base.X, self.base.y, np.ones(n, dtype=bool)
        self.added = np.empty((0, d + 1))
        if self.simple:
            self.kept, self.added = _edit(np.column_stack([X, y]), visible, source.clicks)
        self.data = replace(
            self.base, X=self._edited(X, self.added[:, :-1]), y=self._edited(y, self.added[:, -1])
        )
        self.shown = np.flatnonzero(self._edited(visible, np.ones(len(self.added), dtype=bool)))
        self.problem = regression.prepare(self.data.X, self.data.y)
        if len(self.problem.redundant) == d:
            raise InputError(
                f"“{self.data.predictors[0]}” is the same in every row, so it can predict nothing."
            )

    def _edited(self, values: Array, added: Array) -> Array:
        return np.concatenate([values[self.kept], added]) if self.source.clicks and self.simple else values

    @cached_property
    def centre(self) -> regression.Fit:
        """The true line, or without one Huber's fit."""
        return self.data.truth or regression.sweep(self.problem)[0]

    @cached_property
    def noise(self) -> float:
        """The size of an ordinary residual. A perfect fit has none, and gets a tenth of the spread of y."""
        if self.data.truth:
            return 1.0
        size, whole = np.median(np.abs(self.data.y - self.centre.predict(self.data.X))), spread(self.data.y)
        return float(size / 0.6745) if size > 1e-9 * whole else whole / 10

    def contaminated(self, kind: str) -> Contamination:
        """Drawn before the clicks, so that a click changes one point only. Added points never turn bad."""
        rng = np.random.default_rng([self.source.seed, 1])
        drawn = contaminate(self.base.X, self.base.y, kind, self.noise, rng)
        X, y = self.data.X, self.data.y
        return Contamination(
            X,
            y,
            X if drawn.bad_X is drawn.X else self._edited(drawn.bad_X, self.added[:, :-1]),
            self._edited(drawn.bad_y, self.added[:, -1]),
            self._edited(drawn.turns_at, np.ones(len(self.added))),
        )

    def prepare(self, X: Array, y: Array) -> regression.Problem:
        """A changed copy of the data, ready to fit."""
        return self.problem.with_responses(y) if X is self.data.X else regression.prepare(X, y)

    @property
    def batch(self) -> int:
        """How many stops make a short piece of work."""
        return max(1, 100_000 // (self.data.X.size + len(self.data.y)))

    def note(self, *more: str) -> str:
        n, notes = len(self.data.y), [self.source.note]
        if len(self.added) or not self.kept.all():
            places = ", ".join(f"({number(x, 6)}, {number(y, 6)})" for x, y in self.added[:4])
            added = places if 0 < len(self.added) <= 4 else len(self.added)
            notes.append(f"Points added: {added}; removed: {(~self.kept).sum()}.")
        if len(self.shown) < n:
            notes.append(f"The plot shows a random {len(self.shown)} of {n:,} rows.")
        if idle := self.problem.redundant:
            which = f"“{self.data.predictors[idle[0]]}”" + f" and {len(idle) - 1} more" * (len(idle) > 1)
            notes.append(f"Not used, being constant or implied by other columns: {which}.")
        return " ".join(filter(None, [*notes, *more]))


def _edit(points: Array, visible: Array, clicks: tuple[tuple[float, float], ...]) -> tuple[Array, Array]:
    """Each click removes the visible point under it, or else adds one. The rows kept, and the points added."""
    n, size = len(points), np.ptp(points[visible], axis=0)
    reach = REACH * np.where(size > 0, size, 1)
    everything = np.vstack([points, np.reshape(clicks, (-1, 2))])
    present = np.r_[visible, np.zeros(len(clicks), dtype=bool)]
    for k in range(n, len(everything)):
        rows = np.flatnonzero(present)
        distance = np.hypot(*((everything[rows] - everything[k]) / reach).T)
        changed = rows[distance.argmin()] if (distance < 1).any() else k
        present[changed] = not present[changed]
    return present[:n] | ~visible, everything[n:][present[n:]]
