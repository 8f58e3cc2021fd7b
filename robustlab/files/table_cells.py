"""What the cells of a table mean: numbers in any locale's spelling, dates, blanks and words."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from robustlab.errors import InputError

Mark = Literal[".", ","]


def _grammar(mark: str, group: str) -> str:
    """Numbers with this decimal mark, with or without thousands (or lakhs) set apart."""
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}})"
    return rf"^[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?%?$"


# These patterns are read both by `re` (a few rows, to find the header) and by Arrow (whole columns).
GRAMMAR: dict[Mark, str] = {".": _grammar(".", ","), ",": _grammar(",", ".")}
BLANK = r"(?i)^\s*(|[-–—.?]|\.\.+|na|n/a|n\.a\.|nan|null|none|missing|[+-]?inf(inity)?|#[a-z/0]+[!?]?)\s*$"
DATE = (
    r"^\s*(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9} \d{1,2}, \d{4})"
)
RESPELLINGS = (
    (r"(\d) +(\d\d?)\b", r"\1_\2"),  # 5 2 is not 52, though 5 200 is 5200
    ("R\\$|US\\$|CHF|EUR|USD|GBP|kr\\.?|zł|Kč|[$€£¥₹₽ \t\u200b'’]", ""),
    ("[−–]", "-"),
    (r"^\((.+)\)$", r"-\1"),
    (r"^([\d.,]+)-$", r"-\1"),
)
_PLAIN_VALUE = re.compile("|".join([*GRAMMAR.values(), DATE]))


def is_blank(cell: str) -> bool:
    return re.match(BLANK, cell) is not None


def is_value(cell: str) -> bool:
    """Whether a cell holds a number or a date."""
    if _PLAIN_VALUE.match(cell):
        return True
    cell = unicodedata.normalize("NFKC", cell)
    for pattern, replacement in RESPELLINGS:
        cell = re.sub(pattern, replacement, cell)
    return _PLAIN_VALUE.match(cell) is not None


def spelled(cell: object) -> str:
    """A parsed cell as text. The exponent keeps 1.234 from being taken for a grouped 1234."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.16e}"
    return "" if cell is pd.NaT else str(cell)


def is_word(cell: str) -> bool:
    return not is_blank(cell) and not is_value(cell)


def _matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


@dataclass(frozen=True)
class Readings:
    """A column read under each decimal mark, with NaN where a cell is no number under that mark."""

    under: dict[Mark, np.ndarray]
    shown: frozenset[Mark]
    """The marks that some cell proves, as 1,5 does and 1,500 does not."""

    def numbers(self, mark: Mark) -> np.ndarray:
        other = self.under["," if mark == "." else "."]
        return np.where(np.isnan(self.under[mark]), other, self.under[mark])

    def two_way(self) -> np.ndarray:
        """The rows whose value depends on the mark."""
        return np.flatnonzero((self.under["."] < self.under[","]) | (self.under["."] > self.under[","]))


def _read_under(cells: pa.Array, mark: Mark) -> np.ndarray:
    plain = pc.replace_substring(pc.utf8_rtrim(cells, "%"), "," if mark == "." else ".", "")
    plain = pc.if_else(pc.match_substring_regex(cells, GRAMMAR[mark]), plain, "nan")
    values = pc.cast(pc.replace_substring(plain, ",", "."), pa.float64()).to_numpy()
    return np.where(pc.ends_with(cells, "%").to_numpy(zero_copy_only=False), values / 100, values)


def _readings(cells: pa.Array) -> Readings:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        # Full-width digits and unusual spaces become plain ones, but 10² must not become 102.
        cells = pc.utf8_normalize(pc.replace_substring_regex(cells, "[²³¹⁰-⁹]", "^"), "NFKC")
    for pattern, replacement in RESPELLINGS:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    under = {mark: _read_under(cells, mark) for mark in GRAMMAR}
    # Cells that were parsed already come with an exponent, and say nothing about how the others are spelled.
    telling = (np.isnan(under["."]) != np.isnan(under[","])) & ~_matches(cells, "[eE]")
    return Readings(under, frozenset(mark for mark in under if not np.isnan(under[mark][telling]).all()))


def marks_shown(cells: Sequence[str]) -> frozenset[Mark]:
    return _readings(pa.array(cells, pa.string())).shown


def _customary_mark(cells: pa.Array, readings: Readings, separator: str) -> Mark | None:
    """The mark of a column like 1.234, 5.678 when no cell in the file proves one; None if it is open."""
    open_cells = cells.take(readings.two_way())
    points, commas = _matches(open_cells, r"\.").any(), _matches(open_cells, ",").any()
    # Grouped whole numbers leave 987 bare, whereas three fixed decimals put the mark in every cell.
    everywhere = len(open_cells) == np.isfinite(readings.numbers(".")).sum()
    if points and not commas and (separator == "," or (separator != ";" and everywhere)):
        return "."
    return "," if commas and not points and separator == ";" else None


def _dates(name: str, text: pd.Series, notes: list[str]) -> pd.Series:
    """The column as dates if they can be read in one way only, and otherwise as it was."""
    first = text[text.str.contains(r"^\d|^\w+ \d", na=False)].iloc[0]
    if re.match(r"\d{4}-\d\d-\d\d", first):
        formats = {"ISO8601"}
    else:
        orders = [True] if re.match(r"\d\d?\.", first) else [False] if first[:4].isdigit() else [True, False]
        # pandas guesses no format for a 12-hour clock or a two-digit year, so it sees neither.
        day = re.sub(r"(?i) \d\d?:[\d:]+ [ap]m$", "", first)
        longer = re.sub(r"^(\d\d?[-/. ]\w+[-/. ])(\d\d)\b", r"\g<1>20\2", day)
        with warnings.catch_warnings(action="ignore"):
            guesses = [guess_datetime_format(longer, dayfirst=order) for order in orders]
        clock = "" if day == first else " %I:%M:%S %p" if first.count(":") == 2 else " %I:%M %p"
        formats = {guess.replace("%Y", "%Y" if longer == day else "%y") + clock for guess in guesses if guess}
    tried = [pd.to_datetime(text, format=each, errors="coerce", utc=True) for each in sorted(formats)]
    most = max((dates.count() for dates in tried), default=0)
    best = [dates for dates in tried if dates.count() == most]
    if 2 * most < text.count():
        return text
    if not best[0].equals(best[-1]):
        notes.append(
            f"“{name}” is left as text: dates such as {first} could have the day or the month first. "
            "Save them as year-month-day."
        )
        return text
    return best[0].dt.tz_localize(None)


def typed_columns(
    table: pd.DataFrame, separator: str, decimal: Mark | None, shown: frozenset[Mark]
) -> tuple[pd.DataFrame, list[str]]:
    """Each column as floats, dates or text, whichever most of its cells are; and notes for the reader.

    `shown` holds the decimal marks that cells are known to prove.
    """
    unparsed = {
        name: pa.array(list(map(spelled, column.tolist())), pa.string())
        for name, column in table.items()
        if column.dtype.kind not in "fiu" or np.isinf(column.to_numpy()).any()
    }
    readings = {name: _readings(cells) for name, cells in unparsed.items()}
    in_file = shown.union(*(each.shown for each in readings.values()))
    typed, notes = {}, list[str]()
    for name, column in table.items():
        if name not in unparsed:
            typed[name] = column.to_numpy(dtype=float)
            continue
        cells, each = unparsed[name], readings[name]
        rest = pc.utf8_trim_whitespace(cells.filter(np.isnan(each.numbers("."))))
        words = rest.filter(~_matches(rest, BLANK))
        if len(words) > len(cells) - len(rest):
            text = pc.utf8_trim_whitespace(cells).to_pandas().mask(_matches(cells, BLANK))
            typed[name] = _dates(name, text, notes) if 2 * _matches(words, DATE).sum() > len(words) else text
            continue
        mark, two_way = decimal or ".", each.two_way()
        if decimal is None and two_way.size:
            shown = each.shown or in_file
            found = min(shown) if len(shown) == 1 else None
            if not each.shown and separator == "," and not _matches(cells, ",").any():
                found = "."
            elif not shown:
                found = _customary_mark(cells, each, separator)
            if found is None:
                row = two_way[0]
                raise InputError(
                    f"In column “{name}”, {cells[row].as_py().strip()} (data row {row + 1}) could mean "
                    f"{each.under['.'][row]:g} or {each.under[','][row]:g}. Choose the decimal mark, "
                    "or save the numbers without thousands separators."
                )
            mark = found
        typed[name] = np.where(np.isinf(each.numbers(mark)), np.nan, each.numbers(mark))
        if len(words):
            notes.append(
                f"In “{name}”, cells that are not numbers count as missing: {len(words):,}, "
                f"such as “{words[0].as_py()[:30]}”."
            )
    return pd.DataFrame(typed, copy=False), notes
