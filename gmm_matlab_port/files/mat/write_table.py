"""Writing a command's table to a .mat file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from .values import fits_doubles
from .variables import write_variables


def write_mat_table(path: Path, table: Any) -> None:
    """Write an Arrow table: as `X` and `VariableNames` if doubles hold it all, and else as `T`."""
    columns = dict(zip(table.column_names, table.columns, strict=True))
    if all(map(_is_doubles, columns.values())):
        X = np.empty(table.shape, order="F")
        for j, cells in enumerate(columns.values()):
            X[:, j] = cells.cast(pa.float64()).to_numpy()
        variables = {"X": X, "VariableNames": table.column_names}
    else:
        variables = {"T": pd.DataFrame({name: _series(cells) for name, cells in columns.items()})}
    write_variables(path, variables, by_command=True)


def _is_doubles(cells: Any) -> bool:
    if pa.types.is_integer(cells.type):
        return fits_doubles(cells.drop_null().to_numpy())
    return bool(pa.types.is_floating(cells.type) or pa.types.is_boolean(cells.type))


def _series(cells: Any) -> Any:
    """Return a column in a type that MATLAB has. Where it has none, that is text."""
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        # pandas' own conversion would round long integers that have a missing value among them.
        return pd.Series(pd.arrays.ArrowExtensionArray(cells))
    if pa.types.is_date(kind):
        return cells.cast(pa.timestamp("ms")).to_pandas()
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
    kept = pa.types.is_floating, pa.types.is_timestamp, pa.types.is_duration, pa.types.is_dictionary
    if is_text or any(is_kind(kind) for is_kind in kept):
        return cells.to_pandas().astype("string") if is_text else cells.to_pandas()
    return pd.Series([None if c is None else str(c) for c in cells.to_pylist()], dtype="string")
