"""What the Lasso's views are computed from."""

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from robustlab import InputError, lasso
from robustlab.lasso.claims import THEOREM, Claim
from robustlab.lasso.inputs import Array
from robustlab.stage import Axis, numerals
from robustlab.stage.additions import Addition

if TYPE_CHECKING:
    from robustlab.files.columns import Selection

MOST_PREDICTORS = 150
WEIGHTS = {"squares": "Least squares", "robust": "Robust fit", "own": "Your own"}


@dataclass(frozen=True)
class Source:
    kind: str = "sparse"
    rows: int = 40
    columns: int = 8
    noise: float = 1.0
    correlation: float = 0.5
    awkward: bool = False
    """Add a copy of the first column, and a constant one."""
    seed: int = 0
    table: "Selection | None" = None

    def load(self) -> lasso.Dataset:
        if self.table:
            if (count := len(self.table.predictors)) > MOST_PREDICTORS:
                raise InputError(f"This lesson takes up to {MOST_PREDICTORS} predictors, not {count}.")
            return lasso.standardise(self.table.X, self.table.y, self.table.predictors)
        if self.kind == "diabetes":
            return lasso.diabetes()
        data = lasso.sparse(
            self.rows, self.columns, noise=self.noise, correlation=self.correlation, seed=self.seed
        )
        if not self.awkward:
            return data
        X = np.column_stack([data.X, data.X[:, 0], np.ones(self.rows)])
        return lasso.standardise(X, data.y, [*data.names, "x1 again", "constant"])

    def note(self, data: lasso.Dataset) -> str:
        origin = "Diabetes (Efron et al., 2004)" if self.kind == "diabetes" else "Synthetic data"
        rows = self.table.note if self.table else f"{origin}, {len(data.y)} rows."
        return f"{rows} The columns are centred and scaled to length 1."


@dataclass(frozen=True)
class Settings:
    source: Source = Source()
    weights: str = "squares"
    typed: str = ""
    lam: float = 0.2
    claim: Claim = THEOREM
    draw: int = 0
    """The seed of the random perturbations."""
    own: Addition | None = None
    """A user's way to build Z."""

    def w(self, X: Array, y: Array, lams: Array) -> Array:
        """The weights under attack, one row for each λ."""
        if self.weights == "own":
            return np.tile(typed_weights(self.typed, X.shape[1]), (len(lams), 1))
        return lasso.path(X, y, lams * (self.weights == "robust")).coef


def typed_weights(text: str, d: int) -> Array:
    """Numbers separated by spaces. Those left off the end are 0."""
    words = [word.rstrip(",") for word in re.findall(r"[^\s;]+", text)]
    if len(words) > d:
        raise InputError(f"w has {len(words)} numbers, but the data has only {d} columns.")
    w = np.zeros(d)
    for j, word in enumerate(words):
        value = numerals.parse(word)
        if value is None or not (value == 0 or 1e-30 <= abs(value) <= 1e30):
            raise InputError(
                f"Cannot use “{word}” in w. Give numbers of size 1e-30 to 1e30, or 0, with spaces between."
            )
        w[j] = value
    return w


def shown(errors: Array | np.floating, data: lasso.Dataset) -> Array:
    """Errors, with what rounding leaves of an exact fit written as 0."""
    return np.where(errors > 1e-12 * np.linalg.norm(data.y), errors, 0.0)


def budgets(top: float, start: float) -> Axis:
    """The slider for λ: 80 to 200 round values, from 0 to at least `top`."""
    rough = max(top, 1e-3) / 80
    decade = 10.0 ** math.floor(math.log10(rough))
    step = max(size * decade for size in (0.5, 1, 2, 5) if size * decade <= rough)
    digits = max(0, -math.floor(math.log10(step)))
    stops = np.round(step * np.arange(math.ceil(80 * rough / step - 1e-9) + 1), digits)
    return Axis.over("lam", "λ", stops, start=start, text=lambda lam: f"{lam:.{digits}f}")
