"""From a table and a choice of its columns to the X and y of a regression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from robustlab.errors import InputError


@dataclass(frozen=True)
class Selection:
    """X is (n, d) and y is (n,), both finite. `left_out` counts the rows that lacked a chosen value."""

    X: np.ndarray
    y: np.ndarray
    predictors: tuple[str, ...]
    response: str
    left_out: int = 0

    @property
    def note(self) -> str:
        """For the small print under a picture."""
        return f"Your table: {len(self.y):,} rows used, {self.left_out:,} left out for missing values."


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """The columns that can enter a regression: numbers and dates."""
    return [name for name in table if table[name].dtype.kind in "fiubM" and table[name].count()]


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp(0, tz=column.dt.tz)) / pd.Timedelta(days=1)
    return column.to_numpy(dtype=float, na_value=np.nan)


def select(table: pd.DataFrame, predictors: Sequence[str], response: str) -> Selection:
    """The chosen columns as numbers, without incomplete rows. Dates become days since 1970."""
    if not predictors:
        raise InputError("Choose at least one predictor column.")
    if response in predictors:
        raise InputError(f"“{response}” is the response, so it cannot be a predictor too.")
    chosen, usable = [*predictors, response], numeric_columns(table)
    for name in chosen:
        if name not in usable:
            cause = "holds no numbers" if name in table else "is not in the table"
            raise InputError(f"The column “{name}” {cause}. Choose another.")
    values = np.column_stack([_numbers(table[name]) for name in chosen])
    present = np.isfinite(values)
    complete = present.all(axis=1)
    if complete.sum() < min(2, len(table)):
        emptiest = chosen[present.sum(axis=0).argmin()]
        raise InputError(f"Too few rows have a value in every chosen column. “{emptiest}” has the most gaps.")
    labels = [f"{name} (days since 1970)" if table[name].dtype.kind == "M" else name for name in chosen]
    return Selection(
        values[complete, :-1], values[complete, -1], tuple(labels[:-1]), labels[-1], int((~complete).sum())
    )
