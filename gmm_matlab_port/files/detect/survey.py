"""What each cell and each row of a grid is."""

import re
from typing import NamedTuple

import numpy as np

from ...core.arrays import Flags, Floats, Ints, Numbers
from ...errors import GMMError
from ..options import ReadOptions
from ..tables.grid import Grid, count_in_columns
from ..tables.numbers import MISSING, NUMBER, TEXT, parse_grid

_COMMENT = r"^\s*(%|#|//|@(?i:relation|attribute|inputs?|outputs?|data)(\s|$))"  # Weka's too.
_SPREADSHEET_ERROR = r"^\s*#[A-Z/0]+[!?]"
_RULE = r"^[-=_+|:\s]{3,}$"
_SYMBOLS = r"[^\pL\pN]+"
_UNIT_OR_NAME = r"^\W*[%‰°#$€£]\W*$"


class Survey(NamedTuple):
    """What each cell is. Arrays have the grid's shape, or one value for each row."""

    grid: Grid
    values: Floats
    kinds: Numbers
    marks: list[str]
    """Each column's decimal mark."""
    has_units: Flags
    """The columns in which a number has more than digits, such as a percent sign."""
    marked_missing: Flags
    """The cells that hold a mark such as ***."""
    numeric: Flags
    """The columns that hold numbers."""
    comments: Flags
    usable: Flags
    """Rows that are neither blank nor comments."""
    numbers: Numbers
    words: Numbers
    """How many of the numeric columns hold each in a row."""
    widths: Ints
    """The number of cells in each row, without those that delimiters at its end leave empty."""
    width: int
    """The usual one in a row of numbers."""


def are_strays(words: Numbers, numbers: Numbers) -> Flags:
    """Return whether so many words are mistakes among so many numbers, and not a text column."""
    return (words <= numbers) & (words <= 3 + numbers / 10)


def survey_of(grid: Grid, options: ReadOptions) -> Survey:
    """Parse every cell, and tell the comments and the numeric columns."""
    values, kinds, marks, has_units = parse_grid(grid, options.DecimalSeparator)
    is_number = kinds == NUMBER
    has_number = is_number.any(axis=0)
    if not has_number.any():
        raise GMMError(
            f"{grid.source} has no table of numbers. If it should, name its `Delimiter` "
            "or `Sheet`, and remove any units from the cells."
        )
    comments = _comments(grid, kinds[0] == TEXT, has_number)
    rules = grid.matching(_RULE, (kinds[0] == TEXT) & ~has_number)
    rows = has_number & ~comments
    counts = count_in_columns(is_number & rows)
    widths = _without_closing_delimiters(grid, kinds, rows)
    width = int(np.bincount(widths[rows]).argmax())

    may_be_data = (has_number | (widths == width)) & ~comments & ~rules
    marked_missing = _missing_marks(grid, kinds, np.outer(counts > 0, may_be_data), options)
    kinds[marked_missing] = MISSING

    is_text = kinds == TEXT
    strays = count_in_columns(is_text & rows)
    numeric = _numeric_columns(counts, strays)
    if 10 * strays[0] >= counts[0] and grid.delimiter != " ":
        # Among labels, one may well begin with # or %. Its row has no other word for a number.
        has_word = is_text[1:][numeric[1:] & (strays[1:] == 0)].any(axis=0)
        comments &= ~has_number | has_word
    is_number &= np.isfinite(values)  # A column may be called inf.
    return Survey(
        grid,
        values,
        kinds,
        marks,
        has_units,
        marked_missing,
        numeric,
        comments,
        usable=kinds.any(axis=0) & ~comments & ~rules,
        numbers=is_number[numeric].sum(axis=0, dtype=np.int32),
        words=is_text[numeric].sum(axis=0, dtype=np.int32),
        widths=widths,
        width=width,
    )


def _comments(grid: Grid, begins_with_text: Flags, has_number: Flags) -> Flags:
    """Return the lines that begin with % or #, but not with #DIV/0!, nor all with IDs like #17."""
    comments = grid.matching(_COMMENT, begins_with_text)
    comments &= ~grid.matching(_SPREADSHEET_ERROR, comments)
    if grid.delimiter != " ":  # A spreadsheet shows ##### for a number that is too wide.
        comments &= ~grid.matching("^###+$", comments & has_number)
    if (has_number & ~comments).any():
        return comments
    return comments & ~has_number


def _without_closing_delimiters(grid: Grid, kinds: Numbers, rows: Flags) -> Ints:
    """Return each row's width, where '1,2,' has two cells if no such row fills a third."""
    usual = np.bincount(grid.widths[rows]).argmax()
    is_filled = (kinds * (rows & (grid.widths == usual))).any(axis=1)
    filled = np.flatnonzero(is_filled)[-1] + 1
    return grid.widths if filled == usual else np.minimum(grid.widths, filled)


def _missing_marks(grid: Grid, kinds: Numbers, among: Flags, options: ReadOptions) -> Flags:
    """Return the cells that hold the user's marks, or no letter and no digit, such as ***."""
    marks = list(map(re.escape, options.TreatAsMissing))
    if options.finds_marks:
        marks.append(_SYMBOLS)
    among &= (kinds == TEXT) | (kinds == MISSING)
    found = grid.matching(rf"^\s*({'|'.join(marks)})\s*$", among)
    # In a row without numbers, % is the unit of its column.
    return found & ~grid.matching(_UNIT_OR_NAME, found & ~(kinds == NUMBER).any(axis=0))


def _numeric_columns(counts: Ints, strays: Ints) -> Flags:
    """Return the columns with few words and at least a fifth of the fullest one's numbers."""
    numeric = are_strays(strays, counts) & (5 * counts >= counts.max())
    return numeric if numeric.any() else counts == counts.max()
