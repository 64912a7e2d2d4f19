"""What needs the optional mat-io: MATLAB's objects, among them tables and dates, and v7.3 files."""

import threading
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ...arguments.arrays import is_pandas
from ...errors import GMMError
from .dates import date_properties, dates_of, duration_properties, zone_name
from .values import (
    CharRows,
    cell_of,
    checked_sparse,
    each_cell,
    fits_doubles,
    function_text,
    is_sparse,
    leaves,
    plain,
    records_of,
    restored,
    stored_array,
    struct_value,
    without_int64,
)

_patching = threading.Lock()
_STRINGS = "future.infer_string"


def require_matio(subject: str, remedy: str) -> None:
    """Import mat-io, or say that `subject` needs it and what else the user can do."""
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore"), ExitStack() as stack:
            # Importing it switches on, for the whole program, an option that pandas 4 will lack.
            with suppress(pd.errors.OptionError):
                stack.enter_context(pd.option_context(_STRINGS, pd.get_option(_STRINGS)))
            import matio  # noqa: F401
    except (ImportError, pd.errors.OptionError):  # An old mat-io sets that option regardless.
        raise GMMError(
            f"{subject} needs the package mat-io. Install it with: python -m pip install mat-io "
            f"--upgrade (on this machine, that may need a C compiler). {remedy}"
        ) from None


def names_in(path: Path) -> list[str]:
    """Return the names of the variables in a v7.3 file."""
    import matio

    return list(matio.whosmat(str(path)))


def read_objects(path: Path, names: Sequence[str]) -> dict[str, Any]:
    """Return these variables, in the form that `values.py` describes."""
    from unittest.mock import patch

    import matio

    # mat-io's own reading of an enumeration fails on raw data.
    enumerations = patch.object(matio.subsystem.MatSubsystem, "load_mcos_enumeration", _members)
    with _patching, enumerations, warnings.catch_warnings(action="ignore"):
        # Most of its warnings are about display formats. These two stand for lost data.
        warnings.filterwarnings("error", "Failed to load|Unreadable variable")
        raw = matio.load_from_mat(str(path), None, list(names), raw_data=True, spmatrix=False)
        convert = _Converter()
        return {name: convert(raw[name]) for name in names}


def _members(subsystem: Any, metadata: Any, type_system: object) -> Any:
    """Return the name of each member in an array of an enumeration."""
    names = [subsystem.mcos_names[number - 1] for number in metadata[0, 0]["ValueNames"].flat]
    return np.array(names, np.dtypes.StringDType())[metadata[0, 0]["ValueIndices"]]


def _built_in(value: Any) -> Any:
    """Convert the objects of MATLAB's own data types, from the inside out."""
    from matio.utils.matconvert import MAT_TO_PY

    if type(value) is np.ndarray and value.dtype.hasobject:
        return each_cell(_built_in, value)
    # mat-io's dates overflow after the year 2262, and lose their time zone.
    convert = (MAT_TO_PY | {"datetime": dates_of}).get(getattr(value, "classname", None))
    if convert is None or not isinstance(getattr(value, "properties", None), dict):
        return value
    properties = {name: _built_in(item) for name, item in value.properties.items()}
    return convert(properties, byte_order="<")


class _Converter:
    """Replaces every type of mat-io. Each object is converted once, as objects may form circles."""

    def __init__(self) -> None:
        self._seen: dict[Any, Any] = {}

    def __call__(self, value: Any) -> Any:
        from matio.utils import matclass

        if isinstance(value, matclass.MatlabOpaque):
            if value not in self._seen:
                self._seen[value] = np.empty((0, 0))
                self._seen[value] = self._object(value)
            return self._seen[value]
        if isinstance(value, matclass.MatlabCanonicalEmpty):
            return np.empty((0, 0))
        if isinstance(value, matclass.EmptyMatStruct):
            return struct_value([], [], value.shape, "")
        if isinstance(value, matclass.MatlabFunction):
            return function_text(self(value["function_handle"].item()["function"].item()))
        if isinstance(value, Mapping):
            return {key: self(item) for key, item in value.items()}
        if is_pandas(value):
            return self._table(value)
        if is_sparse(value):
            return checked_sparse(value)
        return self._array(value) if isinstance(value, np.ndarray) else value

    def _object(self, value: Any) -> Any:
        if (converted := _built_in(value)) is not value:
            return self(converted)
        properties = value.properties
        if isinstance(properties, dict):
            return restored(self(properties), value.classname)
        if isinstance(properties, tuple):  # The shape of an empty array of objects.
            return np.empty(properties, object)
        return value.classname  # Java's objects can be read by Java only.

    def _array(self, value: Any) -> Any:
        array = np.asarray(value)
        if array.dtype.kind == "U":
            return "".join(array.flat) if array.size <= 1 else array.view(CharRows)
        if array.dtype.kind == "T" or not array.dtype.hasobject:
            return array
        if (names := array.dtype.names) is None:
            return each_cell(self, array)
        records = list(map(self, records_of(array)))
        return struct_value(records, names, array.shape, getattr(value, "classname", ""))

    def _table(self, table: Any) -> Any:
        import pandas as pd

        for name, cells in table.items():
            if cells.dtype == object:
                items = cell_of((plain(self(cell)) for cell in cells), [len(cells)])
                table[name] = pd.Series(items, table.index).infer_objects()
        return table


def holds_objects(value: Any) -> bool:
    """Return whether a stored value has anything in it that MATLAB keeps as an object."""
    return any(
        leaf.dtype.kind in "mM" if isinstance(leaf, np.ndarray) else is_pandas(leaf)
        for leaf in leaves(value)
    )


def write_objects(path: Path, variables: Mapping[str, Any]) -> None:
    """Write a file of stored values that hold objects."""
    import matio

    with warnings.catch_warnings(action="ignore"):  # It warns when it widens a number's class.
        matio.save_to_mat(str(path), _with_objects(dict(variables)), version="v7", oned_as="row")


def _with_objects(value: Any) -> Any:
    from matio.utils.matclass import EmptyMatStruct, MatlabOpaque

    if isinstance(value, dict):
        fields = {name: _with_objects(item) for name, item in value.items()}
        return fields or EmptyMatStruct(np.empty((1, 1), object))
    if is_pandas(value):
        return _table_object(value)
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind == "M":
        return MatlabOpaque(date_properties(value, ""), "datetime")
    if value.dtype.kind == "m":
        return MatlabOpaque(duration_properties(value), "duration")
    return each_cell(_with_objects, value) if value.dtype.hasobject else value


def _table_object(frame: Any) -> Any:
    """Return a MATLAB table. An index of times, or one with a name, becomes a column."""
    import pandas as pd
    from matio.utils.converters.mattables import table_to_mat
    from matio.utils.matclass import MatlabOpaque

    index = frame.index
    if index.name is None and index.equals(pd.RangeIndex(len(index))):
        frame = frame.reset_index(drop=True)
    elif index.name is None and index.is_unique and index.inferred_type in ("string", "integer"):
        frame = frame.set_axis(index.map(str))  # These become the names of the rows.
    else:
        frame = frame.reset_index(allow_duplicates=True)
    # MATLAB's names have one level, so ('Mean', 'x') becomes Mean_x.
    levels = (name if isinstance(name, tuple) else [name] for name in frame.columns)
    names = pd.Index(["_".join(str(part) for part in name if part != "") for name in levels])
    if not names.is_unique or "" in names:
        raise GMMError("Each column of a MATLAB table needs a name of its own. Rename them.")
    properties = table_to_mat(pd.DataFrame(0.0, frame.index, names))
    columns = (_column(name, cells) for name, cells in frame.items())
    return MatlabOpaque(properties | {"data": cell_of(columns, (1, len(names)))}, "table")


def _column(name: str, cells: Any) -> Any:
    import pandas as pd
    from matio.utils.converters.mattables import get_column_data
    from matio.utils.matclass import MatlabOpaque

    if isinstance(cells.dtype, pd.CategoricalDtype):
        return get_column_data(cells.cat.rename_categories(str))
    if isinstance(cells.dtype, pd.DatetimeTZDtype):
        in_utc = cells.dt.tz_convert(None).to_numpy()[:, None]
        return MatlabOpaque(date_properties(in_utc, zone_name(cells.dt.tz)), "datetime")
    if pd.api.types.infer_dtype(cells) == "string":
        return get_column_data(cells.astype("string"))
    if cells.dtype.kind in "biu" and cells.hasnans:  # In MATLAB only NaN marks a missing number.
        if not fits_doubles(cells.dropna().to_numpy()):
            raise GMMError(
                f"Column {name!r} has missing values among integers too long for a double, and a "
                ".mat file cannot hold both. Write .csv or .parquet."
            )
        cells = cells.astype(float)
    return _with_objects(without_int64(stored_array(cells.to_numpy()[:, None], f"column {name!r}")))
