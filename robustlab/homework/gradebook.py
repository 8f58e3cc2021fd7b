"""Filling one column of a gradebook that Canvas or Moodle has exported as CSV. No other byte changes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bs4.dammit import EncodingDetector, UnicodeDammit

from robustlab.errors import InputError
from robustlab.homework.assignment import plain
from robustlab.homework.grading import Marked
from robustlab.stage import numerals

MOST_BYTES = 50_000_000
IDS = {"id", "sis user id", "sis login id", "integration id", "id number", "username", "login", "student id"}
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
NO_MARK_WANTED = "ex", "n/a"
"""Canvas's words for a student who is excused, or who was not given the assignment."""


class Cell(NamedTuple):
    text: str
    start: int
    end: int


class Gradebook:
    """`column` is the heading of the column to fill, or the assignment's name in it."""

    def __init__(self, data: bytes, column: str) -> None:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or len(data) > MOST_BYTES:
            raise InputError("The gradebook must be a CSV file of up to 50 MB. Export it as plain text.")
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        self.text, self.encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        self.mark = data[: len(data) - len(EncodingDetector.strip_byte_order_mark(data)[0])]
        tables = {separator: list(_rows(self.text, separator)) for separator in ",;\t"}
        self.separator = max(tables, key=lambda each: _widest(tables[each]))
        self.header, self.rows = _below_the_header(tables[self.separator])
        self.column = self._find(column)
        self.rows = [row for row in self.rows if len(row) > self.column]
        self.students: dict[str, set[int]] = defaultdict(set)
        for number, row in enumerate(self.rows):
            for heading, cell in zip(self.header, row, strict=False):
                if cell.text and (plain(heading) in IDS or EMAIL.fullmatch(cell.text)):
                    self.students[plain(cell.text)].add(number)

    def _find(self, name: str) -> int:
        """Canvas writes `Name (123)`, Moodle `Assignment: Name (Real)`, and Moodle's worksheet `Grade`."""
        headings, wanted = list(map(plain, self.header)), re.escape(plain(name))
        patterns = [wanted, rf"{wanted} \(\d+\)", rf"([^:]+: )?{wanted} \(real\)"]
        for pattern in patterns + ["grade"] * ("maximum grade" in headings):
            found = [index for index, heading in enumerate(headings) if re.fullmatch(pattern, heading)]
            if len(found) == 1:
                return found[0]
        listed = "".join(f"\n  {heading}" for heading in self.header)
        raise InputError(f"No single column of the gradebook is for “{name}”. Give --column one of:{listed}")

    @property
    def maximum(self) -> float | None:
        """The points that the course site expects, where its export says so."""
        headings = list(map(plain, self.header))
        for row in self.rows:
            if plain(row[0].text) == "points possible":
                return numerals.parse(row[self.column].text)
            if "maximum grade" in headings and len(row) == len(headings):
                return numerals.parse(row[headings.index("maximum grade")].text)
        return None

    def filled(self, reports: Sequence[Marked]) -> tuple[bytes, list[str], list[str]]:
        """The new file, the reports that were left out and why, and remarks on the rest."""
        by_row, left_out = self._match(reports)
        text, remarks = self.text, []
        commas = any(re.fullmatch(r"\d+,\d\d?", cell.text) for row in self.rows for cell in row)
        for number, report in sorted(by_row.items(), reverse=True):
            cell, score = self.rows[number][self.column], f"{report.score:g}"
            if plain(cell.text) in NO_MARK_WANTED:
                remarks.append(f"{report.student} keeps “{cell.text}”. The report scores {score}.")
                continue
            if cell.text not in ("", "-") and numerals.parse(cell.text) != float(score):
                remarks.append(f"{report.student} had {cell.text}, and now has {score}.")
            score = score.replace(".", ",") if commas else score
            text = (
                text[: cell.start] + (f'"{score}"' if self.separator in score else score) + text[cell.end :]
            )
        everyone = set().union(*self.students.values())
        remarks.append(
            f"“{self.header[self.column]}”: {len(by_row)} of {len(everyone)} students have a report."
        )
        return self.mark + text.encode(self.encoding), left_out, remarks

    def _match(self, reports: Sequence[Marked]) -> tuple[dict[int, Marked], list[str]]:
        claims, left_out = defaultdict[int, list[Marked]](list), []
        for report in reports:
            rows = self.students.get(plain(report.student), set())
            if report.mismatch:
                left_out.append(f"{report.file}: {report.mismatch}.")
            elif len(rows) == 1:
                claims[min(rows)].append(report)
            else:
                who = f"{len(rows)} students have" if rows else "no student has"
                reason = f"{who} the ID, login or e-mail “{report.student}”"
                left_out.append(f"{report.file}: Unmatched: {reason}. It scores {report.score:g}.")
        left_out += [
            f"{report.file}: Repeated: one of {len(same)} reports of “{report.student}”. It scores {report.score:g}."
            for same in claims.values()
            for report in same
            if len(same) > 1
        ]
        return {number: same[0] for number, same in claims.items() if len(same) == 1}, left_out


def _rows(text: str, separator: str) -> Iterator[list[Cell]]:
    """The csv module does not say where a cell lies, and would write the other cells back differently."""
    row = []
    for found in re.finditer(rf'("(?:[^"]|"")*+"|[^{separator}\r\n]*)({separator}|\r\n|\r|\n|\Z)', text):
        content = found[1][1:-1].replace('""', '"') if found[1].startswith('"') else found[1]
        row.append(Cell(content.strip(), *found.span(1)))
        if found[2] != separator:
            yield row
            row = []


def _widest(rows: list[list[Cell]]) -> int:
    return max(sum(bool(cell.text) for cell in row) for row in rows)


def _below_the_header(rows: list[list[Cell]]) -> tuple[list[str], list[list[Cell]]]:
    """The header has an ID's heading or, in any language, is the last full row above the e-mail addresses."""
    above = None
    for number, row in enumerate(rows):
        if any(plain(cell.text) in IDS for cell in row):
            return [cell.text for cell in row], rows[number + 1 :]
        if above and any(EMAIL.fullmatch(cell.text) for cell in row):
            return above, rows[number:]
        if _widest([row]) > 1:
            above = [cell.text for cell in row]
    raise InputError("The gradebook has no column of IDs, logins or e-mail addresses.")
