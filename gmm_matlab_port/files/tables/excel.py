"""From a workbook to a grid of cells."""

import datetime
import math
import posixpath
import re
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...core.data.memory import require_memory
from ...errors import GMMError, listed
from ..paths import GIGABYTE, decoding, kind_of
from .cell_range import cell_range, column_number
from .formulas import ErrorValue
from .grid import Grid

_GLANCE = 2_000
_SMALL_AREA = 10**7
_DOUBLES_PER_CELL = 10
_XML = (".xlsx", ".xlsm")
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")
_FORMULA_CELL = re.compile(
    rb'<c r="([A-Z]+\d+)"([^>]*)><f\b[^>]*?(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>)?'
)


def read_workbook(
    path: Path, sheet: str | int | None, skips_cover: bool = False
) -> tuple[Grid, list[str]]:
    """Return one sheet's cells, and a note if others were passed over.

    By default that is the first, as in MATLAB. `skips_cover` passes over hidden sheets, and over
    those with far fewer numbers than another.
    """
    markup, wants_calculation = _markup(path) if path.suffix.lower() in _XML else ({}, False)
    with CalamineWorkbook.from_path(path) as book:
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        titles = [
            s.name for s in sheets if s.visible == SheetVisibleEnum.Visible or not skips_cover
        ]
        titles = titles if sheet is None else [_title(path, [s.name for s in sheets], sheet)]
        for title in titles:
            _check_area(f"The sheet {title!r} of {path.name}", markup.get(title, b""))
        contents = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for title in titles
        }
    sizes = [
        _numeric_cells(rows) if skips_cover and titles[1:] else 0 for rows in contents.values()
    ]
    title = next(t for t, size in zip(titles, sizes, strict=True) if 5 * size >= max(sizes))
    rows = contents[title]
    xml = markup.get(title, b"")
    _check_formulas(f"{path.name}, sheet {title!r}", xml, wants_calculation)
    if not rows:
        raise GMMError(f"{path.name}: the sheet {title!r} is empty. Choose a `Sheet`.")
    if path.suffix.lower() == ".ods":
        rows = [list(map(_with_duration, row)) for row in rows]
    others = [repr(t) for t, cells in contents.items() if t != title and cells]
    note = f"Read the sheet {title!r}, and not {listed(others)}; `Sheet` chooses another."
    return _grid(path.name, rows), [note] if others else []


def sheet_cells(path: Path, sheet: str | int = 1, area: Any = None) -> Any:
    """Return (n, d) objects: every cell from A1, or of a Range, as far as the sheet is filled.

    A cell is None if it is empty, and else a number, a bool, a str, a date, a time or a duration.
    """
    rows, columns = cell_range(area)
    if kind_of(path) != "Excel":
        raise GMMError(f"{path.name} is not a workbook. Read it with readmatrix or readtable.")
    with decoding(path):
        grid, _ = read_workbook(path, sheet)
    return grid.originals[columns, rows].T


def _title(path: Path, titles: list[str], sheet: str | int) -> str:
    if sheet in titles:
        return str(sheet)
    number = str(sheet).removesuffix(".0")  # Every number is a double in MATLAB.
    if number.isdecimal() and 1 <= int(number) <= len(titles):
        return titles[int(number) - 1]
    raise GMMError(f"{path.name} has no sheet {sheet!r}. It has {listed(map(repr, titles))}.")


def _numeric_cells(rows: list[list[Any]]) -> int:
    cells = (cell for row in rows[:_GLANCE] for cell in row)
    return sum(bool(re.fullmatch(r"\W*\d[\d\We]*", str(cell))) for cell in cells)


def _with_duration(cell: Any) -> Any:
    """Return a time of a day or more as such. calamine leaves it as OpenDocument spells it."""
    if not (isinstance(cell, str) and (parts := _DURATION.fullmatch(cell))):
        return cell
    hours, minutes, seconds = (float(parts[1] + part) for part in parts.groups()[1:])
    return datetime.timedelta(hours=hours, minutes=minutes, seconds=seconds)


def _value(cell: Any) -> Any:
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return ErrorValue(cell.value) if type(cell) is CellError else None if cell == "" else cell


def _grid(source: str, rows: list[list[Any]]) -> Grid:
    shape = (len(rows[0]), len(rows))
    widths = np.full(len(rows), len(rows[0]))
    cells = [_value(cell) for column in zip(*rows, strict=True) for cell in column]
    texts = pa.array([None if cell is None else str(cell) for cell in cells], pa.large_string())
    originals = np.array(cells, object).reshape(shape)
    return Grid(source, texts, shape, "row", widths, originals=originals)


def _markup(path: Path) -> tuple[dict[str, bytes], bool]:
    """Return the XML of each sheet, and whether the workbook asks to be calculated."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > GIGABYTE:
            raise GMMError(f"{path.name} unpacks to more than the limit of 1 GB. Save it as CSV.")
        [book_name] = (n for kind, n in _links(archive, "").values() if kind == "officeDocument")
        book = archive.read(book_name)
        links = _links(archive, book_name)
        sheets = {
            sheet.attrib["name"]: archive.read(links[value][1])
            for sheet in ElementTree.fromstring(book).iterfind("{*}sheets/*")
            for key, value in sheet.items()
            if key.endswith("}id") and value in links
        }
    return sheets, bool(re.search(rb'fullCalcOnLoad="(1|true)"', book))


def _links(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """Return the kind and the member that each link of a part leads to, if the archive has it."""
    # The names of parts ignore case, and some programs write them with backslashes.
    members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    folder, name = posixpath.split(part.replace("\\", "/").lower())
    found = {}
    for link in ElementTree.fromstring(
        archive.read(members[posixpath.join(folder, "_rels", f"{name}.rels")])
    ):
        target = posixpath.join("/", folder, link.attrib["Target"].replace("\\", "/").lower())
        if member := members.get(posixpath.normpath(target)[1:]):
            found[link.attrib["Id"]] = posixpath.basename(link.attrib["Type"]), member
    return found


def _check_area(source: str, xml: bytes) -> None:
    """Refuse a far cell, since calamine ends the process if it has no memory for the rectangle."""
    for pattern in (rb'<dimension ref="\w+:([A-Z]+)(\d+)', rb'<c r="([A-Z]+)(\d+)"[^>/]*>'):
        corners = [(column_number(a.decode()), int(b)) for a, b in re.findall(pattern, xml)] or [
            (0, 0)
        ]
        if (area := math.prod(map(max, zip(*corners, strict=True)))) < _SMALL_AREA:
            return
    require_memory(_DOUBLES_PER_CELL * area, f"{source}, which spans {area:,} cells,")


def _check_formulas(source: str, xml: bytes, wants_calculation: bool) -> None:
    """Refuse formulas from a program that cannot calculate, and so stores nothing or zeros."""
    formulas = _FORMULA_CELL.findall(xml) if b"<f" in xml else []
    empty = [cell for cell, kind, value in formulas if not value and b'"str"' not in kind]
    if empty or (wants_calculation and {value for *_, value in formulas} == {b"0"}):
        raise GMMError(
            f"{source}: the formulas, such as that in {(empty or formulas[0])[0].decode()}, were "
            "never calculated. Open it in a spreadsheet program, recalculate it and save it again."
        )
