"""Calling a user's algorithm, and checking the array that it returns."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from robustlab.errors import InputError


def result_of(call: Callable[[], Any], who: str, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """`who` starts the message of an InputError, as in "At ε = 0.1, your attack"."""
    try:
        result = call()
    except Exception as error:
        raise InputError(f"{who} fails with {error!r}.") from error
    try:
        values = np.asarray(result.tolist() if hasattr(result, "detach") else result, float)
    except (TypeError, ValueError):
        values = None
    if values is None or result is None:
        raise InputError(f"{who} must return numbers, not {result!r:.40}.")
    if values.shape != shape:
        raise InputError(f"{who} returns the shape {values.shape}, not {shape}.")
    if not np.isfinite(values).all():
        raise InputError(f"{who} returns NaN or infinity.")
    return values
