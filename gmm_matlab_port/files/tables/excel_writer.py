"""From columns to a workbook."""

import contextlib
import datetime
import decimal
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ERROR_CODES, ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from ...errors import GMMError
from .formulas import ErrorValue

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS, _EXACT_DIGITS = 1_048_576, 16_384, 32_767, 15
# What a sheet keeps only in its escaped form.
_FRAGILE = re.compile(r"\r|_(?=x[0-9A-Fa-f]{4}_)|\A\s(?=\s*\Z)")


def write_workbook(path: Path, headings: Sequence[str], columns: Sequence[list[Any]]) -> None:
    """Write one sheet. A value that a sheet cannot hold exactly is written as text."""
    for count, most, noun in (
        (len(columns[0]) + 1, _MOST_ROWS, "rows"),
        (len(columns), _MOST_COLUMNS, "columns"),
    ):
        if count > most:
            raise GMMError(f"A sheet holds {most:,} {noun}, not {count:,}. Write .csv or .parquet.")
    rows = [*([headings] if headings else []), *zip(*columns, strict=True)]
    for text in (value for row in rows for value in row if isinstance(value, str)):
        if len(text) > _MOST_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
            raise GMMError(f"A sheet cannot hold the text {text[:40]!r}. Write .csv or .parquet.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: Any) -> Any:
        is_double = isinstance(value, float) and math.isfinite(value)
        if value is None or value == "" or value != value:
            return None
        if not is_double and _fits_a_cell(value):
            return value
        # Left alone, openpyxl reads a leading = as a formula, and rounds numbers to 16 digits.
        written = WriteOnlyCell(sheet, _FRAGILE.sub(lambda m: f"_x{ord(m[0]):04X}_", str(value)))
        is_error = isinstance(value, ErrorValue) and value in ERROR_CODES
        written.data_type = "n" if is_double else "e" if is_error else "s"
        return written

    with contextlib.closing(sheet):  # Or a stopped run ends with openpyxl's own error.
        for row in rows:
            sheet.append([cell(value) for value in row])
    book.save(path)


def _fits_a_cell(value: Any) -> bool:
    if isinstance(value, int | decimal.Decimal):
        return len(decimal.Decimal(value).as_tuple().digits) <= _EXACT_DIGITS
    if not isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return False
    microseconds = getattr(value, "microsecond", getattr(value, "microseconds", 0))
    is_finer = microseconds % 1000 or getattr(value, "nanosecond", 0)
    return not (is_finer or getattr(value, "tzinfo", None) or getattr(value, "year", 1900) < 1900)
