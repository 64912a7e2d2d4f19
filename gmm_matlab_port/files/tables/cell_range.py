"""A rectangle of cells, as spreadsheets name it."""

import re
from typing import Any, NamedTuple

import numpy as np

from ...arguments.options import whole
from ...errors import GMMError

_CORNER = r"([A-Z]{0,3})([1-9]\d*)?"


class CellRange(NamedTuple):
    """Rows and columns, counted from 0. An end that the user left open is None."""

    rows: slice = slice(None)
    columns: slice = slice(None)


def column_number(letters: str) -> int:
    """Return 1 for A, 27 for AA, and 0 for no letters."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def cell_range(given: Any) -> CellRange:
    """Read 'A2:C10', 'B:D', '2:10', the first cell 'A2', or [top, left, bottom, right]."""
    if given is None:
        return CellRange()
    if np.size(given) in (2, 4):
        corners = [whole("Range", number) for number in np.ravel(given)]
    elif match := re.fullmatch(f"{_CORNER}(?::{_CORNER})?", str(given).upper().replace("$", "")):
        left, top, right, bottom = match.groups("")
        corners = [int(top or 0), column_number(left), int(bottom or 0), column_number(right)]
    else:
        raise GMMError(f"Range must be like 'A2:C10', 'B:D', '2:10' or 'A2', and not {given!r}.")
    return CellRange(_span(*corners[::2]), _span(*corners[1::2]))


def _span(first: int, last: int = 0) -> slice:
    if 0 < last < first:
        raise GMMError("Range ends before it begins. Name the top left cell first.")
    return slice(first - 1 if first else None, last or None)
