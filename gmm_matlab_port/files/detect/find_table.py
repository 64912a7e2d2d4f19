"""Finding the table in a grid. No row or column is dropped without a word."""

from collections import Counter
from itertools import compress

import numpy as np

from ...core.arrays import Flags, Ints
from ...errors import GMMError
from ..options import ReadOptions
from ..table import ID, WORDS, Column, Layout, Table
from ..tables.grid import Grid, count_in_columns, index_of
from ..tables.numbers import BLANK, NUMBER, TEXT
from .checks import check_decimal_commas, check_last_number, check_units, check_widths
from .header import find_header
from .names import Header
from .skipped_rows import sort_rows
from .survey import Survey, are_strays, survey_of

_GLANCE = 200
_PADDED = r"""^\s*(="|')?\+?0\d{2,}"?\s*$"""


def find_table(grid: Grid, options: ReadOptions) -> Table:
    """Find the table among titles, comments, blank rows and summaries."""
    survey = survey_of(grid, options)
    header = find_header(survey, options)
    data, summaries, notes = sort_rows(survey, header, options)
    rows = np.flatnonzero(data)
    if len(rows) == 0:
        raise GMMError(f"{grid.source} has no rows of numbers below its header.")
    check_decimal_commas(survey, header, rows)
    notes += check_widths(survey, header, data)
    notes += check_last_number(survey, rows)
    notes += filter(None, [header.note])
    notes += check_units(survey, header, data)

    blanks = (survey.kinds.max(axis=0) == BLANK) & grid.blanks_are_rows
    blanks[: header.start] = False
    is_range = options.Range is not None
    if is_range:  # Columns that are read one by one must stay in step, so empty rows are data.
        data |= blanks
    blanks[rows[-1] :] = False
    blanks[: rows[0] if header.row is None else 0] = False
    blanks &= ~data
    kept = data | summaries | blanks
    marks = list(compress(survey.marks, survey.numeric))
    layout = Layout(
        grid.delimiter,
        max(".,", key=marks.count) if grid.delimiter else ".",
        np.flatnonzero(data[kept]) if (kept != data).any() else slice(None),
        grid.place(*np.flatnonzero(blanks)) if blanks.any() else "",
    )
    columns, missing = _columns(survey, header, data, kept, is_range)
    table = Table(grid.source, columns, notes, layout=layout, missing=missing)
    if len(columns) == len(survey.values) and not any(column.fault for column in columns):
        table.matrix = survey.values[:, index_of(data)].T
    return table


def _columns(
    survey: Survey, header: Header, data: Flags, kept: Flags, is_range: bool
) -> tuple[list[Column], Counter[str]]:
    """Return the columns, with the rows that outputs keep, and their marks for missing values."""
    grid = survey.grid
    index = index_of(kept)
    is_stray = (survey.kinds == TEXT) & data
    is_number = (survey.kinds == NUMBER) & data
    strays = count_in_columns(is_stray)
    numbers = count_in_columns(is_number)
    is_numeric = are_strays(strays, numbers)
    headings = (header.names + ("",) * len(numbers))[: len(numbers)]
    names = [" ".join(heading.strip("\"'").split()) for heading in headings]
    is_filled = survey.kinds[:, index].any(axis=1) | np.array(names, bool) | is_range
    is_padded = _padded_codes(survey, is_number, int(kept.argmax()))
    is_aside = _notes_beside(is_filled, numbers)

    filled = np.flatnonzero(is_filled)
    columns = []
    # As in MATLAB, a sheet's table begins at its first filled column.
    for j in range(0 if grid.delimiter else filled[0], filled[-1] + 1):
        reason = "notes beside the table" if is_aside[j] else ID if is_padded[j] else ""
        column = Column(names[j], None, survey.values[j, index], reason, heading=headings[j])
        if grid.originals is not None:
            column.cells = grid.originals[j, index]
        else:
            cells = grid.column(j)
            column.cells = cells[index] if isinstance(index, slice) else cells.take(index)
            column.mark = survey.marks[j]
        if strays[j]:
            row = int(is_stray[j].argmax())
            word = grid.column(j)[row].as_py().strip()[:40]
            more = f", like {strays[j] - 1:,} more" if strays[j] > 1 else ""
            column.fault = f"{grid.place(row)} holds {word!r}, which is not a number{more}"
            if not is_numeric[j]:
                column.left_out = f"{WORDS} such as {word!r}"
        columns.append(column)
    is_mark = survey.marked_missing & data & is_numeric[:, None]
    marks = grid.cells.take(np.flatnonzero(is_mark)).to_pylist()
    return columns, Counter(repr(mark.strip()) for mark in marks)


def _padded_codes(survey: Survey, is_number: Flags, first: int) -> Flags:
    """Return the columns of codes such as 0071, unless all are so, for a fixed width."""
    top = survey.values[:, [first]]
    among = is_number & (top == np.floor(top))
    among[:, first + _GLANCE :] = False
    is_padded = survey.grid.matching(_PADDED, among).any(axis=1)
    return is_padded & (is_padded.sum() < is_number.any(axis=1).sum())


def _notes_beside(is_filled: Flags, numbers: Ints) -> Flags:
    """Return the columns with a few numbers to the right of the table, beyond an empty column."""
    is_beyond_gap = np.logical_or.accumulate(~is_filled & (numbers.cumsum() > 0))
    return is_beyond_gap & (numbers > 0) & (5 * numbers < numbers.max())
