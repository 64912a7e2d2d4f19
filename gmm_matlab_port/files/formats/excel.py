"""From a workbook to a grid of cells, and from columns to a workbook."""

import datetime
import decimal
import math
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...errors import GMMError, listed
from ..grid import Grid
from ..paths import GIGABYTE

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_EXACT_DIGITS, _GLANCE = 15, 2_000
_ERROR_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]* t="e"[^>]*>(?:<f.*?)??<v>(.*?)</v>', re.S)
_FORMULA_CELL = re.compile(
    rb'<c r="([A-Z]+\d+)"([^>]*)><f\b[^>]*?(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?'
)


def read_workbook(path: Path, sheet: str | int | None) -> tuple[Grid, list[str]]:
    """Return one sheet's cells, and a note if others were passed over."""
    is_xml = path.suffix.lower() in (".xlsx", ".xlsm")
    if is_xml:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > GIGABYTE:
                raise GMMError(
                    f"{path.name} unpacks to more than the limit of 1 GB. Save it as CSV."
                )
    with (
        warnings.catch_warnings(action="ignore", category=DeprecationWarning),
        CalamineWorkbook.from_path(path) as book,
    ):
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        titles = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        titles = titles if sheet is None else [_title(path, [s.name for s in sheets], sheet)]
        contents = {t: book.get_sheet_by_name(t).to_python(skip_empty_area=False) for t in titles}
    # The first, as in MATLAB, unless it is a mere cover or summary.
    sizes = [_numeric_cells(rows) if titles[1:] else 0 for rows in contents.values()]
    title = next(t for t, size in zip(titles, sizes, strict=True) if 5 * size >= max(sizes))
    rows = contents[title]
    if is_xml:
        _check_formulas(path, title, rows)
    if not rows:
        raise GMMError(f"{path.name}: the sheet {title!r} is empty. Choose a Sheet (--sheet).")
    others = [repr(t) for t, cells in contents.items() if t != title and cells]
    note = f"Read the sheet {title!r}, and not {listed(others)}; Sheet (--sheet) chooses another."
    return _grid(path.name, rows), [note] if others else []


def _title(path: Path, titles: list[str], sheet: str | int) -> str:
    if sheet in titles:
        return str(sheet)
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(titles):
        return titles[int(sheet) - 1]
    raise GMMError(f"{path.name} has no sheet {sheet!r}. It has {listed(map(repr, titles))}.")


def _numeric_cells(rows: list[list[Any]]) -> int:
    cells = (cell for row in rows[:_GLANCE] for cell in row)
    return sum(bool(re.fullmatch(r"\W*\d[\d\We]*", str(cell))) for cell in cells)


def _grid(source: str, rows: list[list[Any]]) -> Grid:
    shape = len(rows[0]), len(rows)
    cells = [
        int(c) if type(c) is float and c.is_integer() and abs(c) < 2**53 else None if c == "" else c
        for column in zip(*rows, strict=True)
        for c in column
    ]
    texts = pa.array([None if cell is None else str(cell) for cell in cells], pa.large_string())
    stored = np.array([c if type(c) in (int, float) else math.nan for c in cells], np.float64)
    originals = np.array(cells, object).reshape(shape)
    return Grid(source, texts, shape, "row", originals=originals, stored=stored.reshape(shape))


def _check_formulas(path: Path, title: str, rows: list[list[Any]]) -> None:
    """Refuse formulas that were never calculated, and put back the errors that calamine omits."""
    with zipfile.ZipFile(path) as archive:
        book = archive.read("xl/workbook.xml")
        sheet = next(
            e
            for e in ElementTree.fromstring(book).iter()
            if e.get("name") == title and e.get("sheetId")
        )
        key = next(value for name, value in sheet.items() if name.endswith("}id"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    formulas = _FORMULA_CELL.findall(xml) if b"<f" in xml else []
    # Programs that cannot calculate store nothing, or store zeros and ask for a calculation.
    stand_in = b"0" if re.search(rb'fullCalcOnLoad="(1|true)"', book) else b""
    empty = [cell for cell, kind, value in formulas if not value and b'"str"' not in kind]
    if empty or (stand_in and formulas and all(value == stand_in for *_, value in formulas)):
        raise GMMError(
            f"{path.name}: the formulas of the sheet {title!r}, such as that in "
            f"{(empty or formulas[0])[0].decode()}, were never calculated. Open the workbook in a "
            "spreadsheet program, recalculate it and save it again."
        )
    for letters, row, error in _ERROR_CELL.findall(xml) if b't="e"' in xml else ():
        column = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
        rows[int(row) - 1][column - 1] = error.decode()


def write_workbook(path: Path, headings: Sequence[str], columns: Sequence[list[Any]]) -> None:
    """Write one sheet. A value that a sheet cannot hold exactly is written as text."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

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
        written = WriteOnlyCell(sheet, str(value))
        written.data_type = "n" if is_double else "s"
        return written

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
