"""The one error that users are meant to see, and the commonest checks that raise it."""

from collections.abc import Collection
from numbers import Integral, Real

LARGEST = 1e100
"""The square of a number up to this size does not overflow."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message says what to change."""


def check_number(
    name: str, value: float, low: float = 0, high: float = LARGEST, *, whole: bool = False
) -> None:
    if not (isinstance(value, Integral if whole else Real) and low <= value <= high):
        what = f"a whole number from {low:,} to {high:,}" if whole else f"a number from {low:g} to {high:g}"
        raise InputError(f"{name} must be {what}, not {value!r}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Choose from {', '.join(choices)}.")
