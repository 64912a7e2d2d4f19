"""The files that a script writes, by value: variables, rows of cells, or pixels."""

import csv
import io
import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import counted
from ...files.encoding import decode
from ...files.mat.variables import read_variables
from ...files.paths import kind_of
from .differences import Difference, Finding, on_both_sides
from .printed import NUMBER, numbers_in, without_changes
from .tolerance import Tolerance
from .values import comparable

_DELIMITERS = ",;\t|"


class Cells(NamedTuple):
    """A text file or a workbook. Each row has its place, such as 'row 3'."""

    rows: dict[str, list[str]]
    delimiter: str = ""


def workspace_in(path: Path) -> dict[str, Any]:
    """Return the variables of a .mat file, in the form of `comparable`."""
    variables = read_variables(path)
    return {name: comparable(value) for name, value in variables.items() if name != "ans"}


def content_of(path: Path) -> Any:
    """Return a file's variables, its `Cells` or its pixels, and else its bytes."""
    from PIL import Image

    with suppress(Exception):  # The file may be anything, and each library has its own errors.
        if path.suffix.lower() in Image.registered_extensions():
            return _pixels(path)
        if path.suffix.lower() == ".mat":
            return workspace_in(path)
        if kind_of(path) == "Excel":
            return _workbook(path)
        return _text(decode(path).text)
    return path.read_bytes()


def _pixels(path: Path) -> Any:
    from PIL import Image, ImageSequence

    with Image.open(path) as image:
        is_deep = image.mode[0] in "IF"
        mode = image.mode if is_deep else "RGBA"
        frames = [np.array(frame.convert(mode)) for frame in ImageSequence.Iterator(image)]
    return comparable(np.array(frames))


def _workbook(path: Path) -> Cells:
    from python_calamine import CalamineWorkbook

    rows = {}
    with CalamineWorkbook.from_path(path) as book:
        for sheet, title in enumerate(book.sheet_names, 1):
            cells = book.get_sheet_by_name(title, load_merged_cells=False)
            for number, row in enumerate(cells.to_python(skip_empty_area=False), 1):
                rows[f"sheet {sheet}, row {number}"] = list(map(str, row))
    return Cells(rows)


def _text(text: str) -> Cells:
    delimiter = max(_DELIMITERS, key=text.count)
    if delimiter in text:
        rows = list(csv.reader(io.StringIO(text, newline=None), delimiter=delimiter))
    else:
        delimiter = " "
        rows = [line.split() for line in text.splitlines()]
    filled = filter(None, rows)
    return Cells({f"row {number}": row for number, row in enumerate(filled, 1)}, delimiter)


def cell_findings(
    name: str, theirs: Cells, ours: Cells, again: Cells, tolerance: Tolerance
) -> Iterator[Finding]:
    """Yield where two tables differ. A number that differs in `again` is left out."""
    if theirs.delimiter != ours.delimiter:
        both = on_both_sides(repr(theirs.delimiter), repr(ours.delimiter))
        yield Difference(name, f"the delimiter is {both}")
    if theirs.rows.keys() != ours.rows.keys():
        both = f"{counted(len(theirs.rows), 'row')} in the reference, and {len(ours.rows)}"
        yield Difference(name, f"{both} in Python, or in other sheets.")
    for place, row in theirs.rows.items():
        other = ours.rows.get(place, [])
        columns = zip_longest(row, other, again.rows.get(place, row)) if row != other else ()
        for column, (cell, found, repeated) in enumerate(columns, 1):
            if cell is None or found is None:
                both = on_both_sides(counted(len(row), "cell"), len(other))
            elif not _is_same_cell(cell, found, repeated or cell, tolerance):
                both = f"cell {column} is {cell!r} in the reference, and {found!r} in Python."
            else:
                continue
            yield Difference(f"{name}, {place}", both)


def _is_same_cell(theirs: str, ours: str, again: str, tolerance: Tolerance) -> bool:
    """Return whether two cells have the same text but for spaces, and the same numbers."""
    cells = [cell.strip(' "') or "NaN" for cell in (theirs, ours, again)]
    their_text, our_text, _ = ("".join(NUMBER.sub("0", cell).split()) for cell in cells)
    wanted, found, repeated = map(numbers_in, cells)
    # Both ways, since csvwrite's 1.5 is not short for 1.54.
    return their_text == our_text and all(
        one.slack == math.inf
        or (one.stands_for(other, tolerance) and other.stands_for(one, tolerance))
        for one, other in zip(without_changes(wanted, repeated), found, strict=True)
    )
