"""What an exercise is. No key is stored: the same seed poses the same problem again, to mark it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from robustlab.errors import InputError
from robustlab.stage import numerals

LONGEST_ANSWER = 10_000
Form = Literal["numbers", "view", "text", "choice"]
"""How an answer is given: typed as numbers, handed in as the state of a view, written freely, or chosen."""


@dataclass(frozen=True)
class Verdict:
    correct: bool
    hint: str
    """Plain text. After a wrong answer it fits the mistake, and does not give the answer away."""
    readable: bool = True


@dataclass(frozen=True)
class Problem:
    """One student's instance of an exercise."""

    question: str
    """Markdown with $LaTeX$. It says in what form to answer, and how closely."""
    explore: str
    """A query for the lesson's page, such as "?view=drag&digit=7"."""
    answer: str = ""
    """A right answer, as a student would give it. Without one, the program cannot mark the problem."""
    judge: Callable[[str], Verdict] = lambda given: Verdict(False, "")
    """Raises InputError for an answer that cannot be read.

    A graded assignment shows that message, so it must not depend on whether the answer is right.
    """
    wrong: Sequence[str] = ()
    """Plausible wrong answers. The tests show that each fails."""

    def mark(self, given: str) -> Verdict:
        if self.answer and len(given) > LONGEST_ANSWER:
            return Verdict(False, f"The answer is over {LONGEST_ANSWER:,} characters long.", readable=False)
        try:
            with np.errstate(all="ignore"):
                return self.judge(given)
        except InputError as error:
            return Verdict(False, str(error), readable=False)


@dataclass(frozen=True)
class Exercise:
    key: str
    """The lesson, a dot and a name. Reports and links hold it, so neither it nor its `pose` may change."""
    title: str
    predict: str
    """What to guess before exploring, in plain text. The guess is kept but not marked."""
    pose: Callable[[np.random.Generator], Problem]
    form: Form = "numbers"
    in_view: bool = False
    """The problem's link shows the student's own numbers, and not only the same idea."""

    @property
    def lesson(self) -> str:
        return self.key.partition(".")[0]


def proof(key: str, title: str, question: str, explore: str) -> Exercise:
    """An exercise that is the same for everyone, is answered in words, and is marked by hand."""
    return Exercise(key, title, "", lambda rng: Problem(question, explore), "text")


def numbers(given: str, count: int, unit: str = "") -> list[float]:
    """Exactly `count` numbers from a student's answer, which may end in the unit."""
    values = numerals.parse_several(given.strip().removesuffix(unit), count)
    if values is None:
        many = f"Type {count} numbers with semicolons or spaces between them."
        raise InputError("Type one number, such as 0.03, 0,03 or 8/255." if count == 1 else many)
    return values


def numeric(
    question: str,
    explore: str,
    value: float,
    *,
    within: float,
    why: str,
    mistakes: Sequence[tuple[float, str]],
    otherwise: str,
    unit: str = "",
) -> Problem:
    """A problem whose answer is one number, which may be followed by `unit`, such as "%".

    `why` follows a right answer. Each mistake is the number that a misunderstanding leads to, with its hint.
    """
    distinct = [(wrong, hint) for wrong, hint in mistakes if abs(wrong - value) > 1.5 * within]

    def judge(given: str) -> Verdict:
        (typed,) = numbers(given, 1, unit)
        if abs(typed - value) <= within:
            return Verdict(True, why)
        hints = [hint for wrong, hint in distinct if abs(typed - wrong) <= max(within, 0.01 * abs(wrong))]
        return Verdict(False, hints[0] if hints else f"Too {'high' if typed > value else 'low'}. {otherwise}")

    return Problem(question, explore, f"{value:.6g}", judge, [f"{wrong:.6g}" for wrong, _ in distinct])
