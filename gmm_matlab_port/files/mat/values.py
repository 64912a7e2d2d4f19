"""MATLAB's values in Python, and the plain values that scripts use in their place.

| MATLAB          | As it is stored                    | Plain                             |
|-----------------|------------------------------------|-----------------------------------|
| numbers         | an array of two or more axes       | a number, a 1-D array or an array |
| a row of chars  | str                                | the same                          |
| rows of chars   | `CharRows`                         | a list                            |
| cell            | an array of objects                | a list if it is a vector          |
| struct          | a dict, or an array of records     | a dict, or a list of them         |
"""

import dataclasses
import datetime
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...arguments.arrays import is_pandas
from ...errors import GMMError
from ...toolbox.classifier import ClassificationGMM
from ...toolbox.component_sums import ComponentSums
from ...toolbox.gmdistribution import gmdistribution
from ...toolbox.random.cvpartition import SAVED_FIELDS, cvpartition
from ...toolbox.random.rng import GeneratorSettings
from .dates import milliseconds_hold
from .model import model_of, result_of, struct_of, struct_of_result

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,62}")
_LARGEST_EXACT = 2**53


class CharRows(np.ndarray[Any, Any]):
    """A char matrix, with one str for each row. Any other array of str is saved as a cell."""


class FunctionText(str):
    """The code of a function handle, which is all of it that can be read."""


def is_sparse(value: Any) -> bool:
    """Return whether a value is a sparse matrix, without importing SciPy."""
    sparse = sys.modules.get("scipy.sparse")
    return bool(sparse and sparse.issparse(value))


def checked_sparse(*parts: Any) -> Any:
    """Return a `csc_array`. With an index out of range, later use of it could end the program."""
    from scipy.sparse import csc_array

    matrix = csc_array(*parts)
    matrix.check_format(full_check=True)
    return matrix


def fits_doubles(values: Any) -> bool:
    """Return whether doubles hold these numbers exactly."""
    if values.dtype.kind not in "iu" or not values.size:
        return True
    return max(-int(values.min()), int(values.max())) <= _LARGEST_EXACT


def without_int64(value: Any) -> Any:
    """Return a stored value with doubles for NumPy's default integers, where no digit is lost.

    Beside labels of an integer class, MATLAB's ``[X idx]`` would round X.
    """

    def converted(leaf: Any) -> Any:
        is_default = isinstance(leaf, np.ndarray) and leaf.dtype == np.int64
        return leaf.astype(float) if is_default and fits_doubles(leaf) else leaf

    return each_leaf(converted, value)


def parts_of(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Yield a stored value and all that it holds, under the names that MATLAB would use."""
    yield name, value
    if isinstance(value, dict):
        for field, item in value.items():
            yield from parts_of(item, f"{name}.{field}")
    elif isinstance(value, np.ndarray) and value.dtype.kind == "O":
        for place, item in enumerate(value.ravel("F"), 1):
            yield from parts_of(item, f"{name}{{{place}}}")
    elif isinstance(value, np.ndarray) and value.dtype.names:
        for place, record in enumerate(records_of(value), 1):
            yield from parts_of(record, f"{name}({place})")


def records_of(structs: Any) -> Iterator[Any]:
    """Yield each struct of an array as a dict, column by column."""
    return ({name: record[name] for name in structs.dtype.names} for record in structs.ravel("F"))


def is_container(value: Any) -> bool:
    """Return whether a stored value is a cell or a struct."""
    return isinstance(value, dict) or (isinstance(value, np.ndarray) and value.dtype.kind in "OV")


def leaves(value: Any) -> Iterator[Any]:
    """Yield all that a stored value holds, but for cells and structs themselves."""
    return (part for _, part in parts_of(value) if not is_container(part))


def each_leaf(convert: Callable[[Any], Any], value: Any) -> Any:
    """Return a stored value with each of its `leaves` converted."""
    if isinstance(value, dict):
        return {name: each_leaf(convert, item) for name, item in value.items()}
    return each_cell(partial(each_leaf, convert), value) if is_container(value) else convert(value)


def cell_of(items: Iterable[Any], shape: Sequence[int]) -> Any:
    """Return a cell array that holds these items, column by column."""
    return np.fromiter(items, object).reshape(shape, order="F")


def each_cell(convert: Callable[[Any], Any], array: Any) -> Any:
    """Return a cell array or a struct array with everything that it holds converted."""
    if array.dtype.names is None:
        return cell_of(map(convert, array.ravel("F")), array.shape)
    records = np.empty(array.shape, [(name, object) for name in array.dtype.names])
    for name in array.dtype.names:
        records[name] = each_cell(convert, array[name])
    return records


def struct_value(
    records: Sequence[dict[str, Any]], names: Sequence[str], shape: Sequence[int], classname: str
) -> Any:
    """Return a struct or an object, or an array of them, with models and generators restored."""
    values = [restored(fields, classname) for fields in records]
    if tuple(shape) == (1, 1):
        return values[0] if values else {}
    if not all(isinstance(value, dict) for value in values):
        return cell_of(values, shape)
    array = np.empty(shape, [(name, object) for name in dict.fromkeys(names)])
    for name in names:
        array[name] = cell_of((fields[name] for fields in records), shape)
    return array


def restored(fields: dict[str, Any], classname: str = "") -> Any:
    """Return the model, generator or function that the fields describe, or else the fields."""
    if classname == "gmdistribution":  # Scripts use gmdistribution() to reserve a place.
        return model_of(fields) if np.size(fields.get("mu", ())) else np.empty((0, 0))
    if (result := result_of(fields)) is not None:
        return result
    if fields.keys() == {"Type", "Seed", "State"}:
        kind = fields["Type"]
        seed = fields["Seed"]
        state = fields["State"]
        # MATLAB's own 'Legacy' has text for its seed, and a state that we cannot use.
        if isinstance(kind, str) and kind in ("twister", "Legacy") and not isinstance(seed, str):
            return GeneratorSettings(kind, int(seed.item()), state.ravel())
    if fields.keys() == set(SAVED_FIELDS):
        return cvpartition.from_struct(fields)
    if fields.keys() == {"FunctionHandle"} and isinstance(fields["FunctionHandle"], str):
        return FunctionText(fields["FunctionHandle"])
    return fields


def function_text(stored: str) -> FunctionText:
    """Return a function handle's code, without the number that MATLAB puts before it."""
    return FunctionText(re.sub(r"^sf%\d+", "", stored))


def plain(value: Any) -> Any:
    """Return a stored value as a Python script expects it."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiubcmM":
        if value.size == 1:
            return value.flat[0] if value.dtype.kind in "mM" else value.item()
        return value.ravel() if _is_vector(value.shape) else value
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if is_pandas(value, "Categorical"):
        return value.ravel() if _is_vector(value.shape) else np.asarray(value, object)
    if not isinstance(value, np.ndarray):
        return value
    match value.dtype.kind:
        case "V":
            value = cell_of(map(plain, records_of(value)), value.shape)
        case "O":
            value = each_cell(plain, value)
        case "U":
            value = np.strings.rstrip(np.asarray(value), " ")  # Padding, which cellstr drops too.
        case "T":
            value = each_cell(lambda text: text if isinstance(text, str) else None, value)
            if value.size == 1:
                return value.item()
    return value.ravel().tolist() if _is_vector(value.shape) else value


def _is_vector(shape: tuple[int, ...]) -> bool:
    return len(shape) == 1 or (len(shape) == 2 and (1 in shape or not any(shape)))


def stored_fields(fields: Mapping[Any, Any], owner: str = "") -> dict[str, Any]:
    """Return a file's variables, or the fields of the struct `owner`, as they are stored."""
    _check_names(fields, owner)
    prefix = owner and f"{owner}."
    return {name: _stored(value, prefix + name) for name, value in fields.items()}


def _check_names(names: Iterable[Any], owner: str) -> None:
    for name in names:
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise GMMError(
                f"MATLAB cannot have {f'a field of {owner}' if owner else 'a variable'} named "
                f"{name!r}. Use a letter, then up to 62 ASCII letters, digits or underscores."
            )


def _stored(value: Any, name: str) -> Any:
    if isinstance(value, gmdistribution):
        value = struct_of(value)
    elif isinstance(value, ClassificationGMM | ComponentSums):
        value = struct_of_result(value)
    elif isinstance(value, cvpartition):
        value = value.as_struct()
    elif isinstance(value, GeneratorSettings):
        value = {"Type": value.Type, "Seed": np.uint32(value.Seed), "State": value.State}
    elif isinstance(value, FunctionText):  # As plain text, f(2) would give its second letter.
        value = {"FunctionHandle": str(value)}
    elif isinstance(value, datetime.date) and not getattr(value, "tzinfo", None):
        value = np.datetime64(value.isoformat())
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return stored_fields(value, name)
    if isinstance(value, str | CharRows) or is_pandas(value):
        return value
    if value is None:
        return np.empty((0, 0))
    if is_sparse(value):
        kind = value.dtype if value.dtype == bool else np.result_type(value.dtype, float)
        matrix = value.tocsc(copy=True).astype(kind)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix
    if isinstance(value, list | tuple | range | int | float | complex):
        return _stored_literal(value, name)
    if hasattr(value, "__array__"):
        return stored_array(value, name)
    raise GMMError(
        f"{name} is a {type(value).__name__}, which cannot be saved. Save numbers, arrays, "
        "text, models or DataFrames, or lists and dicts of them."
    )


def _stored_literal(value: Any, name: str) -> Any:
    """Return numbers as MATLAB would make them from ``[1 2 3]``, and any other list as a cell."""
    if _shape_of_numbers(value) is None:
        cells = (_stored(item, f"{name}[{i}]") for i, item in enumerate(value))
        return cell_of(cells, (min(len(value), 1), len(value)))
    array = np.array(value, ndmin=2)
    if array.dtype == bool:
        return array
    # As an integer class, k would make MATLAB round k / 2.
    wholes = (x for x in np.array(value, object).flat if isinstance(x, int | np.integer))
    if all(abs(int(x)) <= _LARGEST_EXACT for x in wholes):
        return array.astype(complex if array.dtype.kind == "c" else float)
    if array.dtype.kind not in "iu":
        raise GMMError(f"{name} has an integer that would lose digits. Save it as text.")
    return array


def _shape_of_numbers(value: Any) -> tuple[int, ...] | None:
    """Return the shape of a number, or of nested lists that form a block of numbers."""
    if not isinstance(value, list | tuple | range):
        is_number = isinstance(value, int | float | complex | np.number | np.bool_)
        return () if is_number and not isinstance(value, np.timedelta64) else None
    shapes = set(map(_shape_of_numbers, value))
    inner = shapes.pop() if len(shapes) == 1 else None
    return None if inner is None else (len(value), *inner)


def stored_array(value: Any, name: str) -> Any:
    """Return an array with its class kept, a vector as a column, and text as a cell."""
    if np.ma.is_masked(value):
        raise GMMError(f"{name} has masked values. Fill them first, as with .filled(np.nan).")
    array = np.asarray(value)
    if array.ndim < 2:
        array = array.reshape(-1, 1) if array.size else array.reshape(0, 0)
    if array.dtype.kind in "OUT" or array.dtype.names is not None:
        _check_names(array.dtype.names or (), name)
        return each_cell(lambda item: _stored(item, f"an item of {name}"), array)
    kind = np.dtype(np.float32) if array.dtype == np.float16 else array.dtype.newbyteorder("=")
    if kind.kind not in "biufcmM" or array.real.itemsize > 8:
        raise GMMError(f"{name} holds {array.dtype} values, which MATLAB does not have.")
    if kind.kind == "m" and not milliseconds_hold(array):
        raise GMMError(f"{name} has a duration that would lose digits. Round it to milliseconds.")
    return array.astype(kind, copy=False)
