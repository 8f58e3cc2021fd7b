"""An assignment: chosen exercises and the instructor's own questions, each with its points."""

import hashlib
import unicodedata
from collections import Counter
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from robustlab.errors import InputError
from robustlab.homework.exercises import ALL
from robustlab.stage.exercise import Form, Problem, Verdict, numbers

Name = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,40}\Z")]
Points = Annotated[float, Meta(ge=0, le=1000)]
FORMS: dict[str, Form] = {"text": "text", "number": "numbers", "choice": "choice"}


def digest(*parts: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(parts)).digest()


def plain(name: str) -> str:
    """A name or ID without what does not matter in it: letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Part(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelt field is refused, since ignoring it could change the marks."""


class Chosen(Part, frozen=True):
    key: str
    points: Points = 1


class Question(Part, frozen=True):
    """One of the instructor's own. Its `answer` and `tolerance` are the key, which no link holds."""

    id: Name
    text: str
    kind: Literal["text", "number", "choice"] = "text"
    points: Points = 1
    choices: Annotated[tuple[str, ...], Meta(max_length=26)] = ()
    unit: str = ""
    answer: float | str | None = None
    """The number, or the text of the right choice."""
    tolerance: float | None = None

    @property
    def key(self) -> str:
        return f"question.{self.id}"

    def judge(self, given: str) -> Verdict:
        if self.kind == "number":
            (typed,) = numbers(given, 1, self.unit)
            if isinstance(self.answer, int | float) and self.tolerance is not None:
                rounding = 1e-12 * abs(self.answer)  # So that 0.4 is within 0.1 of 0.3.
                return Verdict(abs(typed - self.answer) <= self.tolerance + rounding, "")
        elif self.kind == "choice" and given not in self.choices:
            raise InputError(f"“{given}” is no longer one of the choices.")
        return Verdict(given == self.answer, "")

    def pose(self) -> Problem:
        answer = f"{self.answer:.12g}" if isinstance(self.answer, float) else self.answer
        return Problem(self.text, "", "" if answer is None else str(answer), self.judge)


class Task(msgspec.Struct, frozen=True):
    """What is the same for every student in an exercise or a question."""

    key: str
    title: str
    form: Form
    points: float
    lesson: str = ""
    predict: str = ""
    in_view: bool = False
    question: Question | None = None


class Assignment(Part, frozen=True):
    id: Name
    """It decides the students' numbers and where their answers are kept. All else can be corrected later."""
    title: Annotated[str, Meta(max_length=120)]
    graded: bool = True
    fold_proofs: bool = False
    exercises: tuple[Chosen, ...] = ()
    questions: Annotated[tuple[Question, ...], Meta(max_length=50)] = ()

    def __post_init__(self) -> None:
        for chosen in self.exercises:
            if chosen.key not in ALL:
                raise InputError(
                    f"This version of robustlab has no exercise “{chosen.key}”. Correct the key, or upgrade."
                )
        for key, count in Counter(task.key for task in self.tasks).items():
            if count > 1:
                raise InputError(f"The assignment has “{key}” {count} times. Each may appear only once.")

    @property
    def identity(self) -> str:
        """No `id` has a dot in it, so no practice link can lead to the numbers of a graded assignment."""
        return f"{self.id}.graded" if self.graded else self.id

    @property
    def tasks(self) -> list[Task]:
        chosen = [(ALL[each.key], each.points) for each in self.exercises]
        return [
            Task(e.key, e.title, e.form, points, e.lesson, e.predict, e.in_view) for e, points in chosen
        ] + [
            Task(question.key, f"Question {number}", FORMS[question.kind], question.points, question=question)
            for number, question in enumerate(self.questions, 1)
        ]

    def without_key(self) -> "Assignment":
        questions = tuple(msgspec.structs.replace(q, answer=None, tolerance=None) for q in self.questions)
        return msgspec.structs.replace(self, questions=questions)

    def pose(self, key: str, student: str) -> Problem:
        """This student's instance of a task."""
        for question in self.questions:
            if question.key == key:
                return question.pose()
        if key not in (chosen.key for chosen in self.exercises):
            raise InputError("That exercise is not part of this assignment.")
        return ALL[key].pose(
            np.random.default_rng(int.from_bytes(digest(self.identity, plain(student), key)))
        )


PRACTICE = Assignment("practice", "All exercises", graded=False, exercises=tuple(map(Chosen, ALL)))
