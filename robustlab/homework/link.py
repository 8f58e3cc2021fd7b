"""An assignment's link. It holds everything except the key, so the server keeps nothing."""

import base64
import re
import zlib
from urllib.parse import parse_qs, urlsplit

import msgspec

from robustlab.errors import InputError
from robustlab.homework.assignment import PRACTICE, Assignment, Chosen, Question, digest

FORMAT = 2
LONGEST_CODE = 7000
"""Web servers commonly refuse an address over 8 kB."""
LONGEST_JSON = 60_000
DAMAGED = "The assignment's link is damaged or cut short. Copy all of it again."


def code(assignment: Assignment) -> str:
    """The text after `?assignment=`: the format, a dot, and compressed JSON."""
    data = msgspec.json.encode(assignment.without_key())
    packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(packed) > LONGEST_CODE or len(data) > LONGEST_JSON:
        raise InputError("The questions are too long to fit in a link. Shorten them, or set two assignments.")
    return f"{FORMAT}.{packed}"


def read(link: str) -> Assignment:
    """The assignment in a link, or in the code alone. With neither it is practice, on every exercise."""
    if not link:
        return PRACTICE
    try:
        text = parse_qs(urlsplit(link.strip()).query).get("assignment", [link.strip()])[0]
        version, _, packed = text.rpartition(".")
        if int(version or 1) > FORMAT:
            raise InputError("The assignment's link comes from a newer robustlab. Upgrade to open it.")
        data = base64.urlsafe_b64decode(packed + "==")
        if not version:
            return msgspec.json.decode(data, type=_Format1).migrated()
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(data, LONGEST_JSON)
        if not unpacker.eof:
            raise InputError(DAMAGED)
        return msgspec.json.decode(data, type=Assignment).without_key()
    except (ValueError, zlib.error, msgspec.DecodeError, RecursionError) as error:
        cause = error.__cause__ or error
        raise InputError(str(cause) if isinstance(cause, InputError) else DAMAGED) from error


class _Format1(msgspec.Struct):
    """It is never graded. Its questions are plain text, are known by their position, and have no points."""

    title: str
    exercises: tuple[str, ...]
    questions: tuple[str, ...] = ()
    fold_proofs: bool = False

    def migrated(self) -> Assignment:
        keys = dict.fromkeys(self.exercises)
        markup = r"[\\`*_$\[&~#|]|<(?=\S+[:@])|^[-+>]|(?<=^\d)[.)]"
        questions = [
            Question(str(number), re.sub(markup, r"\\\g<0>", text), points=0)
            for number, text in enumerate(self.questions, 1)
        ]
        name = digest(self.title, sorted(keys)).hex()[:12]
        if (self.title, len(keys), self.questions, self.fold_proofs) == (PRACTICE.title, 24, (), False):
            name = PRACTICE.id  # Format 1 had 24 exercises, and took a link to all of them for practice.
        return Assignment(
            name, self.title, False, self.fold_proofs, tuple(map(Chosen, keys)), tuple(questions)
        )
