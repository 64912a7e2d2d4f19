"""What each cell and each row of a grid is."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Flags, Floats, Numbers
from ...errors import GMMError
from ..tables.grid import Grid, count_in_columns
from ..tables.numbers import NUMBER, TEXT, parse_grid

_COMMENT = r"^\s*(%|#|//|@(?i:relation|attribute|inputs?|outputs?|data)(\s|$))"  # Weka's too.
_SPREADSHEET_ERROR = r"^\s*#[A-Z/0]+[!?]"
_RULE = r"^[-=_+|:\s]{3,}$"


class Survey(NamedTuple):
    """What each cell is. Arrays have the grid's shape, or one value for each row."""

    grid: Grid
    values: Floats
    kinds: Numbers
    marks: list[str]
    """Each column's decimal mark."""
    dressed: Flags
    """The columns in which a number has more than digits, such as a percent sign."""
    numeric: Flags
    """The columns that hold numbers."""
    comments: Flags
    usable: Flags
    """Rows that are neither blank nor comments."""
    numbers: Numbers
    words: Numbers
    """How many of the numeric columns hold each in a row."""
    width: int
    """The usual number of cells in a row of numbers."""


def are_strays(words: Numbers, numbers: Numbers) -> Flags:
    """Return whether so many words are mistakes among so many numbers, and not a text column."""
    return (words <= numbers) & (words <= 3 + numbers / 10)


def survey_of(grid: Grid, decimal: str | None) -> Survey:
    """Parse every cell, and tell the comments and the numeric columns."""
    values, kinds, marks, dressed = parse_grid(grid, decimal)
    is_number, is_text = kinds == NUMBER, kinds == TEXT
    has_number = is_number.any(axis=0)
    if not has_number.any():
        raise GMMError(
            f"{grid.source} has no table of numbers. If it should, name its Delimiter "
            "(--delimiter) or Sheet (--sheet), and remove any units from the cells."
        )
    comments = grid.matching(_COMMENT, is_text[0])
    comments &= ~grid.matching(_SPREADSHEET_ERROR, comments)
    if not (has_number & ~comments).any():  # These are IDs, such as #17.
        comments &= ~has_number
    rows = has_number & ~comments
    counts, strays = (count_in_columns(each & rows) for each in (is_number, is_text))
    numeric = are_strays(strays, counts) & (5 * counts >= counts.max())
    numeric = numeric if numeric.any() else counts == counts.max()
    # Among labels, one may well begin with # or %.
    if 10 * strays[0] >= counts[0] and grid.delimiter != " ":
        comments &= ~has_number | is_text[1:][numeric[1:] & (strays[1:] == 0)].any(axis=0)
    usable = kinds.any(axis=0) & ~comments & ~grid.matching(_RULE, is_text[0] & ~has_number)
    width = int(np.bincount(grid.widths[rows]).argmax())
    is_number &= np.isfinite(values)  # A column may be called inf.
    numbers, words = (each[numeric].sum(axis=0, dtype=np.int32) for each in (is_number, is_text))
    return Survey(
        grid, values, kinds, marks, dressed, numeric, comments, usable, numbers, words, width
    )
