"""Values of either language in one form, so that they can be compared."""

import dataclasses
import math
import os
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from ...arguments.arrays import is_pandas
from ...files.mat.values import FunctionText, is_sparse
from ...toolbox.gmdistribution import gmdistribution
from ...toolbox.random.cvpartition import cvpartition
from ...toolbox.random.rng import RandStream
from ..adapt.served import Reference
from ..session.scratch import without_mirror

_DEEPEST = 20
_LARGEST_DENSE = 1_000_000
_NO_RESULTS = ("function_handle", "port_handle", "MException")


@dataclasses.dataclass(frozen=True)
class NotData:
    """Stands for a value that cannot be compared. Functions and figures are not results."""

    kind: str
    is_result: bool = True


def comparable(value: Any, depth: int = 0) -> Any:
    """Return a value as text, a model, a list, a dict, or an array without axes of length 1."""

    def inner(item: Any) -> Any:
        return comparable(item, depth + 1)

    match value:
        case Reference():
            return NotData(value.class_name, value.class_name not in _NO_RESULTS)
        case FunctionText():  # It was saved.
            return NotData("function handle")
        case _ if depth > _DEEPEST or callable(value):
            return NotData(type(value).__name__, depth > _DEEPEST)
        case gmdistribution() | NotData():
            return value
        case str() | os.PathLike():
            return without_mirror(str(value)) or np.empty(0)
        case None:
            return np.empty(0)
        case RandStream():
            value = {"Seed": value.Seed, "State": value.State}
        case cvpartition():
            value = {"Type": value.Type, "folds": value.folds}
        case SimpleNamespace():
            value = vars(value)
        case tuple() if hasattr(value, "_asdict"):
            value = value._asdict()
    if is_sparse(value):
        return value if math.prod(value.shape) > _LARGEST_DENSE else comparable(value.toarray())
    if dataclasses.is_dataclass(value):
        fields = (f.name for f in dataclasses.fields(value) if not f.name.startswith("_"))
        value = {name: getattr(value, name) for name in fields}
    elif is_pandas(value):
        # A table's columns have names. A matrix that pandas read has only their numbers.
        names = value.columns.unique(0)
        is_table = any(isinstance(name, str) for name in names)
        value = (
            {str(name): _variable(value[name]) for name in names} if is_table else value.to_numpy()
        )
    if isinstance(value, Mapping):
        if value.keys() == {"message", "identifier", "stack"}:  # What `catch` gives in Octave.
            return NotData("caught error", is_result=False)
        if value and all(isinstance(key, int | np.integer) for key in value):
            # It plays the part of a cell: models[k] for models{k}.
            start = min(1, min(value))
            if max(value) - start < 10 * len(value) + 100:
                return [inner(value.get(key)) for key in range(start, max(value) + 1)]
        return {str(key): inner(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [inner(item) for item in value]
    if not (isinstance(value, int | float | complex) or hasattr(value, "__array__")):
        return NotData(type(value).__name__)
    array = np.asarray(value).squeeze()
    if array.dtype.kind in "biufc":
        return array if array.size else np.empty(0)
    if array.dtype.names and not array.ndim:
        return {name: inner(array[name][()]) for name in array.dtype.names}
    if array.dtype.kind not in "OUTV":
        return NotData(str(array.dtype))
    return [inner(item) for item in array] if array.ndim else inner(array.item())


def _variable(column: Any) -> Any:
    """Return a table's variable as an array. A missing text is an empty one, as in MATLAB."""
    cells = column.to_numpy()
    return np.where(column.isna(), "", cells) if cells.dtype == object else cells


def has_data(value: Any) -> bool:
    """Return whether a value from `comparable` holds a result, which must be compared."""
    if isinstance(value, list | dict) and value:
        return any(map(has_data, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, NotData) or value.is_result


def plain_name(name: str) -> str:
    """Return what GMModel and gm_model have in common, and the columns mass_kg_ and 'mass (kg)'."""
    return "".join(filter(str.isalnum, name)).lower()
