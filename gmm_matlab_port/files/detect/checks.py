"""Signs that a table is damaged, or does not mean what it seems to. Each raises or yields notes."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags, Ints
from ...errors import GMMError
from ..tables.grid import flags
from ..tables.numbers import CURRENCIES, NUMBER
from .names import Header
from .survey import Survey
from .whole_numbers import has_fractions

_GLANCE = 200


def check_decimal_commas(survey: Survey, header: Header, rows: Ints) -> None:
    """Refuse 'x,y' above '1,5,2,25', with commas both between the columns and in the numbers."""
    above = np.flatnonzero((survey.usable & (survey.words > 0))[: rows[0]])
    if survey.grid.delimiter != "," or not len(above):
        return
    first_rows = rows[:_GLANCE]
    n_names = survey.widths[above[-1]]
    if not 2 <= n_names < survey.kinds[: survey.width, first_rows].any(axis=1).sum():
        return
    values = survey.values[:, first_rows][survey.numeric]
    has_row_names = header.names and (not survey.numeric[0] or (np.diff(values[0]) == 1).all())
    if not has_fractions(values) and not has_row_names:
        raise GMMError(
            f"{survey.grid.source} names {n_names} columns, but its rows have {survey.width} "
            "cells. If the numbers have decimal commas, save it with semicolons between the "
            "columns."
        )


def check_widths(survey: Survey, header: Header, data: Flags) -> Iterator[str]:
    """Refuse rows whose cells cannot be assigned to columns, and note those that end early."""
    grid = survey.grid
    usual = np.bincount(grid.widths[data]).argmax()
    last_named = max((j + 1 for j, name in enumerate(header.names) if name), default=0)
    is_short = (survey.widths < survey.width) & data
    if is_short[-1] and grid.ends_abruptly:
        raise GMMError(
            f"{grid.source} ends in the middle of {grid.place(len(data) - 1)}, so it was probably "
            "truncated. Copy it again, or remove that line."
        )
    # Cells beyond the table are harmless only if they are blank.
    is_wrong = survey.kinds[max(usual, last_named) :].any(axis=0) & data
    if grid.delimiter == " ":
        is_wrong |= is_short
    if is_wrong.any():
        row = int(is_wrong.argmax())
        raise GMMError(
            f"{grid.source}, {grid.place(row)} has {grid.widths[row]} cells where most have "
            f"{usual}, so its values cannot be assigned to columns. Put quotes around a cell that "
            "holds the delimiter, and write NaN for a missing value. `NumHeaderLines` "
            "skips lines above the table."
        )
    if is_short.any():
        place = grid.place(*np.flatnonzero(is_short))
        yield f"Cells missing at the end of {place} count as missing values."


def check_last_number(survey: Survey, rows: Ints) -> Iterator[str]:
    """Note a last number that has no line end after it, and may have lost digits."""
    grid = survey.grid
    j = grid.widths[-1] - 1
    ends_in_data = grid.ends_abruptly and rows[-1] == grid.shape[1] - 1
    if not (ends_in_data and survey.numeric[j : j + 1].any()):
        return
    cells = grid.column(j).take(rows[-_GLANCE:]).fill_null("").to_pylist()
    # Digits after the twelfth do not matter, and a decimal mark shows that those before are whole.
    texts = [re.sub(r"(\d{12})\d+", r"\1", cell.strip().lstrip("+-")) for cell in cells]
    if survey.marks[j] in texts[-1]:
        texts = [text.partition(survey.marks[j])[2] for text in texts]
    if len(texts[-1]) < max(map(len, texts)):
        yield (
            f"The last cell, {cells[-1]!r} in {grid.place(rows[-1])}, has no line end, and is "
            "shorter than some above it. Check that the file was not truncated."
        )


def check_units(survey: Survey, header: Header, data: Flags) -> Iterator[str]:
    """Note a column with 15 beside 12%, or with $12 beside 14 €."""
    grid = survey.grid
    for j in np.flatnonzero(survey.has_units & survey.numeric).tolist():
        label = f"column {header.names[j]!r}" if any(header.names[j : j + 1]) else f"column {j + 1}"
        matters = data & (survey.kinds[j] == NUMBER) & (survey.values[j] != 0)
        percent, *currencies = (
            matters & flags(pc.match_substring(grid.column(j), sign)) for sign in f"%{CURRENCIES}"
        )
        rarer = np.flatnonzero(min(matters & ~percent, percent, key=np.count_nonzero))
        if len(rarer):
            yield (
                f"Only some numbers in {label} have a percent sign, and only those were divided "
                f"by 100. Check {grid.place(*rarer)}."
            )
        firsts = sorted(rows.argmax() for rows in currencies if rows.any())
        if len(firsts) > 1:
            yield f"Currencies are mixed in {label}, unconverted. Check {grid.place(*firsts)}."
