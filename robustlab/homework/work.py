"""A student's work, as the browser keeps it and a report embeds it. It holds no marks."""

from typing import Annotated

import msgspec
from msgspec import Meta

from robustlab.errors import InputError

FORMAT = 2
"""Format 1 has the same fields. It differs only in the assignment's code, which `link` reads in both."""
Short = Annotated[str, Meta(max_length=200)]


class Answer(msgspec.Struct, frozen=True):
    given: str = ""
    prediction: str = ""


class Pin(msgspec.Struct, frozen=True):
    """A view kept in the notebook."""

    id: Annotated[str, Meta(pattern=r"^[0-9a-z]{1,40}\Z")]
    address: Annotated[str, Meta(pattern=r"^[a-z]+\?\S*\Z")]
    title: str
    sentence: str
    picture: Annotated[str, Meta(pattern=r"^data:image/(png|jpeg|webp);base64,[A-Za-z0-9+/]+=*\Z")]
    remark: str = ""


class Work(msgspec.Struct, frozen=True):
    format: int
    student: Short
    assignment: str
    """Its code, which is empty for practice."""
    answers: dict[Short, Answer]
    pins: tuple[Pin, ...] = ()


class _Versioned(msgspec.Struct):
    format: int


def decode(data: bytes) -> Work:
    try:
        if msgspec.json.decode(data, type=_Versioned).format > FORMAT:
            raise InputError("The report comes from a newer robustlab. Upgrade to open it.")
        return msgspec.json.decode(data, type=Work)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError("The report's data is damaged. Use another copy of it.") from error
