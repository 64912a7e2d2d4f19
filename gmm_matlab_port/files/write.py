"""Writing a table. Text stays text, also when a spreadsheet opens the file."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ..errors import GMMError, listed
from .formats.formulas import defused
from .table import Layout

Columns = Mapping[str, Any]
"""Arrow or NumPy arrays by name. NaN and null are both a missing value."""

_TABBED = (".tsv", ".txt")
ENDINGS = (".csv", *_TABBED, ".xlsx", ".mat", ".npy", ".parquet")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_NUMBERS = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)


def check_ending(path: Path) -> None:
    """Refuse a name that says no format."""
    if path.suffix.lower() not in ENDINGS:
        raise GMMError(f"{path.name} must end in {listed(ENDINGS, 'or')}.")


def _as_arrow(columns: Columns, layout: Layout) -> Any:
    """Return the columns as a table, with the input's blank rows back in their places."""

    def convert(cells: Any) -> Any:
        array = pa.array(cells, from_pandas=True) if isinstance(cells, np.ndarray) else cells
        return array.cast(array.type.value_type) if pa.types.is_dictionary(array.type) else array

    table = pa.table({name: convert(cells) for name, cells in columns.items()})
    if not layout.blank_rows:
        return table
    rows = np.insert(np.arange(len(table)), layout.blank_rows, -1)
    return table.take(pa.array(rows, mask=rows < 0))


def _is_text(cells: Any) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def _as_text(cells: Any) -> Any:
    if pa.types.is_timestamp(cells.type) and not cells.type.tz:
        texts = pc.replace_substring_regex(cells.cast(pa.string()), r"\.0+$", "")
        are_days = pc.all(pc.ends_with(texts, " 00:00:00")).as_py()
        return pc.replace_substring(texts, " 00:00:00", "") if are_days else texts
    return pa.array([None if c is None else str(c) for c in cells.to_pylist()], pa.string())


def _limited_to(table: Any, *kinds: Callable[[Any], bool]) -> Any:
    """Return the table with text for each column that is of none of a format's kinds."""
    columns = [
        cells if _is_text(cells) or any(kind(cells.type) for kind in kinds) else _as_text(cells)
        for cells in table.columns
    ]
    return pa.table(columns, table.column_names)


def write_delimited(
    file: BinaryIO, columns: Columns, layout: Layout, delimiter: str | None = None
) -> None:
    """Write UTF-8 text, with the shortest digits that give each number back exactly."""
    usual = ";" if layout.decimal == "," else ","
    delimiter = delimiter or (layout.delimiter if layout.delimiter in (",", ";", "|") else usual)

    def written(cells: Any) -> Any:
        if _is_text(cells):
            return defused(cells)
        if layout.decimal == "." or pa.types.is_integer(cells.type):
            return cells
        return pc.replace_substring(cells.cast(pa.string()), ".", layout.decimal)

    table = _as_arrow(columns, layout)
    table = _limited_to(table, *_NUMBERS, pa.types.is_decimal, pa.types.is_date)
    names, cells = defused(pa.array(table.column_names)), list(map(written, table.columns))
    texts = [names, *filter(_is_text, cells)]
    if any(pc.all(pc.string_is_ascii(column)).as_py() is False for column in texts):
        file.write("\ufeff".encode())  # Without it, Excel takes the file for a local code page.
    options = arrow_csv.WriteOptions(delimiter=delimiter)
    arrow_csv.write_csv(pa.table(cells, names.to_pylist()), file, options)


def _write_workbook(path: Path, table: Any) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    table = _limited_to(table, *_NUMBERS, pa.types.is_decimal, pa.types.is_temporal)
    if len(table) > _SHEET_ROWS:
        raise GMMError(
            f"A sheet holds {_SHEET_ROWS:,} rows, not {len(table):,}. Write .csv or .parquet."
        )
    lists = [[name, *table[name].to_pylist()] for name in table.column_names]
    for text in (value for values in lists for value in values if isinstance(value, str)):
        if len(text) > _CELL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
            raise GMMError(f"A sheet cannot hold the text {text[:40]!r}. Write .csv or .parquet.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: Any) -> Any:
        is_exact = isinstance(value, float) and np.isfinite(value)
        is_text = (
            isinstance(value, str) or getattr(value, "tzinfo", None) or isinstance(value, float)
        )
        if not is_text and not (isinstance(value, int) and abs(value) >= 10**15):
            return value
        # Left alone, openpyxl reads a leading = as a formula, and rounds numbers to 16 digits.
        written = WriteOnlyCell(sheet, str(value))
        written.data_type = "n" if is_exact else "s"
        return written

    for row in zip(*lists, strict=True):
        sheet.append([cell(value) for value in row])
    book.save(path)


def _write_matrix(path: Path, table: Any) -> None:
    others = [f.name for f in table.schema if not any(is_kind(f.type) for is_kind in _NUMBERS)]
    if path.suffix.lower() == ".npy" and others:
        raise GMMError(
            f".npy holds numbers only, and {listed(others)} would be lost. Write .csv or .xlsx."
        )
    if others:
        variables = {"T": _matlab_table(table)}
    else:
        matrix = np.column_stack([column.cast(pa.float64()).to_numpy() for column in table.columns])
        variables = {"X": matrix, "VariableNames": np.array(table.column_names, dtype=object)}
    if path.suffix.lower() == ".npy":
        with path.open("wb") as file:
            np.save(file, matrix)
    else:
        import matio

        matio.save_to_mat(str(path), variables, version="v7", oned_as="row")


def _matlab_table(table: Any) -> Any:
    """Return a DataFrame of the types that MATLAB has. Its logicals and text cannot be missing."""
    table = _limited_to(table, *_NUMBERS, lambda kind: pa.types.is_timestamp(kind) and not kind.tz)

    def convert(cells: Any) -> Any:
        if pa.types.is_float16(cells.type) or (
            pa.types.is_boolean(cells.type) and cells.null_count
        ):
            return cells.cast(pa.float64())
        return cells.fill_null("") if _is_text(cells) else cells

    return pa.table(list(map(convert, table.columns)), table.column_names).to_pandas()


def write_table(path: Path, columns: Columns, layout: Layout) -> None:
    """Write in the format that the name's ending says."""
    ending = path.suffix.lower()
    if ending in (".csv", *_TABBED):
        with path.open("wb") as file:
            write_delimited(file, columns, layout, "\t" if ending in _TABBED else None)
    elif ending == ".xlsx":
        _write_workbook(path, _as_arrow(columns, layout))
    elif ending == ".parquet":
        from pyarrow import parquet

        parquet.write_table(_as_arrow(columns, layout), path)
    else:
        _write_matrix(path, _as_arrow(columns, layout))
