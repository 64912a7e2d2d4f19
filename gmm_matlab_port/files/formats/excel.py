"""From an Excel workbook to a grid of cells."""

import warnings
import zipfile
from contextlib import closing
from itertools import zip_longest
from pathlib import Path
from typing import Any

import openpyxl
import pyarrow as pa

from ...errors import GMMError, listed
from ..detect.numbers import parse_cell
from ..grid import Grid
from ..paths import GIGABYTE

_Rows = list[tuple[Any, ...]]


def _sheets(path: Path, *, results: bool) -> dict[str, _Rows]:
    """Return each sheet's cells, with the stored results of formulas or the formulas themselves."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # On styles, which do not matter.
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=results)) as book:
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs store a size that cuts the data short.
            ordered = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
            return {s.title: list(s.iter_rows(values_only=True)) for s in ordered}


def _is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return any(parse_cell(cell, mark) is not None for mark in ".,")
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _choose_sheet(path: Path, sheets: dict[str, _Rows], sheet: str | int | None) -> str:
    titles = list(sheets)
    if sheet is None:
        # The first, as in MATLAB, unless it is a mere cover or summary.
        sizes = [sum(_is_number(c) for row in rows[:2000] for c in row) for rows in sheets.values()]
        return next(t for t, size in zip(titles, sizes, strict=True) if 5 * size >= max(sizes))
    if str(sheet) in sheets:
        return str(sheet)
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(titles):
        return titles[int(sheet) - 1]
    raise GMMError(f"{path.name} has no sheet {sheet!r}. It has {listed(map(repr, titles))}.")


def read_workbook(path: Path, sheet: str | int | None) -> tuple[Grid, list[str]]:
    """Return one sheet's cells, and a note if others were passed over."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > GIGABYTE:
            raise GMMError(f"{path.name} unpacks to more than the limit of 1 GB. Save it as CSV.")
    sheets = _sheets(path, results=True)
    title = _choose_sheet(path, sheets, sheet)
    rows = sheets[title]
    if any(None in row for row in rows):
        _check_results(path, rows, _sheets(path, results=False)[title])
    originals = [list(column) for column in zip_longest(*rows)]
    columns = [
        pa.chunked_array([[None if cell is None else str(cell) for cell in column]], pa.string())
        for column in originals
    ]
    others = [repr(t) for t, cells in sheets.items() if t != title and cells and sheet is None]
    note = f"Read the sheet {title!r}, and not {listed(others)}; Sheet (--sheet) chooses another."
    return Grid(path.name, columns, originals=originals), [note] if others else []


def _check_results(path: Path, results: _Rows, formulas: _Rows) -> None:
    """Refuse a column of formulas that were never calculated, which would pass for blank."""
    pairs = zip(zip_longest(*results), zip_longest(*formulas), strict=False)
    for place, (values, sources) in enumerate(pairs, 1):
        stored = [v for v, s in zip(values, sources, strict=True) if s is not None and s != v]
        if len(stored) > 1 and all(value is None for value in stored):
            raise GMMError(
                f"{path.name}: column {openpyxl.utils.get_column_letter(place)} holds formulas "
                "without results. Open the workbook in a spreadsheet program and save it again."
            )
