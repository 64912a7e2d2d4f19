"""Names for the array types that the package passes around."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[Any]
"""Real numbers of any width, as users hold them."""

EPSILON = float(np.finfo(np.float64).eps)

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """Lock an array that nobody else holds, and return it."""
    array.setflags(write=False)
    return array


def frozen_copy(values: Any) -> Floats:
    """Return a contiguous, read-only copy in float64."""
    return read_only(np.array(values, dtype=np.float64, order="C"))


NOTHING = frozen_copy([])
"""Stands for an optional vector in the call of a kernel."""


def epsilon_of(dtype: np.dtype[Any]) -> float:
    """Return the relative precision of values of this type, once they are held in float64."""
    return max(float(np.finfo(dtype).eps), EPSILON) if dtype.kind == "f" else EPSILON
