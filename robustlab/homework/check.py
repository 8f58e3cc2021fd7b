"""What `robustlab check` does."""

import sys
from collections.abc import Sequence
from pathlib import Path

from robustlab.errors import InputError
from robustlab.files.spreadsheet import as_csv
from robustlab.homework import assignment_file, collecting, grading, link, marking_page, report
from robustlab.homework.assignment import Assignment
from robustlab.homework.gradebook import Gradebook


def run(
    names: Sequence[str],
    *,
    assignment: str | None,
    output: Path | None,
    marking: Path | None,
    gradebook: Path | None,
    column: str | None,
) -> None:
    """Write all that can be written. Then raise InputError, if a report was left out."""
    file = Path(assignment) if assignment and _names_a_file(assignment) else None
    required = (
        assignment_file.read(file.read_bytes()) if file else link.read(assignment) if assignment else None
    )
    book = _gradebook(gradebook, column, required) if gradebook else None
    marking = marking or (output and output.with_name(f"{output.stem}-marking.html"))
    for target in filter(None, (output, marking)):
        if target.is_file() and ((file and target.samefile(file)) or report.DATA.search(target.read_bytes())):
            raise InputError(f"{target} is a report or the assignment. Choose another name for the output.")

    reports, faults = [], []
    for found in collecting.collect(names, [path for path in (file, output, marking, gradebook) if path]):
        if found.work:
            reports.append(grading.mark(found.name, found.work, required))
        elif found.fault:
            faults.append(f"{found.name}: {found.fault}")
        else:
            _tell(f"{found.name}: Passed over, because it is not a report.")
    if not reports:
        _tell(*faults)
        raise InputError("No report could be read.")

    if book:
        table, left_out, remarks = book.filled(reports)
        faults += left_out
        _tell(*remarks)
    else:
        rows = [row for each in reports for row in grading.rows(each)]
        table = as_csv([grading.HEADER, *rows]).encode("utf-8-sig")  # The mark is for Excel.
    (output.write_bytes if output else sys.stdout.buffer.write)(table)
    if marking:
        marking.write_text(marking_page.write(reports), "utf-8")
        _tell(f"The page for marking by hand is {marking}")
    if faults:
        _tell(*faults)
        raise InputError(f"Files that were left out: {len(faults)}. They are listed above.")


def _tell(*lines: str) -> None:
    sys.stderr.writelines(f"{line}\n" for line in lines)


def _names_a_file(text: str) -> bool:
    return text.lower().endswith(".toml") or (len(text) < 200 and Path(text).is_file())


def _gradebook(file: Path, column: str | None, required: Assignment | None) -> Gradebook:
    if not required:  # A student can edit the points in the report's own link.
        raise InputError("--gradebook needs --assignment, with the assignment's file or link.")
    if any(question.kind != "text" and question.answer is None for question in required.questions):
        raise InputError("A link has no key for your own questions. Give --assignment the assignment's file.")
    book = Gradebook(file.read_bytes(), column or required.title)
    total = sum(task.points for task in required.tasks)
    if by_hand := sum(task.points for task in required.tasks if task.form == "text"):
        _tell(f"Points for free text, which you must add by hand: {by_hand:g} of {total:g}.")
    if book.maximum not in (None, total):
        _tell(
            f"The column is out of {book.maximum:g}, but the assignment is out of {total:g}. Nothing is scaled."
        )
    return book
