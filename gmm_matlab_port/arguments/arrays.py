"""From whatever users pass to checked arrays."""

import numbers
import os
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Floats, Numbers
from ..core.data.out_of_core import is_dask
from ..core.data.rows import as_doubles, has_missing
from ..errors import GMMError, counted, listed

_PLAIN = {np.ndarray, list, tuple, float, int, np.float64}


def is_pandas(value: object, kind: str = "DataFrame") -> bool:
    """Return whether this is a pandas object of a kind, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def has_index(value: object) -> bool:
    """Return whether a value is a DataFrame or a Series."""
    return is_pandas(value) or is_pandas(value, "Series")


def is_arrow(value: object) -> bool:
    """Return whether this is a table or a column of Arrow, or of a library built on it."""
    protocols = ("__arrow_c_stream__", "__arrow_c_array__")
    return hasattr(value, "to_pandas") and any(hasattr(value, name) for name in protocols)


def as_pandas(value: Any) -> Any:
    """Return Arrow data as a DataFrame or a Series, and anything else as it is."""
    return value.to_pandas() if is_arrow(value) else value


def is_masked(value: Any) -> bool:
    """Return whether this is a masked array, or a Dask array of such blocks."""
    masked = getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())  # Slow to import.
    return isinstance(value._meta if is_dask(value) else value, masked)


def array_from(value: Any, name: str) -> Any:
    """Return an array of any type, or refuse rows of unequal length."""
    try:
        return np.asarray(value)
    except ValueError as error:
        raise GMMError(f"The rows of {name} differ in length. Pad them with NaN.") from error


def is_absent(value: Any, name: str) -> bool:
    """Return whether an argument is None or empty."""
    return value is None or array_from(value, name).size == 0


def numbers_from(value: Any, name: str) -> Numbers:
    """Return real numbers in their own type. Masked and NA entries become NaN."""
    array = array_from(value, name) if type(value) in _PLAIN else _unwrapped(value, name)
    if array.dtype.kind == "O" and all(
        item is None or isinstance(item, numbers.Real) for item in array.flat
    ):
        array = array.astype(np.float64)
    if array.dtype.kind == "c":
        raise GMMError(f"{name} is complex. Pass its real and imaginary parts as separate columns.")
    if array.dtype.kind not in "biuf":
        hint = "Convert or remove them"
        if isinstance(value, str | os.PathLike):
            hint = "Pass the numbers, not their name; readmatrix reads those of a file"
        raise GMMError(f"{name} holds text or other values that are not numbers. {hint}.")
    return array


def _unwrapped(value: Any, name: str) -> Numbers:
    value = as_pandas(value)
    if has_index(value):
        return _numbers_from_pandas(value, name)
    if is_masked(value) and is_dask(value):
        return value.map_blocks(numbers_from, name, meta=numbers_from(value._meta, name))
    if is_masked(value):
        return np.where(np.ma.getmaskarray(value), np.nan, numbers_from(value.data, name))
    if hasattr(value, "toarray"):
        raise GMMError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    return value if isinstance(value, np.memmap) or is_dask(value) else array_from(value, name)


def _numbers_from_pandas(table: Any, name: str) -> Numbers:
    frame = (table if is_pandas(table) else table.to_frame()).infer_objects()
    others = [repr(column) for column, dtype in frame.dtypes.items() if dtype.kind not in "biuf"]
    if others:
        raise GMMError(
            f"{name} has columns of text or other values that are not real numbers: "
            f"{listed(others)}. Select the measurements by name, as in {name}[['a', 'b']]."
        )
    plain = all(isinstance(dtype, np.dtype) and dtype.kind != "b" for dtype in frame.dtypes)
    array = frame.to_numpy() if plain else frame.to_numpy(np.float64, na_value=np.nan)
    return array if is_pandas(table) else array[:, 0]


def doubles_from(value: Any, name: str, *, finite: bool = True) -> Floats:
    """Return parameters in float64."""
    array = np.asarray(numbers_from(value, name), np.float64)
    if finite and np.count_nonzero(np.isfinite(array)) < array.size:
        raise GMMError(f"{name} contains NaN or Inf. Every entry must be a finite number.")
    return array


def flat(array: Numbers, name: str) -> Numbers:
    """Return a row, a column or a 1-D array as 1-D."""
    if array.squeeze().ndim > 1 and array.size:
        raise GMMError(f"{name} must be a vector, but is {shape_text(array.shape)}.")
    return array.reshape(-1)


def vector_from(value: Any, name: str, length: int | None = None, *, finite: bool = True) -> Floats:
    """Return a vector of float64, of a given length if one is named."""
    vector = flat(doubles_from(value, name, finite=finite), name)
    if length is not None and len(vector) != length:
        raise GMMError(f"{name} must have {counted(length, 'value')}, but has {len(vector)}.")
    return vector


def data_from(X: Any, name: str = "X", *, allow_empty: bool = False) -> Numbers:
    """Return (n, d) data in its own type: an array, a memory map or a Dask array."""
    array = numbers_from(X, name)
    if is_dask(array) and np.isnan(array.shape).any():
        array = array.copy().compute_chunk_sizes()  # type: ignore[attr-defined]
    if array.ndim > 2:
        raise GMMError(
            f"{name} is {shape_text(array.shape)}, but must have one row for each observation and "
            f"one column for each variable. For an image, pass {name}.reshape(-1, channels, "
            "order='F'), which keeps MATLAB's order of the pixels."
        )
    if array.size == 0 and not allow_empty:
        raise GMMError(f"{name} is empty: it has no rows or no columns. Check how it was read.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def matrix_from(X: Any, name: str = "X") -> Floats:
    """Return (n, d) data in memory, in float64. NaN may remain; Inf is refused."""
    values = as_doubles(data_from(X, name))
    has_missing(values)
    return values


def matrix_of_shape(value: Any, name: str, shape: tuple[int, int], meaning: str) -> Floats:
    """Return a matrix of this shape. A 1-D array will do for a single row or column."""
    matrix = doubles_from(value, name)
    if matrix.ndim < 2 and 1 in shape and matrix.size == max(shape):
        return matrix.reshape(shape)
    if matrix.shape != shape:
        hint = " Transpose it." if matrix.shape == shape[::-1] else ""
        raise GMMError(
            f"{name} is {shape_text(matrix.shape)}, but must be {shape_text(shape)}: "
            f"{meaning}.{hint}"
        )
    return matrix


def shape_text(shape: Sequence[int]) -> str:
    """Return ``3-by-2``."""
    return "-by-".join(map(str, shape)) if len(shape) > 1 else f"of length {np.prod(shape):.0f}"


def shares_from(value: Any, name: str, length: int | None = None) -> Floats:
    """Return proportions or frequencies, without rescaling them."""
    shares = vector_from(value, name, length)
    if not shares.any() or shares.min() < 0:
        raise GMMError(f"No entry of {name} may be negative, nor all of them zero.")
    return shares


def weights_from(weights: Any, n: int, name: str) -> Floats | None:
    """Return one frequency for each row, or None."""
    return None if weights is None else shares_from(weights, name, n)


def require_same_row_order(first: Any, second: Any, names: str) -> None:
    """Refuse two pandas objects whose indexes hold the same rows in another order."""
    if not (has_index(first) and has_index(second)):
        return
    one = first.index
    other = second.index
    if len(one) == len(other) and not one.equals(other) and one.isin(other).all():
        raise GMMError(
            f"{names} have the same index in another order, but rows are paired by position. Put "
            "the second in the order of the first with .loc[first.index], or pass its .to_numpy()."
        )
