"""The data behind a view: its source, the student's clicks, and which rows a plot has room for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robustlab import regression
from robustlab.errors import InputError
from robustlab.regression.contamination import Contamination, contaminate
from robustlab.regression.data import Data, spread
from robustlab.regression.losses import Array
from robustlab.stage.clicks import Click
from robustlab.stage.text import number

MOST_PREDICTORS = 200
SHOWN_ROWS, SHOWN_ROWS_PER_FIT = 300, 100
REACH = np.array([0.025, 0.045])
"""A typed place within these shares of the data's width and height means the point that is there."""


@dataclass(frozen=True)
class Source:
    data: Data
    note: str = ""
    clicks: tuple[Click, ...] = ()
    seed: int = 0


class Sample:
    """A source after its clicks.

    Each row has an id, by which a click names it: its row in the source, or for an added point the source's
    length plus the index of its click. All that shapes a picture comes from the source, so a click moves no axis.
    """

    def __init__(self, source: Source) -> None:
        self.source, self.base = source, source.data
        n, d = self.base.X.shape
        if d > MOST_PREDICTORS:
            raise InputError(f"This lesson takes up to {MOST_PREDICTORS} predictors, not {d}. Choose fewer.")
        self.simple = d == 1
        self.unclicked = self.problem = regression.prepare(self.base.X, self.base.y)
        self.data, self.ids, self.placed = self.base, np.arange(n), np.zeros(n, dtype=bool)
        if source.clicks and self.simple:
            self.ids, self.placed, points = _edit(np.column_stack([self.base.X, self.base.y]), source.clicks)
            self.data = replace(self.base, X=points[:, :1], y=points[:, 1])
            self.problem = regression.prepare(self.data.X, self.data.y)
        if len(self.problem.redundant) == d:
            raise InputError(
                f"“{self.data.predictors[0]}” is the same in every row, so it can predict nothing."
            )
        self.visible = self._visible(SHOWN_ROWS if self.simple else SHOWN_ROWS_PER_FIT)
        self.shown = np.flatnonzero(self._of_rows(self.visible, True) | self.placed)

    def _visible(self, room: int) -> Array:
        """The source's rows that are plotted: a random sample, the outliers, and the two ends in x."""
        n = len(self.base.y)
        visible = np.random.default_rng(0).permutation(n) < room
        if n > room:
            size = np.abs(self.base.y - self.centre.predict(self.base.X))
            outliers = np.clip(np.count_nonzero(size > 3.5 * self.noise), 10, room)
            visible[np.argpartition(size, -outliers)[-outliers:]] = True
            visible[[self.base.X[:, 0].argmin(), self.base.X[:, 0].argmax()]] = True
        return visible

    def _of_rows(self, values: Array, added: float) -> Array:
        """A value for each row of the source becomes one for each row after the clicks."""
        return np.append(values, added)[np.minimum(self.ids, len(values))]

    @cached_property
    def centre(self) -> regression.Fit:
        """The true line, or without one Huber's fit to the source."""
        return self.base.truth or regression.sweep(self.unclicked)[0]

    @cached_property
    def noise(self) -> float:
        """The size of an ordinary residual. A perfect fit has none, and gets a tenth of the spread of y."""
        if self.base.truth:
            return 1.0
        size, whole = np.median(np.abs(self.base.y - self.centre.predict(self.base.X))), spread(self.base.y)
        return float(size / 0.6745) if size > 1e-9 * whole else whole / 10

    def drawn(self, kind: str) -> Contamination:
        """The contamination of the source."""
        rng = np.random.default_rng([self.source.seed, 1])
        return contaminate(self.base.X, self.base.y, kind, self.noise, rng)

    def contaminated(self, kind: str) -> Contamination:
        """The same after the clicks. A moved point stays where it was put, and an added one never turns bad."""
        drawn, X, y = self.drawn(kind), self.data.X, self.data.y
        if self.data is self.base:
            return drawn
        bad_x = np.where(self.placed, X[:, 0], self._of_rows(drawn.bad_X, 0))
        bad_y = np.where(self.placed, y, self._of_rows(drawn.bad_y, 0))
        bad_X = X if drawn.bad_X is drawn.X else bad_x[:, None]
        return Contamination(X, y, bad_X, bad_y, self._of_rows(drawn.turns_at, 1))

    def prepare(self, X: Array, y: Array) -> regression.Problem:
        """A changed copy of the data, ready to fit."""
        return self.problem.with_responses(y) if X is self.data.X else regression.prepare(X, y)

    @property
    def batch(self) -> int:
        """How many stops make a short piece of work."""
        return max(1, 100_000 // (self.data.X.size + len(self.data.y)))

    def note(self, *more: str) -> str:
        n, notes = len(self.data.y), [self.source.note]
        if self.data is not self.base:
            new = self.ids >= len(self.base.y)
            points = zip(self.data.X[new, 0], self.data.y[new], strict=True)
            places = [f"({number(x, 6)}, {number(y, 6)})" for x, y in points]
            added = ", ".join(places) if 0 < len(places) <= 4 else len(places)
            removed, moved = len(self.base.y) - (~new).sum(), (self.placed & ~new).sum()
            notes.append(f"Points added: {added}; removed: {removed}; moved: {moved}.")
        if len(self.shown) < n:
            notes.append(
                f"The plot shows {len(self.shown)} of {n:,} rows: the largest residuals and a random sample."
            )
        if idle := self.problem.redundant:
            which = f"“{self.data.predictors[idle[0]]}”" + f" and {len(idle) - 1} more" * (len(idle) > 1)
            notes.append(f"Columns that are constant or follow from others are not used: {which}.")
        return " ".join(filter(None, [*notes, *more]))

    def settle(self, away: Array) -> tuple[Click, ...]:
        """The clicks, with an act for each that lacks one: it removes the point at its place, or else adds one.

        `away` marks the source's rows that are drawn somewhere else at present, and so are not at any place.
        """
        points, clicks = np.column_stack([self.base.X, self.base.y]), list(self.source.clicks)
        size = np.ptp(points[self.visible], axis=0)
        reach, in_place = REACH * np.where(size > 0, size, 1), np.flatnonzero(self.visible & ~away)
        for k, click in enumerate(clicks):
            if not click.act:
                ids, placed, now = _edit(points, tuple(clicks[:k]))
                distance = np.hypot(*((now - click[:2]) / reach).T)
                near = np.flatnonzero((distance < 1) & (placed | np.isin(ids, in_place)))
                point = int(ids[near[distance[near].argmin()]]) if near.size else None
                clicks[k] = click._replace(act="add" if point is None else "remove", point=point)
        return tuple(clicks)


def _edit(points: Array, clicks: tuple[Click, ...]) -> tuple[Array, Array, Array]:
    """The ids of the points that are left, which of them a click has placed, and where they all are."""
    n, everything = len(points), np.vstack([points, np.reshape([click[:2] for click in clicks], (-1, 2))])
    present = np.arange(len(everything)) < n
    placed = ~present
    for k, (x, y, act, point) in enumerate(clicks, n):
        if point is None:
            present[k] = True
        elif point < k and act == "remove":
            present[point] = False
        elif point < k:
            everything[point], placed[point] = (x, y), True
    return np.flatnonzero(present), placed[present], everything[present]
