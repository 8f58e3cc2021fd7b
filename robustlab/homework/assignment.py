"""An assignment. All of it travels in its link, so the server keeps nothing."""

import base64
import hashlib
import unicodedata
from typing import Annotated
from urllib.parse import parse_qs, urlsplit

import msgspec
import numpy as np
from msgspec import Meta

from robustlab.errors import InputError
from robustlab.homework.exercises import ALL
from robustlab.stage.exercise import Problem

MOST_QUESTIONS, TITLE_LENGTH = 10, 120
LONGEST_CODE = 7000
"""Web servers commonly refuse an address over 8 kB."""


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(parts)).digest()


class Assignment(msgspec.Struct, frozen=True, omit_defaults=True):
    title: Annotated[str, Meta(max_length=TITLE_LENGTH)]
    exercises: tuple[str, ...]
    questions: Annotated[tuple[str, ...], Meta(max_length=MOST_QUESTIONS)] = ()
    """The instructor's own, answered in free text."""
    fold_proofs: bool = False

    @property
    def id(self) -> str:
        """Rewording a question keeps this, and with it the students' numbers and answers."""
        return _digest(self.title, sorted(self.exercises)).hex()[:12] if self != PRACTICE else "practice"

    @property
    def keyed_questions(self) -> dict[str, str]:
        return {f"question.{number}": text for number, text in enumerate(self.questions, 1)}

    @property
    def code(self) -> str:
        """The text after `?assignment=`."""
        code = base64.urlsafe_b64encode(msgspec.json.encode(self)).decode().rstrip("=")
        if len(code) > LONGEST_CODE:
            raise InputError("The questions are too long to fit in a link. Shorten them.")
        return code

    def pose(self, key: str, student: str) -> Problem:
        """This student's instance. Letter case and spacing in the name do not matter."""
        name = " ".join(unicodedata.normalize("NFKC", student).casefold().split())
        return ALL[key].pose(np.random.default_rng(int.from_bytes(_digest(self.id, name, key))))


PRACTICE = Assignment("All exercises", tuple(ALL))


def read(link: str) -> Assignment:
    """The assignment in a link, or in the code alone. With neither it is practice, on every exercise."""
    if not link:
        return PRACTICE
    try:
        code = parse_qs(urlsplit(link.strip()).query).get("assignment", [link.strip()])[0]
        assignment = msgspec.json.decode(base64.urlsafe_b64decode(code + "=="), type=Assignment)
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError("The assignment's link is damaged or cut short. Copy all of it again.") from error
    if set(assignment.exercises) - set(ALL):
        raise InputError("The assignment has exercises that this version of robustlab lacks. Upgrade it.")
    return msgspec.structs.replace(assignment, exercises=tuple(dict.fromkeys(assignment.exercises)))
