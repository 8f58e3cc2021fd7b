"""The last rows of a table that are no observations: notes, and summaries of the rows above."""

import math
from decimal import Decimal
from statistics import mode

import numpy as np
import pandas as pd

from robustlab.files.table_cells import is_word

MOST_ROWS, MOST_COLUMNS = 9, 4
CHANCE = 1e-3
"""Rows are summaries if observations would agree with a statistic so well less often than this."""


@np.errstate(all="ignore")
def footer(cells: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    """What each such row is, in words, from the top one down. `table` is `cells` with its columns typed."""
    numbers = table.select_dtypes("number")
    fullest = np.argsort(-numbers.tail(MOST_ROWS).count().to_numpy(), kind="stable")[:MOST_COLUMNS]
    values, found = numbers.iloc[:, fullest].to_numpy().T, list[str]()
    while end := len(cells) - len(found):
        last = cells.iloc[end - 1].dropna().astype(str).tolist()
        block = ["a note"] if len(last) == 1 and is_word(last[0]) else _summaries(values[:, :end])
        if not block:
            break
        for row, what in enumerate(reversed(block), 1):
            label = next(filter(is_word, cells.iloc[end - row].dropna().astype(str)), "").strip()
            found.insert(0, f"“{label[:30]}” ({what})" if label else f"a row without a label ({what})")
    return found


def _summaries(columns: np.ndarray) -> list[str]:
    """The fewest last rows that summarise all the rows above them, by the name of their statistic."""
    for size in range(1, min(MOST_ROWS, columns.shape[1] - 3) + 1):
        by_row = zip(*(_matches(column[:-size], column[-size:]) for column in columns), strict=True)
        rows = [[match for match in row if match] for row in by_row]
        names = [[name for name, _ in row if name] for row in rows]
        agree = all(2 * len(named) >= len(row) for named, row in zip(names, rows, strict=True))
        # A row that repeats an earlier one is a single coincidence, however many cells it has.
        repeats = [(row == columns[:, :-size].T).all(axis=1).any() for row in columns[:, -size:].T]
        chances = [
            chance
            for row, again in zip(rows, repeats, strict=True)
            for _, chance in row[: 1 if again else None]
        ]
        if agree and np.prod(chances) < CHANCE:
            return [f"the {mode(named)} of the rows above" if named else "a note" for named in names]
    return []


def _matches(above: np.ndarray, cells: np.ndarray) -> list[tuple[str, float] | None]:
    """For each filled cell, the statistic that it equals and the chance of that for an observation."""
    above = above[np.isfinite(above)]
    if len(above) < 3 or not 0 < (deviation := above.std(ddof=1)) < np.inf:
        return [None] * len(cells)
    ordered, mean = np.sort(above), above.mean()
    places = (divmod(k * (len(above) - 1), 4) for k in (1, 2, 3))
    quartiles = [ordered[i] + (ordered[i + 1] - ordered[i]) * part / 4 for i, part in places]
    statistics = {"sum": above.sum(), "mean": mean, "maximum": ordered[-1], "minimum": ordered[0]}
    statistics |= dict(zip(("lower quartile", "median", "upper quartile"), quartiles, strict=True))
    statistics |= {"count": len(above), "standard deviation": deviation, "variance": deviation**2}
    statistics |= {"population standard deviation": deviation * np.sqrt(1 - 1 / len(above))}

    def match(value: float) -> tuple[str, float]:
        name = min(statistics, key=lambda name: abs(statistics[name] - value))
        error, z = abs(statistics[name] - value), (value - mean) / deviation
        last_digit = 10.0 ** min(int(Decimal(f"{value:.12g}").as_tuple().exponent), 0)
        slack = 0.002 * abs(value - mean) if name == "sum" else 0  # The terms may have been rounded too.
        if error > min(0.501 * last_digit, deviation / 10) + slack or _counts_on([*above[-3:], value]):
            return "", 1 / CHANCE
        # An outlier may well land on a small statistic, but hardly on the sum.
        density = (np.exp(-z * z / 2) if name == "sum" else 1 / (1 + z * z)) / deviation
        whole = (int(Decimal(f"{each:.12g}").scaleb(340)) for each in [*above[-20:], value])
        grain = math.gcd(*whole) / 10**340  # Doses of 100, 200 and 300 often land on their mean.
        equal = np.count_nonzero(above == value)
        # A zero proves nothing, and neither does a single cell that equals an earlier value or the count.
        least = max(CHANCE, 2 / len(above) ** 2) if equal or name == "count" else 0
        ties = max(10 * (equal - 1) / len(above), least, value == 0)
        return name, min(1, max(10 * max(error, grain / 2) * density, ties))

    return [match(value) if np.isfinite(value) else None for value in cells.tolist()]


def _counts_on(values: list[float]) -> bool:
    """Whether values go on in equal steps, as row numbers do."""
    return bool(np.ptp(np.diff(values)) < 1e-9 * abs(values[1] - values[0]))
