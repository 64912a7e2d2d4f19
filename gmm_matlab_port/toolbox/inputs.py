"""From whatever users pass to checked arrays."""

import numbers
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats, Ints, Numbers
from ..core.data import has_gaps
from ..core.errors import GMMError, counted, listed
from ..core.tall import is_dask

Names = tuple[str, ...] | None

_ALWAYS_FITS_BYTES = 1 << 28


def is_pandas(value: object, kind: str = "DataFrame") -> bool:
    """Return whether this is a pandas object of a kind, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def is_masked(value: Any) -> bool:
    """Return whether this is a masked array, or a Dask array of such blocks."""
    return isinstance(value._meta if is_dask(value) else value, np.ma.MaskedArray)


def names_of(X: Any) -> Names:
    """Return the column names of a table, if they are text."""
    if is_pandas(X) and all(isinstance(name, str) for name in X.columns) and X.columns.is_unique:
        return tuple(X.columns)
    return None


def numbers_from(value: Any, name: str) -> Numbers:
    """Return real numbers in their own type. Masked and NA entries become NaN."""
    if is_pandas(value) or is_pandas(value, "Series"):
        return _numbers_from_pandas(value, name)
    if is_masked(value) and is_dask(value):
        return value.map_blocks(numbers_from, name, meta=numbers_from(value._meta, name))
    if is_masked(value):
        return np.where(np.ma.getmaskarray(value), np.nan, numbers_from(value.data, name))
    if hasattr(value, "toarray"):
        raise GMMError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        array = value if isinstance(value, np.memmap) or is_dask(value) else np.asarray(value)
    except ValueError as error:
        raise GMMError(f"The rows of {name} differ in length. Pad them with NaN.") from error
    if array.dtype.kind == "O" and all(
        item is None or isinstance(item, numbers.Real) for item in array.flat
    ):
        array = array.astype(np.float64)
    if array.dtype.kind == "c":
        raise GMMError(f"{name} is complex. Pass its real and imaginary parts as separate columns.")
    if array.dtype.kind not in "biuf":
        hint = "Convert or remove them"
        if isinstance(value, str):
            hint = "Pass the numbers, not their name; readmatrix reads those of a file"
        raise GMMError(f"{name} holds text or other values that are not numbers. {hint}.")
    return array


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
    if finite and not np.isfinite(array).all():
        raise GMMError(f"{name} contains NaN or Inf. Every entry must be a finite number.")
    return array


def flat(array: Numbers, name: str) -> Numbers:
    """Return a row, a column or a 1-D array as 1-D."""
    if sum(size != 1 for size in array.shape) > 1 and array.size:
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
            f"one column for each variable. For an image, pass {name}.reshape(-1, channels)."
        )
    if array.size == 0 and not allow_empty:
        raise GMMError(f"{name} is empty: it has no rows or no columns. Check how it was read.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def matrix_from(X: Any, name: str = "X") -> Floats:
    """Return (n, d) data in memory, in float64. NaN may remain; Inf is refused."""
    values = np.asarray(data_from(X, name), np.float64)
    has_gaps(values)
    return values


def points_from(X: Any, d: int, names: Names, name: str = "X") -> Numbers:
    """Return (n, d) points for a model. Columns match by name where both sides have names."""
    if names and is_pandas(X, "Series") and set(names) <= set(X.index[: 4 * d]):
        X = X[list(names)]
    if names and (offered := names_of(X)):
        if absent := [repr(column) for column in names if column not in offered]:
            raise GMMError(
                f"{name} lacks the model's column(s) {listed(absent)}; it has "
                f"{listed(map(repr, offered))}. Rename them, or pass an array to match by position."
            )
        X = X[list(names)]
    points = data_from(X, name, allow_empty=True)
    if points.shape == (d, 1) and not is_pandas(X):
        return points.reshape(1, d)
    if d == 1 and points.shape[0] == 1 and not is_pandas(X):
        return points.reshape(-1, 1)
    if points.shape[1] != d:
        raise GMMError(
            f"{name} has {counted(points.shape[1], 'column')}, but the model has "
            f"{counted(d, 'variable')}. Pass one row for each point, with the model's columns."
        )
    return points


def column_indices(columns: Any, d: int, names: Sequence[str] | None) -> Ints:
    """Return the 0-based places of columns chosen by name or by 1-based number."""
    places = []
    for column in np.asarray(columns, dtype=object).ravel():
        if isinstance(column, str) and names and column in names:
            places.append(list(names).index(column))
        elif isinstance(column, bool | str) or column not in range(1, d + 1):
            known = f", or use the names {listed(map(repr, names))}" if names else ""
            raise GMMError(f"There is no column {column!r}. Count from 1 to {d}{known}.")
        else:
            places.append(int(column) - 1)
    if not places or len(set(places)) < len(places):
        raise GMMError("Choose at least one column, and each of them once.")
    return np.array(places)


class Groups(NamedTuple):
    """Labels as 0-based codes, with -1 for a missing label, and what each code stands for."""

    codes: Ints
    levels: Numbers


def groups_from(labels: Any, name: str, length: int | None = None) -> Groups:
    """Code labels in MATLAB's order: numbers ascending, and text as it first appears."""
    values = flat(np.asarray(labels), name)
    if values.dtype.kind == "U":  # Beside text, NumPy has turned NaN into the label 'nan'.
        originals = np.asarray(labels, object).ravel()
        values = originals if (originals != originals).any() else values
    if length is not None and len(values) != length:
        raise GMMError(
            f"{name} has {counted(len(values), 'label')} for {counted(length, 'row')}. "
            "Give one label for each row."
        )
    import pandas as pd

    codes, levels = pd.factorize(values, sort=values.dtype.kind in "biuf")
    return Groups(codes, np.asarray(levels))


def one_based(labels: Ints) -> Numbers:
    """Return labels from 1: integers, unless some row has none and so gets NaN."""
    return labels + 1 if labels.min(initial=0) >= 0 else np.where(labels < 0, np.nan, labels + 1)


def shape_text(shape: Sequence[int]) -> str:
    """Return ``3-by-2``."""
    return "-by-".join(map(str, shape)) if len(shape) > 1 else f"of length {np.prod(shape):.0f}"


def require_memory(values: int, what: str) -> None:
    """Refuse at once a result of so many doubles if memory cannot hold it."""
    if 8 * values > _ALWAYS_FITS_BYTES:
        import psutil

        free = psutil.virtual_memory().available
        if 8 * values > free:
            raise GMMError(
                f"{what} would need {8 * values / 1e9:,.1f} GB of memory, and {free / 1e9:.1f} GB "
                "is free. Ask for less, or work in batches."
            )
