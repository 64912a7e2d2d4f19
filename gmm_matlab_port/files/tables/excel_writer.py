"""From columns to a workbook."""

import contextlib
import datetime
import decimal
import io
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ERROR_CODES, ILLEGAL_CHARACTERS_RE, MergedCell, WriteOnlyCell

from ...arguments.options import whole
from ...errors import GMMError
from ..paths import decoding, kind_of
from .cell_range import CellRange
from .formulas import ErrorValue

_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_MOST_CHARACTERS = 32_767
_EXACT_DIGITS = 15
_TITLE = r"[^][:*?/\\]{1,31}"
# What a sheet keeps only in its escaped form.
_FRAGILE = re.compile(r"\r|_(?=x[0-9A-Fa-f]{4}_)|\A\s(?=\s*\Z)")


def open_sheet(old: Path | None = None, name: str | int | None = None) -> Any:
    """Return a sheet of the workbook `old` or of a new one. It is added if it is not there."""
    book = Workbook(write_only=True)
    if old:
        kind_of(old)
        with decoding(old):
            book = load_workbook(old, rich_text=True)
        for cell in (cell for sheet in book for row in sheet for cell in row):
            if isinstance(cell.value, float):
                _filled(cell, cell.value)  # So that the numbers which stay keep their last digit.
    if isinstance(name, str):
        if not re.fullmatch(_TITLE, name):
            raise GMMError(f"A Sheet's name has 1 to 31 characters but []:*?/\\, unlike {name!r}.")
        same = [sheet for sheet in book if sheet.title.lower() == name.lower()]
        return same[0] if same else book.create_sheet(name)
    number = 1 if name is None else whole("Sheet", name)
    for added in range(len(book.worksheets), number):
        book.create_sheet(f"Sheet{added + 1}")
    return book.worksheets[number - 1]


def write_sheet(
    path: Path, sheet: Any, headings: Sequence[str], columns: Sequence[list[Any]], area: CellRange
) -> None:
    """Fill an area, and save the workbook. What a sheet cannot hold exactly is written as text."""
    top = area.rows.start or 0
    left = area.columns.start or 0
    columns = columns[: area.columns.stop and area.columns.stop - left]
    rows = [*([headings[: len(columns)]] if headings else []), *zip(*columns, strict=True)]
    rows = rows[: area.rows.stop and area.rows.stop - top]
    for count, most, noun in (
        (top + len(rows), _MOST_ROWS, "rows"),
        (left + len(columns), _MOST_COLUMNS, "columns"),
    ):
        if count > most:
            raise GMMError(f"A sheet holds {most:,} {noun}, not {count:,}. Write .csv or .parquet.")
    for text in (value for row in rows for value in row if isinstance(value, str)):
        if len(text) > _MOST_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
            raise GMMError(f"A sheet cannot hold the text {text[:40]!r}. Write .csv or .parquet.")
    try:
        _fill(sheet, rows, top, left)
        # On a full disk, openpyxl would leave its archive open, to fail again when collected.
        sheet.parent.save(archive := io.BytesIO())
    except Exception as error:
        if str(error).startswith("IO_"):  # lxml's own error, if it writes the temporary files.
            raise OSError(error) from error
        raise
    path.write_bytes(archive.getbuffer())


def _fill(sheet: Any, rows: list[Any], top: int, left: int) -> None:
    if sheet.parent.write_only:
        with contextlib.closing(sheet):  # Or a stopped run ends with openpyxl's own error.
            for row in [()] * top + rows:
                cells = (_filled(WriteOnlyCell(sheet), value) for value in row)
                sheet.append([None] * left + list(cells))
    else:
        for i, row in enumerate(rows, top + 1):
            for j, value in enumerate(row, left + 1):
                _filled(sheet.cell(i, j), value)


def _filled(cell: Any, value: Any) -> Any:
    """Give a cell its value, and return it."""
    if isinstance(cell, MergedCell):
        raise GMMError(f"{cell.coordinate} is in a merged cell. Choose another Sheet or Range.")
    if value is None or value == "" or value != value:
        cell.value = None
    elif isinstance(value, float) and math.isfinite(value):
        cell.value = str(value)  # Left alone, openpyxl would round it to 16 digits.
        cell.data_type = "n"
    elif _fits_a_cell(value):
        cell.value = value
    else:
        cell.value = _FRAGILE.sub(lambda m: f"_x{ord(m[0]):04X}_", str(value))
        is_error = isinstance(value, ErrorValue) and value in ERROR_CODES
        cell.data_type = "e" if is_error else "s"  # Or a leading = would make it a formula.
    return cell


def _fits_a_cell(value: Any) -> bool:
    if isinstance(value, int | decimal.Decimal):
        return len(decimal.Decimal(value).as_tuple().digits) <= _EXACT_DIGITS
    if not isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return False
    microseconds = getattr(value, "microsecond", getattr(value, "microseconds", 0))
    is_finer = microseconds % 1000 or getattr(value, "nanosecond", 0)
    return not (is_finer or getattr(value, "tzinfo", None) or getattr(value, "year", 1900) < 1900)
