"""Array types, and the check on a caller's arrays."""

import numpy as np
from numpy.typing import NDArray

from robustlab.errors import LARGEST, InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def finite_array(name: str, numbers: object) -> Floats:
    try:
        array = np.asarray(numbers).astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be real numbers.") from error
    if not np.all(np.abs(array) <= LARGEST):
        raise InputError(f"{name} must be finite, and at most {LARGEST:g} in size.")
    return array
