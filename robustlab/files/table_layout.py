"""Where the table is in a file: its separator, and its header among titles and units."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from robustlab.errors import InputError
from robustlab.files.table_cells import is_blank, is_value, is_word

SAMPLE_ROWS = 60
SAMPLE_COLUMNS = 40
UNIT = r"\s*(\(.*\)|\[.*\]|-)?\s*"
BARE_UNIT = (
    r"\s*(([kMGcmµn]?(m|g|s|l|L|N|J|W|V|A|Hz|Pa|mol)|h|min|days|years|°?[CFK]|%|[$€£]|-)[²³23]?/?){0,3}\s*"
)
YEAR = r"\s*(1[89]|20)\d\d\s*"

Row = Sequence[str]


class NoTableError(InputError):
    """A file or sheet without rows of numbers."""


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def width_of(rows: Iterable[Row]) -> int:
    """The number of columns, up to the last filled one."""
    return max((j for row in rows for j, cell in enumerate(row, 1) if cell.strip()), default=0)


def find_separator(lines: Sequence[str]) -> str:
    """The separator that sets numbers apart in the most rows. The comma yields in a close call: 1,5;2,5."""
    lines = list(islice((line for line in lines if line.strip("\t;, ") and line[:2] != "# "), SAMPLE_ROWS))

    def quality(separator: str) -> float:
        rows = list(split(lines, separator))
        useful = sum(len(row) > 1 and any(map(is_value, row[:SAMPLE_COLUMNS])) for row in rows)
        return useful / max(len(rows), 1) * (1 if separator in ", " else 1.6)

    spaced = [re.fullmatch(r" *(-?\d+,\d+ +)+", line + " ") for line in lines[1:]]
    if spaced and all(spaced) and "," not in lines[0]:  # Decimal commas, in one column or between spaces.
        return " "
    scores = {separator: quality(separator) for separator in "\t;|,"}
    best = max(scores, key=scores.__getitem__)
    if scores[best] < 0.25 and quality(" ") > max(scores[best], 0.25):
        return " "
    return best if scores[best] else ","


@dataclass(frozen=True)
class Layout:
    """`header` is None when the file starts with its numbers. The data begins at row `start`."""

    header: Row | None
    start: int
    numeric: list[int]


def _count(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    """The first few columns that hold values rather than words in the later rows."""
    later = rows[len(rows) // 2 :]
    numeric = (
        j
        for j in range(max(map(len, later)))
        if (cells := [row[j] for row in later if j < len(row) and not is_blank(row[j])])
        and 2 * sum(map(is_value, cells)) >= len(cells)
    )
    return list(islice(numeric, SAMPLE_COLUMNS))


def _names_by_number(row: Row, below: Sequence[Row]) -> bool:
    """Whether a first row of numbers is a header all the same: 0, 1, 2 or country, 2019, 2020."""
    numbers = [cell.strip() for cell in row if is_value(cell)]
    values = [cell for later in below for cell in later if is_value(cell)]
    if len(numbers) > 1 and numbers == [str(j) for j in range(len(numbers))]:
        return not all(cell.strip().isdecimal() for cell in values)
    rising = 1 < len(numbers) < len(row) and numbers == sorted(set(numbers))
    unlike = bool(values) and not any(re.fullmatch(YEAR, cell) for cell in values)
    return all(re.fullmatch(YEAR, cell) for cell in numbers) and (rising or unlike)


def find_layout(rows: Sequence[Row]) -> Layout:
    """Find the header in the first rows: the wordiest row above the first run of numbers."""
    if not rows:
        raise NoTableError("The file is empty.")
    numeric = _numeric_columns(rows)
    if not numeric:
        raise NoTableError(
            "No column of numbers was found. The table needs a row of column names with rows of numbers "
            "under it, and no units in the cells."
        )
    cells = [[row[j] for j in numeric if j < len(row)] for row in rows]
    words = [sum(map(is_word, row)) for row in cells]
    values = [sum(map(is_value, row)) for row in cells]
    start = next(
        (
            i
            for i in range(len(rows))
            if values[i] > words[i] and all(words[k] <= values[k] for k in range(i, min(i + 3, len(rows))))
        ),
        len(rows),
    )
    lone_title = [len(numeric) > 1 and _count(row) == 1 for row in rows]
    units = [all(re.fullmatch(UNIT, cell) for cell in row) for row in cells]
    above = [i for i in range(start) if words[i] and not lone_title[i] and not units[i]]
    if above:
        header = max(above, key=lambda i: (words[i], i))
        if header - 1 in above and all(re.fullmatch(BARE_UNIT, cell) for cell in cells[header]):
            header -= words[header - 1] == words[header] and _count(rows[header - 1]) >= _count(rows[header])
        has_units = (
            header + 1 < start
            and not values[header + 1]
            and (words[header + 1] > 0 or "-" in cells[header + 1])
        )
        return Layout(rows[header], header + 1 + has_units, numeric)
    if start < len(rows) and _names_by_number(rows[start], rows[start + 1 :]):
        return Layout(rows[start], start + 1, numeric)
    if start < len(rows) - 1 and words[start] and not any(words[start + 1 :]):
        return Layout(rows[start], start + 1, numeric)
    return Layout(None, start, numeric)


def column_names(header: Row | None, width: int) -> list[str]:
    """One distinct name for each column."""
    names: dict[str, None] = {}
    for j in range(width):
        given = " ".join(header[j].split())[:100] if header and j < len(header) else ""
        name = given or f"column {j + 1}"
        while name in names:
            name += f" ({j + 1})"
        names[name] = None
    return list(names)
