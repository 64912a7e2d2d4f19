"""Writing a table. Every value survives, or the format is refused by the column's name."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from ..core.arrays import Floats
from ..core.data.threads import map_in_order
from ..errors import GMMError, listed
from .cell_types import as_text, as_written, has_long_integers, is_mixed, is_numeric, typed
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
    table = pa.table({c.name: typed(c, c.left_out != ID) for c in output.columns})
    if lost := [name for name in table.column_names if not _fits_an_array(table[name])]:
        raise GMMError(
            f".npy holds doubles only, so {listed(lost)} would be lost or changed. "
            "Write .csv, .xlsx or .parquet."
        )
    with path.open("wb") as file:
        np.save(file, _as_matrix(table))


def write_mat_table(path: Path, table: Any) -> None:
    """Write an Arrow table: as `X` and `VariableNames` if doubles hold it all, and else as `T`."""
    names = table.column_names
    if all(map(_is_doubles, table.columns)):
        variables = {"X": _as_matrix(table), "VariableNames": names}
    else:
        variables = {"T": pd.DataFrame({name: _series(table[name]) for name in names})}
    write_variables(path, variables, by_command=True)


def _fits_an_array(cells: Any) -> bool:
    return _is_doubles(cells) or pa.types.is_decimal(cells.type) or cells.type == pa.null()


def _is_doubles(cells: Any) -> bool:
    return cells.type == pa.bool_() or (is_numeric(cells) and not has_long_integers(cells))


def _as_matrix(table: Any) -> Floats:
    return np.column_stack([cells.cast(pa.float64()) for cells in table.columns])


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
