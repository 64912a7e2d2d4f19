"""Finding the table in a grid. No row or column is dropped without a word."""

import re

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags, Ints
from ...errors import GMMError
from ..options import ReadOptions
from ..table import ID, WORDS, Column, Layout, Table
from ..tables.grid import Grid, count_in_columns, flags, index_of
from ..tables.numbers import BLANK, CURRENCIES, NUMBER, TEXT
from .header import Header, find_header
from .skipped_rows import sort_rows
from .survey import Survey, are_strays, survey_of

_GLANCE = 200


def find_table(grid: Grid, options: ReadOptions) -> Table:
    """Find the table among titles, comments, blank rows and summaries."""
    survey = survey_of(grid, options.DecimalSeparator)
    header = find_header(survey, options)
    data, summaries, notes = sort_rows(survey, header, options)
    rows = np.flatnonzero(data)
    if len(rows) == 0:
        raise GMMError(f"{grid.source} has no rows of numbers below its header.")
    _check_decimal_commas(survey, header, rows)
    notes += _check_widths(survey, header, data) + _check_last_number(survey, rows)
    notes += filter(None, [header.note, _mixed_signs(survey, data)])

    blanks = (survey.kinds.max(axis=0) == BLANK) & grid.blanks_are_rows
    if options.Range is not None:
        # Columns that are read one by one must stay in step, so an empty row is an observation.
        blanks[: 0 if header.row is None and options.NumHeaderLines == 0 else header.start] = False
        data |= blanks
        blanks[:] = False
    blanks[: rows[0] if header.row is None else header.start] = blanks[rows[-1] :] = False
    kept = data | summaries | blanks
    marks = [survey.marks[j] for j in np.flatnonzero(survey.numeric)]
    layout = Layout(
        grid.delimiter,
        max(".,", key=marks.count) if grid.delimiter else ".",
        np.flatnonzero(data[kept]) if (kept != data).any() else slice(None),
        grid.place(*np.flatnonzero(blanks)) if blanks.any() else "",
    )
    columns = _columns(survey, header, data, kept, is_range=options.Range is not None)
    index = index_of(data)
    is_matrix = len(columns) == len(survey.values) and not any(c.fault for c in columns)
    matrix = survey.values[:, index].T if is_matrix and isinstance(index, slice) else None
    return Table(grid.source, columns, notes, matrix, layout)


def _check_widths(survey: Survey, header: Header, data: Flags) -> list[str]:
    """Refuse rows whose cells cannot be assigned to columns, and note those that end early."""
    grid, width = survey.grid, survey.width
    named = max((j + 1 for j, name in enumerate(header.names) if name), default=0)
    # Cells beyond the table are harmless only if they are blank.
    is_long = survey.kinds[max(width, named) :].any(axis=0) & data
    short = np.flatnonzero((grid.widths < width) & data)
    if len(short) and short[-1] == len(grid.widths) - 1 and grid.ends_abruptly:
        raise GMMError(
            f"{grid.source} ends in the middle of {grid.place(short[-1])}, so it was probably "
            "truncated. Copy it again, or remove that line."
        )
    if is_long.any() or (len(short) and grid.delimiter == " "):
        row = int(is_long.argmax()) if is_long.any() else short[0]
        raise GMMError(
            f"{grid.source}, {grid.place(row)} has {grid.widths[row]} cells where most have "
            f"{width}, so its values cannot be assigned to columns. Put quotes around a cell that "
            "holds the delimiter, and write NaN for a missing value. NumHeaderLines "
            "(--header-lines) skips lines above the table."
        )
    if len(short):
        return [f"Cells missing at the end of {grid.place(*short)} count as missing values."]
    return []


def _check_last_number(survey: Survey, rows: Ints) -> list[str]:
    """Note a last number that has no line end after it, and may have lost digits."""
    grid, j = survey.grid, survey.grid.widths[-1] - 1
    if (
        not grid.ends_abruptly
        or rows[-1] != grid.shape[1] - 1
        or not survey.numeric[j : j + 1].any()
    ):
        return []
    cells = grid.column(j).take(rows[-_GLANCE:]).fill_null("").to_pylist()
    # Digits after the twelfth do not matter, and a decimal mark shows that those before are whole.
    texts = [re.sub(r"(\d{12})\d+", r"\1", cell.strip().lstrip("+-")) for cell in cells]
    if (mark := survey.marks[j]) in texts[-1]:
        texts = [text.partition(mark)[2] for text in texts]
    if len(texts[-1]) == max(map(len, texts)):
        return []
    return [
        f"The last cell, {cells[-1]!r} in {grid.place(rows[-1])}, has no line end, and is shorter "
        "than some above it. Check that the file was not truncated."
    ]


def _mixed_signs(survey: Survey, data: Flags) -> str:
    """Note a column whose numbers are in different units, as far as their signs show."""
    grid = survey.grid
    for j in np.flatnonzero(survey.dressed & survey.numeric).tolist():
        counts, cells = data & (survey.kinds[j] == NUMBER) & (survey.values[j] != 0), grid.column(j)
        percent, *money = (counts & flags(pc.match_substring(cells, s)) for s in f"%{CURRENCIES}")
        if len(rarer := min(map(np.flatnonzero, (counts & ~percent, percent)), key=len)):
            return (
                f"Only some numbers in column {j + 1} have a percent sign, and only those were "
                f"divided by 100. Check {grid.place(*rarer)}."
            )
        if len(firsts := sorted(rows.argmax() for rows in money if rows.any())) > 1:
            return f"Column {j + 1} mixes currencies, unconverted. Check {grid.place(*firsts)}."
    return ""


def _check_decimal_commas(survey: Survey, header: Header, rows: Ints) -> None:
    """Refuse a file with a comma both between columns and, unquoted, inside its numbers."""
    grid, first = survey.grid, rows[:_GLANCE]
    above = np.flatnonzero((survey.usable & (survey.words > 0))[: rows[0]])
    if grid.delimiter != "," or not len(above):
        return
    filled = survey.kinds[:, first].any(axis=1).sum()
    if 2 <= (named := grid.widths[above[-1]]) < min(filled, survey.width):
        values = survey.values[:, first][survey.numeric]
        has_row_names = header.names and (not survey.numeric[0] or (np.diff(values[0]) == 1).all())
        if not (values > np.floor(values)).any() and not has_row_names:
            raise GMMError(
                f"{grid.source} names {named} columns, but its rows have {survey.width} cells. If "
                "the numbers have decimal commas, save it with semicolons between the columns."
            )


def _columns(
    survey: Survey, header: Header, data: Flags, kept: Flags, is_range: bool
) -> list[Column]:
    """Return the columns, with the cells of the rows that outputs keep."""
    grid, index, first = survey.grid, index_of(kept), int(kept.argmax())
    is_stray, is_number = ((survey.kinds == kind) & data for kind in (TEXT, NUMBER))
    strays, numbers = count_in_columns(is_stray), count_in_columns(is_number)
    is_numeric = are_strays(strays, numbers)
    is_number[:, first + _GLANCE :] = False
    is_number[survey.values[:, first] != np.floor(survey.values[:, first])] = False
    is_padded = grid.matching(r"""^\s*(="|')?\+?0\d{2,}"?\s*$""", is_number).any(axis=1)
    is_padded &= numbers.astype(bool).sum() > is_padded.sum()  # Or it is only a fixed width.

    headings = header.names or ("",) * grid.shape[0]
    names = [" ".join(name.strip("\"'").split()) for name in headings]
    is_filled = survey.kinds[:, index].any(axis=1) | np.array(names, bool)
    is_aside = np.logical_or.accumulate(~is_filled & (numbers.cumsum() > 0))
    is_aside &= (numbers > 0) & (5 * numbers < numbers.max())
    filled = np.flatnonzero(is_filled | is_range)
    columns = []
    # As in MATLAB, a sheet's table begins at its first filled column.
    for j in range(0 if grid.delimiter else filled[0], filled[-1] + 1):
        reason = "notes beside the table" if is_aside[j] else ID if is_padded[j] else ""
        column = Column(names[j], None, survey.values[j, index], reason)
        if grid.originals is not None:
            column.cells = grid.originals[j, index]
        else:
            cells, column.mark = grid.column(j), survey.marks[j]
            column.cells = cells[index] if isinstance(index, slice) else cells.take(index)
        column.heading = headings[j]
        if strays[j]:
            row = int(is_stray[j].argmax())
            word = grid.column(j)[row].as_py().strip()[:40]
            more = f", like {strays[j] - 1:,} more" if strays[j] > 1 else ""
            column.left_out = column.left_out if is_numeric[j] else f"{WORDS} such as {word!r}"
            column.fault = f"{grid.place(row)} holds {word!r}, which is not a number{more}"
        columns.append(column)
    return columns
