"""Writing a table. Every value survives, or the format is refused by the column's name."""

import contextlib
import json
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.data.threads import map_in_order
from ..errors import GMMError, listed
from .cell_types import as_text, as_written, is_mixed, typed
from .mat.values import fits_doubles
from .mat.variables import write_variables
from .output import Output
from .table import ID, Column
from .tables.cell_range import CellRange
from .tables.text_writer import write_text

_TABBED = (".tsv", ".txt")
ENDINGS = (".csv", *_TABBED, ".xlsx", ".mat", ".npy", ".parquet")


def check_ending(path: Path) -> None:
    """Refuse a name that says no format."""
    if path.suffix.lower() not in ENDINGS:
        raise GMMError(f"{path.name} must end in {listed(ENDINGS, 'or')}.")


def write_table(path: Path, output: Output) -> None:
    """Write in the format that the name's ending says."""
    ending = path.suffix.lower()
    if ending in (".csv", *_TABBED):
        with path.open("wb") as file:
            write_delimited(file, output, "\t" if ending in _TABBED else None)
    elif ending == ".xlsx":
        from .tables.excel_writer import open_sheet, write_sheet

        columns = [_for_sheet(c, j in output.measured) for j, c in enumerate(output.columns)]
        write_sheet(path, open_sheet(), _headings(output), columns, CellRange())
    elif ending == ".npy":
        _write_array(path, output)
    else:
        table = pa.table(
            {c.name: typed(c, j in output.measured) for j, c in enumerate(output.columns)}
        )
        if ending == ".mat":
            write_mat_table(path, table)
        else:
            from pyarrow import parquet

            parquet.write_table(_with_metadata(table, output.layout.metadata), path)


def _for_sheet(column: Column, is_measured: bool) -> list[Any]:
    """Return Python values. A sheet can hold a mark such as *** among numbers, so that stays."""
    if is_mixed(column.cells):
        return column.cells.tolist()
    values = typed(column, is_measured).to_pylist()
    for i, value in enumerate(values if column.mark else ()):
        if value is None:
            values[i] = column.cells[i].as_py()
    return values


def _with_metadata(table: Any, metadata: Any) -> Any:
    """Keep pandas' record of the index and the types, but not for a column that now has doubles."""
    if metadata and b"pandas" in metadata:
        record = json.loads(metadata[b"pandas"])
        doubles = {field.name for field in table.schema if field.type == pa.float64()}
        for column in record["columns"]:
            if column.get("field_name") in doubles and column["pandas_type"] != "float64":
                column |= {"pandas_type": "float64", "numpy_type": "float64", "metadata": None}
        metadata = {**metadata, b"pandas": json.dumps(record)}
    return table.replace_schema_metadata(metadata)


def _headings(output: Output) -> list[str]:
    """Return the names, with those that were blank or repeated in the file left so."""
    columns = output.columns if output.has_header else []
    return [column.name if column.heading is None else column.heading for column in columns]


def write_delimited(file: BinaryIO, output: Output, delimiter: str | None = None) -> None:
    """Write UTF-8 text, by default with the delimiter of the input, and always with its marks."""
    layout = output.layout
    usual = ";" if layout.decimal == "," else ","
    between = delimiter or (layout.delimiter if layout.delimiter in (",", ";", "|") else usual)
    columns = list(map_in_order(lambda column: as_written(column, layout.decimal), output.columns))
    headings = [
        as_written(replace(column, cells=pa.array([heading])), layout.decimal)
        for column, heading in zip(output.columns, _headings(output), strict=False)
    ]
    write_text(file, headings, columns, between)


def _write_array(path: Path, output: Output) -> None:
    columns = []
    lost = []
    for column in output.columns:
        cells = typed(column, column.left_out != ID)
        kind = cells.type
        with contextlib.suppress(pa.ArrowException):
            if pa.types.is_primitive(kind) or pa.types.is_decimal(kind) or kind == pa.null():
                columns.append(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))
                continue
        lost.append(column.name)
    if lost:
        raise GMMError(
            f".npy holds doubles only, so {listed(lost)} would be lost or changed. "
            "Write .csv, .xlsx or .parquet."
        )
    with path.open("wb") as file:
        np.save(file, np.column_stack(columns))


def write_mat_table(path: Path, table: Any) -> None:
    """Write an Arrow table: as `X` and `VariableNames` if doubles hold it all, and else as `T`."""
    names = table.column_names
    columns = table.columns
    if all(map(_is_doubles, columns)):
        X = np.array([cells.cast(pa.float64()).to_numpy() for cells in columns]).T
        write_variables(path, {"X": X, "VariableNames": names}, by_command=True)
    else:
        T = pd.DataFrame(dict(zip(names, map(_series, columns), strict=True)))
        write_variables(path, {"T": T}, by_command=True)


def _is_doubles(cells: Any) -> bool:
    if pa.types.is_integer(cells.type):
        return fits_doubles(cells.drop_null().to_numpy())
    return bool(pa.types.is_floating(cells.type) or pa.types.is_boolean(cells.type))


def _series(cells: Any) -> Any:
    """Return a column in a type that MATLAB has. Where it has none, that is text."""
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        # pandas' own types would round long integers that have a missing value among them.
        return cells.to_pandas(types_mapper=pd.ArrowDtype)
    is_time = pa.types.is_temporal(kind) and not pa.types.is_time(kind)
    if is_time or pa.types.is_floating(kind) or pa.types.is_dictionary(kind):
        return cells.to_pandas(date_as_object=False)
    return as_text(cells).to_pandas().astype("string")
