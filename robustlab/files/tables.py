"""One reader for CSV, TSV and xlsx tables, as spreadsheets in any locale save them.

We judge the layout from the first and last rows. pandas parses the body.
"""

import csv
import io
import math
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO
from xml.etree import ElementTree

import pandas as pd
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from robustlab.errors import InputError
from robustlab.files.table_cells import Mark, is_value, marks_shown, spelled, typed_columns
from robustlab.files.table_footer import footer
from robustlab.files.table_layout import (
    SAMPLE_ROWS,
    Layout,
    NoTableError,
    Row,
    column_names,
    find_layout,
    find_separator,
    split,
    width_of,
)

MAX_BYTES = 150_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 600_000_000
LIMITS = f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
HEAD = 500_000
"""So much of a file's start is enough to judge its layout."""
UNCLOSED = "A quotation mark is not closed"


def read_table(data: bytes, *, decimal: Mark | None = None, code_page: str = "cp1252") -> pd.DataFrame:
    """The table in a file, with columns of floats, dates or text. Missing cells are NaN.

    `decimal` settles numbers such as 1,234 when nothing in the file does. `code_page` is the Windows
    encoding of text that is not Unicode. `.attrs["notes"]` of the result lists, in sentences, what was
    left out or could not be read.
    """
    if len(data) > MAX_BYTES:
        raise InputError(f"The file is over {MAX_BYTES // 10**6} MB. Keep fewer rows or columns.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls workbook, or one with a password. Save it as xlsx or CSV.")
    read = _read_workbook if data.startswith(b"PK\x03\x04") else partial(_read_text, code_page=code_page)
    try:
        return read(data, decimal)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError) as error:
        raise InputError("This workbook is damaged. Open it and save it again as xlsx or CSV.") from error
    except (csv.Error, pd.errors.ParserError) as error:
        row = re.search(r"at row (\d+)", str(error))
        raise InputError(
            f"{UNCLOSED} in data row {row[1]}." if row else f"{UNCLOSED}, or a cell is too long."
        ) from error


def _check_size(rows: float, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(f"The table is too large. The limits are {LIMITS}.")


def _decoded(data: bytes, code_page: str) -> tuple[str, str]:
    """The text, without empty rows and comments, and its separator."""
    text = UnicodeDammit(data, user_encodings=["utf-8", code_page]).unicode_markup or ""
    if text.count("\0", 0, 4096) > 4:
        raise InputError("This file is not a table in text. Save it as CSV (UTF-8), TSV or xlsx.")
    text = (text.replace("\0", "") if "\0" in text else text).rstrip("\x1a").lstrip("\ufeff")
    text = text if "\n" in text[:HEAD] else text.replace("\r", "\n")
    hint = re.match(r'(?i)"?sep=([\t;|, ])"?[\t;|,]*\r?\n', text)
    separator = hint[1] if hint else find_separator(text[:HEAD].splitlines())
    empty = rf'(?:# [^\n{separator.strip(" ")}]*+)?(?:[^\S\n]|[,;|]|"")*+(?:\n|\Z)'
    first = re.compile(f"(?:{empty})*+").match(text, hint.end() if hint else 0)
    return re.sub(rf"\n(?:(?!\Z){empty})++", "\n", text[first.end() if first else 0 :]), separator


def _sample(text: str, separator: str) -> tuple[list[Row], list[int]]:
    """The first rows, and where in the text each of them starts."""
    file = io.StringIO(text[:HEAD], newline="")
    found = [(row, file.tell()) for row in islice(split(iter(file.readline, ""), separator), SAMPLE_ROWS)]
    return [row for row, _ in found], [0, *(end for _, end in found)]


def _read_text(data: bytes, decimal: Mark | None, code_page: str) -> pd.DataFrame:
    # The size is judged first, on the bytes as they lie. Only a suspect file has its filled rows counted.
    width, end = width_of(_sample(*_decoded(data[:HEAD], code_page))[0]), b"\n" if b"\n" in data else b"\r"
    if (rows := data.count(end)) > min(MAX_ROWS, MAX_CELLS / max(width, 1)):
        rows = sum(1 for _ in islice(re.finditer(rb'[^\s\0,;|"][^%b]*' % end, data), MAX_ROWS + 100))
    _check_size(rows - SAMPLE_ROWS, width)

    text, separator = _decoded(data, code_page)
    sample, starts = _sample(text, separator)
    layout = find_layout(sample)
    body, header = sample[layout.start :], layout.header
    width = width_of([*body, header or []])
    if header and len(header) < width:
        # R writes no name above its row labels. Anything else is a row with too many cells.
        labelled = 0 not in layout.numeric and all(len(row) == len(header) + 1 for row in body)
        header, width = (["", *header], width) if labelled else (header, len(header))
    shown = marks_shown([row[j] for row in body for j in layout.numeric if j < len(row)])
    # Until a decimal mark is certain, pandas gets one that never occurs, and so takes whole numbers only.
    mark = decimal or ("." if separator == "," else min(shown) if len(shown) == 1 else "\1")
    numbered = separator.join(map(str, range(width + 4))) + "\n"  # The spare columns catch long rows.
    text = text.replace(text[: starts[layout.start]], numbered, 1)
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        cells = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if separator == " " else separator,
            decimal=mark,
            usecols=range(width + 4),
            index_col=False,
            skipinitialspace=f"{separator} " in text[:HEAD],
        )
    cells, spare = cells.iloc[:, :width], cells.iloc[:, width:]
    if (long := spare.replace(r"^\s*$", math.nan, regex=True).notna().any(axis=1)).any():
        raise InputError(
            f"Data row {long.idxmax() + 1} has more cells than the table's {width} named columns. If the "
            "numbers have decimal commas, save the file with semicolons or tabs between cells, or as xlsx."
        )
    _check_quotes(cells, layout, separator)
    return _finished(cells, header, separator, decimal, shown)


def _check_quotes(cells: pd.DataFrame, layout: Layout, separator: str) -> None:
    """A cell may hold several lines. If one of them is a row of the table, a stray quotation mark began it."""
    for _, column in cells.select_dtypes(exclude="number").astype(str).items():
        for index, cell in column[column.str.contains("\n", regex=False, na=False)].items():
            rows = (row for row in split(cell.splitlines()[1:], separator) if len(row) == cells.shape[1] > 1)
            if any(all(is_value(row[j]) for j in layout.numeric if j < len(row)) for row in rows):
                raise InputError(f"{UNCLOSED} in data row {index + 1}.")


def _read_workbook(data: bytes, decimal: Mark | None) -> pd.DataFrame:
    """The first visible sheet that holds a table of numbers."""
    refusals = []
    for name, count in _sheets(data):
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = [row for row in sheet.to_python() if any(cell != "" and str(cell).strip() for cell in row)]
        rows = [row for row in rows if not str(row[0]).startswith("# ") or any(row[1:])]
        try:
            layout = find_layout([list(map(spelled, row)) for row in rows[:SAMPLE_ROWS]])
            cells = pd.DataFrame(rows[layout.start :], dtype=object).replace("", math.nan).infer_objects()
            table = _finished(cells, layout.header, "", decimal, frozenset())
        except NoTableError as refusal:
            refusals.append(refusal)
            continue
        table.attrs["notes"] += [f"Of the workbook's {count} sheets, “{name}” was read."] * (count > 1)
        return table
    raise refusals[0] if refusals else InputError("The workbook has no visible sheet.")


def _sheets(data: bytes) -> Iterator[tuple[str, int]]:
    """Each visible sheet's name and their number, once that sheet is known to be small enough to load."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        raise InputError("This file is an archive, but not an xlsx workbook. Save it as xlsx or CSV.")
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"The workbook is too large once unpacked. The limits are {LIMITS}.")
    links = ElementTree.parse(archive.open("xl/_rels/workbook.xml.rels")).getroot()
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.parse(archive.open("xl/workbook.xml")).findall(".//{*}sheet")
    visible = [sheet for sheet in sheets if sheet.get("state", "visible") == "visible"]
    for sheet in visible:
        target = "".join(targets.get(value, "") for key, value in sheet.items() if key.endswith("}id"))
        for part in (part for part in archive.infolist() if part.filename.endswith(target.lstrip("/"))):
            _check_sheet(archive.open(part), part.file_size)
        yield sheet.get("name", ""), len(visible)


def _check_sheet(xml: IO[bytes], size: int) -> None:
    """A sheet is loaded as one block, out to its farthest filled cell. So look for that cell piece by piece."""
    columns = 1
    while piece := xml.read(4_000_000):
        filled = re.findall(rb' r="([A-Z]+)(\d+)"[^>/]*><(?!/)', piece) or [(b"A", 0)]
        for letters in {letters for letters, _ in filled}:
            columns = max(columns, sum((c - 64) * 26**k for k, c in enumerate(letters[::-1])))
        # A huge sheet would take seconds to unpack. While its values go on, the rest is taken to be alike.
        alike = size > 15 * len(piece) > 5e7 and b"</v>" in piece[-2000:]
        _check_size(int(filled[-1][1]) * (0.9 * size / xml.tell() if alike else 1) - SAMPLE_ROWS, columns)


def _finished(
    cells: pd.DataFrame, header: Row | None, separator: str, decimal: Mark | None, shown: frozenset[Mark]
) -> pd.DataFrame:
    """Named and typed columns, without what stands beside and below the table."""
    cells.columns = pd.Index(column_names(header, cells.shape[1]))
    notes = ["No row of column names was found, so the columns are numbered."] * (header is None)
    counts = cells.count()
    beyond_gap = ((counts == 0) & (counts.cumsum() > 0)).cummax()
    beside = beyond_gap & counts.between(1, counts.max() / 2) & counts.index.str.fullmatch(r"column \d+")
    if beside.any():
        notes.append(f"{counts[beside].sum()} cells beside the table were left out.")
    cells = cells.loc[:, (counts > 0) & ~beside]
    table, more = typed_columns(cells, separator, decimal, shown)
    if below := footer(cells, table):
        notes.append(f"Left out at the end of the table: {', '.join(below)}.")
        table, more = typed_columns(cells.iloc[: -len(below)], separator, decimal, shown)
    if table.empty:
        raise NoTableError("The table has column names, but no rows of numbers under them.")
    _check_size(*table.shape)
    table.attrs["notes"] = notes + more
    return table
