"""Evaluating a function as people write it: for arrays, for one number at a time, or for tensors."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlab.errors import InputError


def values_of(
    f: Callable[..., Any], name: str, inputs: Mapping[str, ArrayLike], *, overflow: bool = False
) -> NDArray[np.float64]:
    """f at each point, given as one array for each named argument. An InputError names the point of a fault.

    With `overflow`, a value that is too large comes back as +∞.
    """
    arrays = np.broadcast_arrays(*(np.asarray(array, float) for array in inputs.values()))
    columns = [array.ravel() for array in arrays]

    def fault(index: int, what: str) -> InputError:
        point = ", ".join(
            f"{key} = {column[index]:.12g}" for key, column in zip(inputs, columns, strict=True)
        )
        return InputError(f"At {point}, {name} {what}. It must give one finite number.".replace("= -", "= −"))

    def at(index: int) -> float:
        try:
            value = _call(f, [column[index] for column in columns])
        except OverflowError:
            return np.inf
        except Exception as error:
            raise fault(index, f"fails with “{error}”") from error
        if value.size != 1:
            raise fault(index, f"gives an array of shape {value.shape}")
        return value.item()

    values = None
    with np.errstate(all="ignore"):
        with suppress(Exception):  # A function written with `if` or `math` takes one point at a time.
            values = _call(f, [column.copy() for column in columns])
        if values is None or values.shape != columns[0].shape:
            values = np.array([at(index) for index in range(len(columns[0]))])
    for index in np.flatnonzero(~np.isfinite(values) & ~(np.isposinf(values) & overflow))[:1]:
        raise fault(index, "is not a number (NaN)" if np.isnan(values[index]) else "is infinite")
    return values.reshape(arrays[0].shape)


def _call(f: Callable[..., Any], arguments: list[Any]) -> NDArray[np.float64]:
    try:
        result = f(*arguments)
    except (TypeError, AttributeError) as error:  # torch's functions take only tensors.
        if "torch" not in sys.modules:
            raise
        try:
            result = f(*map(sys.modules["torch"].as_tensor, arguments))
        except Exception:
            raise error from None
    values = np.asarray(result.tolist() if hasattr(result, "detach") else result)
    if values.dtype.kind not in "fiub":
        raise TypeError(f"its result is {result!r:.40}")
    return values.astype(float)
