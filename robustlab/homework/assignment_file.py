"""An assignment as a TOML file, which the instructor keeps. Only this file holds the key."""

import math
import re
from typing import Any

import msgspec
import tomlkit
from bs4 import UnicodeDammit

from robustlab.errors import InputError
from robustlab.homework import link
from robustlab.homework.assignment import Assignment, Question

MOST_BYTES = 1_000_000
HEADING = """# A robustlab assignment. It holds the key: give students the link, and not this file.
# The id decides each student's numbers. Keep it when you correct the file, and change it in a copy.
"""


def read(data: bytes) -> Assignment:
    if len(data) > MOST_BYTES:
        raise InputError("The file is over 1 MB, which is more than any assignment.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    try:
        fields = msgspec.toml.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"This is not an assignment's file, or it has a mistake: {error}. "
            "Text with LaTeX needs 'single quotes'."
        ) from error
    return checked(fields)


def checked(fields: dict[str, Any]) -> Assignment:
    """The assignment with these fields, if it is ready to be given to students and to be marked."""
    try:
        assignment = msgspec.convert(fields, Assignment)
    except msgspec.ValidationError as error:
        place = re.sub(r"`\$\.(\w+)s\[(\d+)\]\.?", lambda at: f"{at[1]} {int(at[2]) + 1}, `", str(error))
        raise InputError(place.replace("`$.", "`").removesuffix(", ``")) from error
    if not assignment.title.strip():
        raise InputError("Give the assignment a title.")
    if not assignment.tasks:
        raise InputError("Choose an exercise, or write a question.")
    for number, question in enumerate(assignment.questions, 1):
        if fault := _fault(question):
            raise InputError(f"Question {number} {fault}.")
    link.code(assignment)
    return assignment


def _fault(question: Question) -> str:
    choices, answer, tolerance = question.choices, question.answer, question.tolerance
    if not question.text.strip():
        return "has no text"
    # In double quotes, TOML reads the starts of \beta, \frac, \rho, \theta and \nabla as control characters.
    if re.search(r"[\b\f\r]|\$[^$\n]*\t[a-z]|\n(abla|eq)\b|\$\nu\b", " ".join([question.text, *choices])):
        return "has LaTeX in double quotes, where a backslash is lost. Use 'single quotes'"
    if question.kind == "text" and (answer is not None or choices or tolerance is not None):
        return 'is free text, which has no answer or choices. Set its kind to "number" or "choice"'
    if question.kind == "number" and not (isinstance(answer, float) and math.isfinite(answer)):
        return "needs a number as its answer"
    if question.kind == "number" and (tolerance is None or not 0 <= tolerance < math.inf):
        return "needs a tolerance of 0 or more"
    if question.kind == "choice" and (len(set(choices)) < max(2, len(choices)) or not all(choices)):
        return "needs at least two choices, which must all be different"
    if any(choice != choice.strip() or "\n" in choice for choice in choices):
        return "has a choice with a line break in it, or with spaces at an end"
    if question.kind == "choice" and answer not in choices:
        return "needs one of its choices as its answer"
    return ""


def write(assignment: Assignment) -> str:
    fields = {"id": assignment.id, "title": assignment.title, "graded": assignment.graded}
    return HEADING + tomlkit.dumps(_literal(fields | msgspec.to_builtins(assignment)))


def _literal(value: Any) -> Any:
    """Text in single quotes wherever TOML allows it, so that LaTeX keeps its single backslashes."""
    if isinstance(value, dict):
        return {key: _literal(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_literal, value))
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    if isinstance(value, str) and not re.search(r"'''|'\Z|\A['\n]|[\x00-\x08\x0b-\x1f\x7f]", value):
        return tomlkit.string(value, literal=True, multiline=bool(re.search("['\n]", value)))
    return value
