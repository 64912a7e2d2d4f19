"""What each cell and each row of a grid is."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags, Floats, Ints, Numbers
from ...core.threads import map_in_order
from ...errors import GMMError
from ..grid import Grid
from .numbers import NUMBER, TEXT, decimal_marks, flags, parse_column

COMMENT = r"^\s*(%|#|//)"
_SPREADSHEET_ERROR = r"^\s*#[A-Z/0]+[!?]"
_RULE = r"^[-=_+|:\s]{3,}$"


class Survey(NamedTuple):
    """What each cell is. Arrays are (columns, rows), or one value for each row."""

    grid: Grid
    marks: list[str]
    """Each column's decimal mark."""
    values: list[Floats]
    kinds: Numbers
    numeric: Flags
    """The columns that mostly hold numbers."""
    comments: Flags
    usable: Flags
    """Rows that are neither blank nor comments."""
    numbers: Numbers
    words: Numbers
    """How many of the numeric columns hold each in a row."""
    width: int | None
    """The usual number of cells on a line of a text file."""

    def has_usual_width(self, row: int) -> bool:
        """Return whether a row has as many cells as the rows of numbers."""
        return self.grid.widths is None or bool(self.grid.widths[row] == self.width)


def matching(kinds: Any, cells: Any, pattern: str) -> Flags:
    """Return which of a column's text cells match."""
    found, places = np.zeros(len(kinds), bool), np.flatnonzero(kinds == TEXT)
    if len(places):
        texts = cells if 4 * len(places) > len(cells) else take_rows(cells, places)
        matches = flags(pc.match_substring_regex(texts, pattern))
        found[places] = matches[places] if texts is cells else matches
    return found


def take_rows(cells: Any, rows: Ints) -> Any:
    """Return some rows, touching only the span that holds them."""
    span = cells[int(rows[0]) : int(rows[-1]) + 1]
    return span if len(span) == len(rows) else span.take(rows - rows[0])


def survey_of(grid: Grid, decimal: str | None) -> Survey:
    """Parse every cell, and tell the comments and the numeric columns."""
    marks = [decimal] * len(grid.columns) if decimal else decimal_marks(grid)
    parsed = list(
        map_in_order(lambda pair: parse_column(*pair), [*zip(grid.columns, marks, strict=True)])
    )
    if not any(NUMBER in column.kinds for column in parsed):
        raise GMMError(
            f"{grid.source} has no table of numbers. If it should, name its Delimiter "
            "(--delimiter) or Sheet (--sheet), and remove any units from the cells."
        )
    kinds, first = np.array([column.kinds for column in parsed]), grid.columns[0]
    is_number, is_text = kinds == NUMBER, kinds == TEXT
    has_number = is_number.any(axis=0)
    comments = matching(kinds[0], first, COMMENT) & ~matching(kinds[0], first, _SPREADSHEET_ERROR)
    if not (has_number & ~comments).any():  # These are IDs, such as #17.
        comments &= ~has_number
    rules = matching(kinds[0], first, _RULE) & ~has_number
    rows = has_number & ~comments
    counts = (is_number & rows).sum(axis=1)
    numeric = (counts >= (is_text & rows).sum(axis=1)) & (5 * counts >= counts.max())
    if not numeric[0] and grid.delimiter != " ":  # Among labels, one may well begin with # or %.
        comments &= ~(is_number[numeric].all(axis=0) & numeric.any())
    usable = kinds.any(axis=0) & ~comments & ~rules
    width = None if grid.widths is None else int(np.bincount(grid.widths[rows]).argmax())
    numbers, words = (each[numeric].sum(axis=0, dtype=np.int32) for each in (is_number, is_text))
    values = [column.values for column in parsed]
    return Survey(grid, marks, values, kinds, numeric, comments, usable, numbers, words, width)
