"""Marking a report afresh, and the grade sheet."""

from collections.abc import Iterator
from dataclasses import dataclass

from robustlab.homework import link
from robustlab.homework.assignment import Assignment, Task
from robustlab.homework.work import Answer, Work

HEADER = "file", "student", "assignment", "exercise", "given", "right", "score", "out_of", "note", "question"


@dataclass(frozen=True)
class Mark:
    task: Task
    answer: Answer
    right: str
    """Empty if the program cannot mark the task."""
    correct: bool
    hint: str
    readable: bool

    @property
    def score(self) -> float:
        return self.task.points * self.correct

    @property
    def note(self) -> str:
        if not self.right:
            return (
                "free text, not marked" if self.task.form == "text" else "not marked: the key is in the file"
            )
        return "skipped" if not self.answer.given.strip() else "" if self.readable else self.hint


@dataclass(frozen=True)
class Marked:
    file: str
    student: str
    assignment: Assignment
    marks: list[Mark]
    others: dict[str, Answer]
    """Answers to tasks that the assignment no longer has."""
    predictions: dict[str, str]
    mismatch: str
    """Why none of the answers count, if the report is for another assignment."""

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.marks)

    @property
    def out_of(self) -> float:
        return sum(mark.task.points for mark in self.marks if mark.right)


def mark(file: str, work: Work, required: Assignment | None = None) -> Marked:
    """Without `required`, only the exercises that the student answered count. With it, all of its own do."""
    own = link.read(work.assignment)
    assignment, mismatch = required or own, ""
    answers = _following_the_questions(work.answers, own, assignment)
    if assignment.identity != own.identity:  # Its answers belong to other numbers.
        mode = "graded" if own.graded else "practice"
        answers, mismatch = {}, f"The report is for another assignment: {own.title} ({mode})"
    marks, predictions = [], {key: answer.prediction for key, answer in answers.items()}
    for task in assignment.tasks:
        answer = answers.pop(task.key, Answer())
        if answer.given.strip() or required or task.question:
            problem = assignment.pose(task.key, work.student)
            verdict = problem.mark(answer.given.strip())
            marks.append(Mark(task, answer, problem.answer, verdict.correct, verdict.hint, verdict.readable))
    others = {key: answer for key, answer in answers.items() if answer.given.strip()}
    return Marked(file, work.student, assignment, marks, others, predictions, mismatch)


def _following_the_questions(
    answers: dict[str, Answer], then: Assignment, now: Assignment
) -> dict[str, Answer]:
    """Links of format 1 number their questions, so one can have another key in a later link."""
    keys = {question.text: question.key for question in now.questions}
    kept = {(question.key, question.text) for question in now.questions}
    moved = {q.key: keys[q.text] for q in then.questions if q.text in keys and (q.key, q.text) not in kept}
    displaced = {key: f"{key}, earlier" for key in moved.values()}
    return {(displaced | moved).get(key, key): answer for key, answer in answers.items()}


def rows(report: Marked) -> Iterator[tuple[object, ...]]:
    """A row for each task, and then the total."""
    who = report.file, report.student, report.assignment.title
    for each in report.marks:
        task = each.task
        scores = (f"{each.score:g}", f"{task.points:g}") if each.right else ("", "")
        question = task.question.text if task.question else task.title
        yield *who, task.key, each.answer.given.strip(), each.right, *scores, each.note, question
    for key, answer in report.others.items():
        yield *who, key, answer.given, "", "", "", "no longer in the assignment", ""
    unmarked = sum(mark.task.points for mark in report.marks if not mark.right)
    note = report.mismatch or (f"Points that are not marked here: {unmarked:g}" if unmarked else "")
    yield *who, "total", "", "", f"{report.score:g}", f"{report.out_of:g}", note, ""
