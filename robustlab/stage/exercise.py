"""What an exercise is. No key is stored: the same seed poses the same problem again, to mark it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from robustlab.errors import InputError
from robustlab.stage import numerals


@dataclass(frozen=True)
class Verdict:
    correct: bool
    hint: str
    """Plain text. After a wrong answer it fits the mistake, and does not give the answer away."""


@dataclass(frozen=True)
class Problem:
    """One student's instance of an exercise."""

    question: str
    """Markdown with $LaTeX$. It says in what form to answer, and how closely."""
    explore: str
    """A query for the lesson's page, such as "?view=drag&digit=7"."""
    answer: str
    """A right answer, as a student would type it."""
    judge: Callable[[str], Verdict]
    """May raise InputError for an answer that cannot be read."""
    wrong: Sequence[str]
    """Plausible wrong answers. The tests show that each fails."""

    def mark(self, given: str) -> Verdict:
        try:
            with np.errstate(all="ignore"):
                return self.judge(given)
        except InputError as error:
            return Verdict(False, str(error))


@dataclass(frozen=True)
class Exercise:
    key: str
    """The lesson, a dot and a name. Reports and links hold it, so neither it nor its `pose` may change."""
    title: str
    predict: str
    """What to guess before exploring, in plain text. The guess is kept but not marked."""
    pose: Callable[[np.random.Generator], Problem]

    @property
    def lesson(self) -> str:
        return self.key.partition(".")[0]


def numbers(given: str, count: int) -> list[float]:
    """Exactly `count` numbers from a student's answer."""
    values = numerals.parse_several(given, count)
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
) -> Problem:
    """A problem whose answer is one number.

    `why` follows a right answer. Each mistake is the number that a misunderstanding leads to, with its hint.
    """
    distinct = [(wrong, hint) for wrong, hint in mistakes if abs(wrong - value) > 1.5 * within]

    def judge(given: str) -> Verdict:
        (typed,) = numbers(given, 1)
        if abs(typed - value) <= within:
            return Verdict(True, why)
        hints = [hint for wrong, hint in distinct if abs(typed - wrong) <= max(within, 0.01 * abs(wrong))]
        return Verdict(False, hints[0] if hints else f"Too {'high' if typed > value else 'low'}. {otherwise}")

    return Problem(question, explore, f"{value:.6g}", judge, [f"{wrong:.6g}" for wrong, _ in distinct])
