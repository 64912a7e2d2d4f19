"""Finding the numeric table in a grid. No row or column is dropped without a word."""

import contextlib
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.arrays import Flags, Ints
from ..core.errors import GMMError, listed
from ..core.threads import map_in_order
from .grid import Grid
from .headers import Header, Survey, find_header
from .numerals import BLANK, NUMBER, TEXT, decimal_marks, flags, parse_column
from .table import Column, Table

_COMMENT = r"^\s*(%|#|//)"
_SPREADSHEET_ERROR = r"^\s*#[A-Z/0]+[!?]"
_RULE = r"^[-=_+|:\s]{3,}$"
_TOTAL = r"(?i)^\s*((sub|grand)?[ -]?totals?|合计|总计|小计)\s*:?\s*$"
_CLOSING_STATISTIC = r"(?i)^\s*(sum|mean|average|avg|平均值?)\s*:?\s*$"
_LAST_ROWS = 6


def _matching(kinds: Any, cells: Any, pattern: str) -> Flags:
    """Return which of a column's text cells match."""
    found, places = np.zeros(len(kinds), bool), np.flatnonzero(kinds == TEXT)
    if len(places):
        texts = cells if 4 * len(places) > len(cells) else _take(cells, places)
        matches = flags(pc.match_substring_regex(texts, pattern))
        found[places] = matches[places] if texts is cells else matches
    return found


def _take(cells: Any, rows: Ints) -> Any:
    """Return some rows, touching only the span that holds them."""
    span = cells[int(rows[0]) : int(rows[-1]) + 1]
    return span if len(span) == len(rows) else span.take(rows - rows[0])


def _survey(grid: Grid, decimal: str | None) -> Survey:
    marks = [decimal] * len(grid.columns) if decimal else decimal_marks(grid)
    parsed = list(
        map_in_order(lambda pair: parse_column(*pair), [*zip(grid.columns, marks, strict=True)])
    )
    if not any(NUMBER in column.kinds for column in parsed):
        raise GMMError(
            f"{grid.source} has no table of numbers. If it should, name its Delimiter (--delimiter) "
            "or Sheet (--sheet), and remove any units from the cells."
        )
    kinds, first = np.array([column.kinds for column in parsed]), grid.columns[0]
    is_number, is_text = kinds == NUMBER, kinds == TEXT
    has_number = is_number.any(axis=0)
    comments = _matching(kinds[0], first, _COMMENT) & ~_matching(
        kinds[0], first, _SPREADSHEET_ERROR
    )
    if not (has_number & ~comments).any():  # These are IDs, such as #17.
        comments &= ~has_number
    rules = _matching(kinds[0], first, _RULE) & ~has_number
    rows = has_number & ~comments
    counts = (is_number & rows).sum(axis=1)
    numeric = (counts >= (is_text & rows).sum(axis=1)) & (5 * counts >= counts.max())
    if not numeric[0] and grid.delimiter != " ":  # Among labels, one may well begin with # or %.
        comments &= ~(is_number[numeric].all(axis=0) & numeric.any())
    usable = kinds.any(axis=0) & ~comments & ~rules
    width = None if grid.widths is None else int(np.bincount(grid.widths[rows]).argmax())
    numbers, words = (each[numeric].sum(axis=0, dtype=np.int32) for each in (is_number, is_text))
    values = [column.values for column in parsed]
    return Survey(grid, values, kinds, numeric, comments, usable, numbers, words, width)


def _footer(survey: Survey, body: Flags) -> Flags:
    """Return the closing rows that are notes: set apart, or not shaped like data."""
    footer, rows = (
        np.zeros_like(body),
        np.flatnonzero(body & (survey.numbers > 0) & (survey.words == 0)),
    )
    last = rows[-1] if len(rows) else len(body)
    for row in last + 1 + np.flatnonzero(body[last + 1 :]):
        filled = (survey.kinds[:, row] != BLANK).sum()
        is_apart = not survey.usable[last:row].all() or not survey.has_usual_width(row)
        is_lone = filled == 1 and (survey.kinds[:, last] != BLANK).sum() > 1
        is_note = (is_apart or is_lone) and TEXT in survey.kinds[:, row]
        footer[row] = is_note and survey.numbers[row] < max(
            1, survey.numbers[last] - 1, survey.words[row]
        )
    return footer


def _summaries(survey: Survey, body: Flags) -> Flags:
    """Return the rows of totals and averages."""
    found, closing = np.zeros_like(body), np.flatnonzero(body)[-_LAST_ROWS:]
    for kinds, cells in zip(survey.kinds, survey.grid.columns, strict=True):
        if TEXT not in kinds[body]:
            continue
        totals, statistics = (
            _matching(kinds, cells, p) & body for p in (_TOTAL, _CLOSING_STATISTIC)
        )
        if 4 * totals.sum() <= body.sum():  # Otherwise it is the name of a category.
            found |= totals
        if statistics.sum() == statistics[closing].sum() <= 2:
            found |= statistics
    rows = np.flatnonzero(body & ~found)
    if len(rows) >= 10:  # A last row of sums needs no label to be known.
        columns = [survey.values[j] for j in np.flatnonzero(survey.kinds[:, rows[-1]] == NUMBER)]
        found[rows[-1]] = bool(columns) and all(_ends_in_its_sum(c[rows]) for c in columns)
    return found


def _ends_in_its_sum(values: Any) -> bool:
    return bool(np.isfinite(values[-1]) and values[-1]) and np.isclose(
        np.nansum(values[:-1]), values[-1], 1e-6, 0
    )


def _repeated_headers(survey: Survey, header: Header, body: Flags) -> Flags:
    found = np.zeros_like(body)
    if header.row is not None:
        names = survey.grid.row(header.row)
        for row in np.flatnonzero(
            body & (survey.words == survey.words[header.row]) & (survey.words > 0)
        ):
            found[row] = survey.grid.row(row) == names
    return found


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
            f"{grid.source}, {grid.place(row)} has {grid.widths[row]} cells where most have {width}, "
            "so its values cannot be assigned to columns. Put quotes around a cell that holds the "
            "delimiter, and write NaN for a missing value."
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
        _take(grid.columns[j], rows),
    )
    numbers, strays = (kinds == NUMBER).sum(), np.flatnonzero(kinds == TEXT)
    if grid.originals:
        with contextlib.suppress(pa.ArrowException, OverflowError):  # Mixed types stay text.
            typed = pa.chunked_array([pa.array([grid.originals[j][row] for row in rows])])
            cells = cells if pa.types.is_null(typed.type) else typed
    if len(strays) == 0:
        texts = _take(grid.columns[j], rows[:1000])
        is_code = flags(pc.match_substring_regex(texts, r"^0\d{2,}$")).any()
        is_code &= len(pc.utf8_length(texts).drop_null().unique()) == 1
        return Column(name, cells, values, "an ID" if is_code and survey.numeric.sum() > 1 else "")
    row = rows[strays[0]]
    word = grid.row(row)[j][:40]
    if numbers < len(strays):
        return Column(name, cells, left_out=f"text such as {word!r}")
    more = f", like {len(strays) - 1} more" if len(strays) > 1 else ""
    fault = (
        f"{grid.place(row)} holds {word!r}, which is not a number{more}. Correct it, empty the cell "
        "if the value is missing, or choose other Columns (--columns)."
    )
    return Column(name, cells, values, fault=fault)


def find_table(grid: Grid, header_lines: int | None, decimal: str | None) -> Table:
    """Return the table among titles, comments, blank rows and totals."""
    survey = _survey(grid, decimal)
    header = find_header(survey, header_lines)
    body = survey.usable.copy()
    body[: header.start] = False
    first = int(body.argmax())
    if header.row == first - 1 and set(grid.row(first)) <= {
        "",
        "-",
    }:  # Units, of which there are none.
        body[first] = False
    titles = survey.usable & ~body
    comments = survey.comments.copy()
    if header.row is not None:
        titles[header.row] = comments[header.row] = False
    skipped = {"above the table": titles, "comments": comments}
    skipped["the header again"] = _repeated_headers(survey, header, body)
    body &= ~skipped["the header again"]
    for reason, find in (("totals or averages", _summaries), ("notes below the table", _footer)):
        skipped[reason] = find(survey, body)
        body &= ~skipped[reason]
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
    if header.row is not None and header_lines is None and survey.numbers[header.row]:
        notes.append(f"The numbers in {grid.place(header.row)} were taken for the columns' names.")
    names = header.names or ("",) * len(grid.columns)
    kept = [
        j for j, name in enumerate(names) if name or (survey.kinds[j].astype(bool) & body).any()
    ]
    return Table(grid.source, [_column(survey, j, names[j], rows) for j in kept], notes)
