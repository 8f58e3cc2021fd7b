"""An assignment as the instructor's form holds it: every field is the text that was typed, finished or not."""

from typing import Any

import msgspec

from robustlab.errors import InputError
from robustlab.homework import assignment_file
from robustlab.homework.assignment import Assignment, Question
from robustlab.stage import numerals


class DraftQuestion(msgspec.Struct):
    id: str
    text: str
    kind: str
    points: str
    choices: str
    """One on each line."""
    right_choice: str
    number: str
    tolerance: str
    unit: str


class Draft(msgspec.Struct):
    id: str
    title: str
    graded: bool
    fold_proofs: bool
    exercises: dict[str, str]
    """The points of each chosen exercise."""
    questions: list[DraftQuestion]


def read(draft: Draft) -> Assignment:
    exercises = [{"key": key, "points": _points(key, points)} for key, points in draft.exercises.items()]
    questions = [_question(number, question) for number, question in enumerate(draft.questions, 1)]
    return assignment_file.checked(
        msgspec.to_builtins(draft) | {"exercises": exercises, "questions": questions}
    )


def _points(name: str, text: str) -> float:
    points = numerals.parse(text)
    if points is None or not 0 <= points <= 1000:
        raise InputError(f"The points for {name} must be a number from 0 to 1000.")
    return points


def _question(number: int, draft: DraftQuestion) -> dict[str, Any]:
    points = _points(f"question {number}", draft.points)
    fields: dict[str, Any] = {"id": draft.id, "text": draft.text, "kind": draft.kind, "points": points}
    if draft.kind == "number":
        answer, tolerance = numerals.parse(draft.number), numerals.parse(draft.tolerance)
        fields |= {"answer": answer, "tolerance": tolerance, "unit": draft.unit.strip()}
    if draft.kind == "choice":
        choices = [line.strip() for line in draft.choices.split("\n") if line.strip()]
        fields |= {"choices": choices, "answer": draft.right_choice}
    return fields


def write(assignment: Assignment) -> Draft:
    exercises = {chosen.key: _typed(chosen.points) for chosen in assignment.exercises}
    questions = list(map(_drafted, assignment.questions))
    return Draft(
        assignment.id, assignment.title, assignment.graded, assignment.fold_proofs, exercises, questions
    )


def _typed(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, int | float) else ""


def _drafted(question: Question) -> DraftQuestion:
    return DraftQuestion(
        question.id,
        question.text,
        question.kind,
        _typed(question.points),
        "\n".join(question.choices),
        question.answer if isinstance(question.answer, str) else "",
        _typed(question.answer),
        _typed(question.tolerance),
        question.unit,
    )
