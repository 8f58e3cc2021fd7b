"""An assignment as one student sees it. Nothing that is made here holds a right answer."""

from typing import Any, Literal, NamedTuple

from robustlab.homework.assignment import Assignment, Task
from robustlab.stage.exercise import Problem
from robustlab.stage.text import html


class Feedback(NamedTuple):
    state: Literal["empty", "unreadable", "read", "right", "wrong"]
    text: str = ""


def outline(assignment: Assignment) -> dict[str, Any]:
    """What an assignment holds. No numbers are drawn, so this is instant."""
    return {
        "id": assignment.identity,
        "title": assignment.title,
        "graded": assignment.graded,
        "fold": assignment.fold_proofs,
        "tasks": [_described(task) for task in assignment.tasks],
    }


def _described(task: Task) -> dict[str, Any]:
    own = task.question
    choices = own.choices if own else ()
    return {
        "key": task.key,
        "title": task.title,
        "form": task.form,
        "points": task.points,
        "lesson": task.lesson,
        "predict": task.predict,
        "inView": task.in_view,
        "question": html(own.text) if own else "",
        "unit": own.unit if own else "",
        "choices": [{"text": text, "html": html(text, inline=True)} for text in choices],
    }


def card(assignment: Assignment, student: str, key: str, given: str) -> dict[str, Any]:
    """One task with this student's numbers, and what the student may be told about an answer."""
    problem = assignment.pose(key, student)
    task = next(task for task in assignment.tasks if task.key == key)
    return {
        "question": html(problem.question),
        "explore": task.lesson + problem.explore,
        "feedback": _feedback(problem, given.strip(), assignment.graded)._asdict(),
    }


def _feedback(problem: Problem, given: str, graded: bool) -> Feedback:
    if not given:
        return Feedback("empty")
    verdict = problem.mark(given)
    if not verdict.readable:
        return Feedback("unreadable", verdict.hint)
    if graded or not problem.answer:
        return Feedback("read", "Your answer can be read. Your instructor will mark it.")
    return Feedback("right" if verdict.correct else "wrong", verdict.hint)
