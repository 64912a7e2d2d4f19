"""Writing a table. Text stays text, also when a spreadsheet opens the file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ..core.errors import GMMError, listed

Columns = Mapping[str, Any]
"""Arrow or NumPy arrays by name. NaN and null are both a missing value."""

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
ENDINGS = (*_DELIMITERS, ".xlsx", ".mat", ".npy", ".parquet")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_FORMULA = r"^([=+@\t\r-][^\d.]|[=@\t\r].|[+-][\d.]+[^\d.eE])"


def check_ending(path: Path) -> None:
    """Refuse a name that says no format."""
    if path.suffix.lower() not in ENDINGS:
        raise GMMError(f"{path.name} must end in {listed(ENDINGS, 'or')}.")


def _as_arrow(columns: Columns) -> Any:
    def convert(cells: Any) -> Any:
        array = pa.array(cells, from_pandas=True) if isinstance(cells, np.ndarray) else cells
        return array.cast(array.type.value_type) if pa.types.is_dictionary(array.type) else array

    return pa.table({name: convert(cells) for name, cells in columns.items()})


def _is_text(cells: Any) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def _defused(texts: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return pc.replace_substring_regex(texts, _FORMULA, r"'\1")


def write_delimited(file: BinaryIO, columns: Columns, delimiter: str = ",") -> None:
    """Write UTF-8 text, with the shortest digits that give each number back exactly."""
    table = _as_arrow(columns)
    names = _defused(pa.array(table.column_names))
    cells = [_defused(column) if _is_text(column) else column for column in table.columns]
    texts = [names, *(column for column in cells if _is_text(column))]
    if any(pc.all(pc.string_is_ascii(column)).as_py() is False for column in texts):
        file.write("\ufeff".encode())  # Without it, Excel takes the file for a local code page.
    options = arrow_csv.WriteOptions(delimiter=delimiter)
    arrow_csv.write_csv(pa.table(cells, names.to_pylist()), file, options)


def _write_workbook(path: Path, columns: Columns) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    table = _as_arrow(columns)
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


def _write_matrix(path: Path, columns: Columns) -> None:
    table = _as_arrow(columns)
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)
    others = [f.name for f in table.schema if not any(is_kind(f.type) for is_kind in kinds)]
    if path.suffix.lower() == ".npy" and others:
        raise GMMError(
            f".npy holds numbers only, and {listed(others)} would be lost. Write .csv or .xlsx."
        )
    if others:
        variables = {"T": table.to_pandas().fillna({n: "" for n in others if _is_text(table[n])})}
    else:
        matrix = np.column_stack([column.cast(pa.float64()).to_numpy() for column in table.columns])
        variables = {"X": matrix, "VariableNames": np.array(table.column_names, dtype=object)}
    if path.suffix.lower() == ".npy":
        with path.open("wb") as file:
            np.save(file, matrix)
    else:
        import matio

        matio.save_to_mat(str(path), variables, version="v7", oned_as="row")


def write_table(path: Path, columns: Columns) -> None:
    """Write in the format that the name's ending says."""
    ending = path.suffix.lower()
    if ending in _DELIMITERS:
        with path.open("wb") as file:
            write_delimited(file, columns, _DELIMITERS[ending])
    elif ending == ".xlsx":
        _write_workbook(path, columns)
    elif ending == ".parquet":
        from pyarrow import parquet

        parquet.write_table(_as_arrow(columns), path)
    else:
        _write_matrix(path, columns)
