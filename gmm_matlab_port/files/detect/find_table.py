"""Finding the numeric table in a grid. No row or column is dropped without a word."""

import contextlib
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import Ints
from ...errors import GMMError, listed
from ..grid import Grid
from ..table import Column, Layout, Table
from .header import Header, find_header
from .numbers import NUMBER, TEXT, flags
from .skipped_rows import sort_rows
from .survey import Survey, survey_of, take_rows


class Found(NamedTuple):
    """A table, and the rows and columns of the grid that it came from."""

    table: Table
    survey: Survey
    rows: Ints
    places: list[int]


def find_table(grid: Grid, header_lines: int | None, decimal: str | None) -> Found:
    """Find the table among titles, comments, blank rows and totals."""
    survey = survey_of(grid, decimal)
    header = find_header(survey, header_lines)
    body, skipped, doubtful = sort_rows(survey, header)
    rows = np.flatnonzero(body)
    if len(rows) == 0:
        raise GMMError(f"{grid.source} has no rows of numbers below its header.")

    _check_decimal_commas(survey, header, rows)
    notes = _check_widths(survey, header, rows)
    notes += [
        f"Skipped {_lines(grid, np.flatnonzero(lines))}: {reason}."
        for reason, lines in skipped.items()
        if lines.any()
    ]
    if doubtful.any():
        notes.append(f"Kept {_lines(grid, np.flatnonzero(doubtful))} as data; check for totals.")
    if header.row is not None and header_lines is None and survey.numbers[header.row]:
        notes.append(f"The numbers in {grid.place(header.row)} were taken for the columns' names.")
    names = header.names or ("",) * len(grid.columns)
    places = [j for j, name in enumerate(names) if name or survey.kinds[j][body].any()]
    columns = [_column(survey, j, names[j], rows) for j in places]
    table = Table(grid.source, columns, notes, layout=_layout(survey, header, rows, decimal))
    return Found(table, survey, rows, places)


def _layout(survey: Survey, header: Header, rows: Ints, decimal: str | None) -> Layout:
    grid, numeric = survey.grid, np.flatnonzero(survey.numeric)
    first = rows[0] if header.row is None else header.start
    blanks = first + np.flatnonzero(~survey.kinds[:, first : rows[-1]].any(axis=0))
    blanks = blanks if grid.blanks_are_rows else blanks[:0]
    # Whole numbers show no mark, but semicolons are there to leave the comma free for it.
    has_commas = any(survey.marks[j] == "," for j in numeric) or (
        grid.delimiter == ";"
        and decimal is None
        and not any(flags(pc.match_substring(grid.columns[j], "."))[rows].any() for j in numeric)
    )
    return Layout(
        grid.delimiter,
        "," if has_commas and grid.delimiter else ".",
        np.searchsorted(rows, blanks).tolist(),
        _lines(grid, blanks) if len(blanks) else "",
    )


def _check_widths(survey: Survey, header: Header, rows: Ints) -> list[str]:
    """Refuse rows whose cells cannot be assigned to columns, and note those that end early."""
    grid, width = survey.grid, survey.width
    if grid.widths is None or width is None:
        return []
    named = max((j + 1 for j, name in enumerate(header.names) if name), default=0)
    widths, extent = grid.widths[rows], max(width, named)
    # Cells beyond the table are harmless only if they are blank.
    is_long = survey.kinds[extent:, rows].any(axis=0)
    short = rows[widths < width]
    if len(short) and short[-1] == len(grid.widths) - 1 and grid.ends_abruptly:
        raise GMMError(
            f"{grid.source} ends in the middle of {grid.place(short[-1])}, so it was probably "
            "truncated. Copy it again, or remove that line."
        )
    if is_long.any() or (len(short) and grid.delimiter == " "):
        row = rows[is_long.argmax()] if is_long.any() else short[0]
        raise GMMError(
            f"{grid.source}, {grid.place(row)} has {grid.widths[row]} cells where most have "
            f"{width}, so its values cannot be assigned to columns. Put quotes around a cell that "
            "holds the delimiter, and write NaN for a missing value."
        )
    if len(short):
        return [f"Cells missing at the end of {_lines(grid, short)} count as missing values."]
    return []


def _check_decimal_commas(survey: Survey, header: Header, rows: Ints) -> None:
    """Refuse a file with a comma both between columns and, unquoted, inside its numbers."""
    grid = survey.grid
    above = np.flatnonzero((survey.usable & (survey.words > 0))[: rows[0]])
    if grid.delimiter != "," or grid.widths is None or not len(above):
        return
    if 2 <= (named := grid.widths[above[-1]]) < survey.kinds[:, rows[:200]].any(axis=1).sum():
        values = np.array([survey.values[j][rows[:200]] for j in np.flatnonzero(survey.numeric)])
        if not (values % 1 > 0).any() and not (header.names and (np.diff(values[0]) == 1).all()):
            raise GMMError(
                f"{grid.source} names {named} columns, but its rows have {survey.width} cells. If "
                "the numbers have decimal commas, save it with semicolons between the columns."
            )


def _lines(grid: Grid, rows: Ints) -> str:
    noun = grid.place(0).split()[0]
    return f"{noun}{'s' if len(rows) > 1 else ''} {listed(rows + 1, most=6)}"


def _column(survey: Survey, j: int, name: str, rows: Ints) -> Column:
    grid = survey.grid
    index: Any = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows
    kinds, values, cells = (
        survey.kinds[j, index],
        survey.values[j][index],
        take_rows(grid.columns[j], rows),
    )
    numbers, strays = (kinds == NUMBER).sum(), np.flatnonzero(kinds == TEXT)
    if grid.originals:
        originals = [grid.originals[j][row] for row in rows]
        types = set(map(type, originals)) - {type(None)}
        if len(types) == 1 or types == {int, float}:  # Mixed types stay text.
            with contextlib.suppress(pa.ArrowException, OverflowError):
                cells = pa.chunked_array([pa.array(originals)])
    if len(strays) == 0:
        texts = take_rows(grid.columns[j], rows[:1000])
        is_code = flags(pc.match_substring_regex(texts, r"^0\d{2,}$")).any()
        is_code &= len(pc.utf8_length(texts).drop_null().unique()) == 1
        return Column(name, cells, values, "an ID" if is_code and survey.numeric.sum() > 1 else "")
    row = rows[strays[0]]
    word = grid.row(row)[j][:40]
    if numbers < len(strays):
        return Column(name, cells, left_out=f"text such as {word!r}")
    more = f", like {len(strays) - 1} more" if len(strays) > 1 else ""
    fault = (
        f"{grid.place(row)} holds {word!r}, which is not a number{more}. Correct it, empty the "
        "cell if the value is missing, or choose other Columns (--columns)."
    )
    return Column(name, cells, values, fault=fault)
