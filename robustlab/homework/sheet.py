"""An assignment as one student sees it: each exercise posed, and each answer marked."""

from typing import Any

from robustlab.homework.assignment import Assignment
from robustlab.homework.exercises import ALL
from robustlab.stage.text import html


def card(assignment: Assignment, student: str, key: str, given: str) -> dict[str, Any]:
    """One exercise for the page or the report. It never holds the right answer."""
    problem = assignment.pose(key, student)
    return {
        "question": html(problem.question),
        "explore": ALL[key].lesson + problem.explore,
        "verdict": problem.mark(given) if given.strip() else None,
    }


def outline(assignment: Assignment) -> dict[str, Any]:
    """What an assignment holds. Nothing is posed, so this is instant."""
    exercises = [ALL[key] for key in assignment.exercises]
    return {
        "id": assignment.id,
        "title": assignment.title,
        "fold": assignment.fold_proofs,
        "exercises": [
            {"key": e.key, "lesson": e.lesson, "title": e.title, "predict": e.predict} for e in exercises
        ],
        "questions": assignment.keyed_questions,
    }
