"""One page for marking by hand: each task with the whole class's words, and its commonest wrong answers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from robustlab import templates
from robustlab.homework import sheet
from robustlab.homework.grading import Mark, Marked

COMMONEST = 5


def write(reports: Sequence[Marked]) -> str:
    by_task: dict[tuple[str, str], list[tuple[Marked, Mark]]] = defaultdict(list)
    for report in reports:
        for mark in [] if report.mismatch else report.marks:
            by_task[report.assignment.identity, mark.task.key].append((report, mark))
    sections = [_section(marks, reports) for marks in by_task.values()]
    return templates.render("marking.html", title="Marking by hand", reports=reports, sections=sections)


def _section(marks: list[tuple[Marked, Mark]], reports: Sequence[Marked]) -> dict[str, Any]:
    report, first = marks[0]
    # Students have different numbers, so an exercise's wrong answers are grouped by the mistake behind them.
    wrong = defaultdict(list)
    for _, mark in marks:
        if mark.right and not mark.correct and (given := mark.answer.given.strip()):
            wrong[given if mark.task.question else mark.hint].append(given)
    return {
        "assignment": report.assignment.title,
        "task": first.task,
        "question": sheet.card(report.assignment, report.student, first.task.key, "")["question"],
        "example": report.student,
        "right": first.right,
        "answers": [(each, mark.answer.given) for each, mark in marks],
        "predictions": [
            (each, each.predictions.get(first.task.key, ""))
            for each in reports
            if each.assignment.identity == report.assignment.identity
        ],
        "correct": sum(mark.correct for _, mark in marks),
        "wrong": sorted(wrong.items(), key=lambda group: -len(group[1]))[:COMMONEST],
    }
