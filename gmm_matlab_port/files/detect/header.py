"""Where the numbers begin, and which row above them holds the names."""

import re
from itertools import compress, takewhile

import numpy as np

from ...errors import GMMError
from ..options import ReadOptions
from .names import Header, named, named_by_comments, named_by_two_rows
from .numeric_names import is_size, numbers_are_names
from .survey import Survey

_UNIT = re.compile(r"[(\[].*[)\]]|[cmkµn]?[mgsl]|min|h|°[CF]|%|units?|avg|smp|-|", re.IGNORECASE)
_NOT_DETECTED = re.compile(r"(?i)[<>≤≥] ?([\d.,]+|lo[dq])|n\.?d\.?|bdl|undetermined")


def find_header(survey: Survey, options: ReadOptions) -> Header:
    """Find the names and the first row of data, below any lines that the user counts out."""
    keeps_numbers = options.keeps_numbers
    has_names = options.ReadVariableNames
    if options.NumHeaderLines is has_names is None:
        return _without_lost_numbers(survey, _detected(survey, keeps_numbers), keeps_numbers)
    lines = options.NumHeaderLines or 0
    survey_below = _from_row(survey, lines)
    if not survey_below.usable.any() or has_names is False:
        return Header(lines)
    first = int(survey_below.usable.argmax())
    if has_names:
        return named(survey, first)
    if survey.words[first] and not survey.numbers[first]:
        return _detected(survey_below, keeps_numbers)
    # The commands also take a count that includes the names.
    above = np.flatnonzero((survey.usable | survey.comments)[:lines])
    if not keeps_numbers and len(above) and _fits_as_names(survey, above[-1]):
        return named(survey, above[-1])._replace(start=lines)
    return Header(lines)


def _from_row(survey: Survey, row: int) -> Survey:
    usable = survey.usable.copy()
    usable[:row] = False
    return survey._replace(usable=usable)


def _without_lost_numbers(survey: Survey, header: Header, keeps_numbers: bool) -> Header:
    """Leave in the data a row of numbers that was taken for names, or else say that it was."""
    row = header.row
    if row is None or not survey.numbers[row]:
        return header
    place = survey.grid.place(row)
    if keeps_numbers and not survey.comments[row]:
        note = (
            f"Kept {place} as data, as MATLAB does, but it may hold names. "
            "`ReadVariableNames=True` or `Columns='auto'` takes it so."
        )
        return Header(row, note=note)
    return header._replace(
        note=f"The numbers in {place} were taken for the columns' names; "
        "`NumHeaderLines=0` makes them data."
    )


def _detected(survey: Survey, keeps_numbers: bool) -> Header:
    """Find the first full row of numbers, and look for the names above it."""
    first = int(survey.usable.argmax())
    if is_size(survey, first):
        if keeps_numbers and survey.widths[first] == survey.width:
            note = f"Kept {survey.grid.place(first)} as data, but it may give the table's size."
            return Header(first, note=note)
        survey = _from_row(survey, first + 1)
    is_clean = survey.usable & (survey.words == 0) & (survey.numbers > 0)
    if not is_clean.any():
        return Header(0)
    is_full = is_clean & (survey.numbers >= np.median(survey.numbers[is_clean]))
    first_full = is_full.argmax()
    wordy = np.flatnonzero((survey.usable & (survey.words > 0))[:first_full]).tolist()
    if not (wordy and _fits_as_names(survey, wordy[-1])):
        for row in np.flatnonzero(is_clean[: first_full + 1])[-2:]:
            if numbers_are_names(survey, row):
                return named(survey, row)
    return _among_words(survey, wordy, keeps_numbers)


def _among_words(survey: Survey, wordy: list[int], keeps_numbers: bool) -> Header:
    """Go up through the rows with words: past data with a stray word, to the names or a title."""
    for row in reversed(wordy):
        if not _looks_like_data(survey, row):
            return _at_names_or_units(survey, row, wordy)
        stands_apart = not (survey.usable[row + 1] or survey.comments[row + 1])
        is_title = stands_apart or survey.widths[row] != survey.width
        if is_title:
            return named_by_comments(survey, row + 1)
    if not wordy:
        return named_by_comments(survey, 0)
    if keeps_numbers:
        return Header(row)
    preview = ", ".join(survey.grid.row(row)[:6]).strip(", ")
    raise GMMError(
        f"{survey.grid.source}, {survey.grid.place(row)}: {preview!r} could be a header or data "
        "with a stray word. Correct it, or count it among the `NumHeaderLines`."
    )


def _at_names_or_units(survey: Survey, row: int, wordy: list[int]) -> Header:
    """Return the header that ends with a row of words. Above units, the most varied row names."""
    above = reversed(range(row))
    upper = list(takewhile(lambda i: i in wordy and _fits_as_names(survey, i), above))
    if upper and _looks_like_units(survey, row):
        return named_by_two_rows(survey, max(upper, key=lambda i: _count_names(survey, i)), row)
    if _fits_as_names(survey, row):
        return named(survey, row)
    return named_by_comments(survey, row + 1)


def _fits_as_names(survey: Survey, row: int) -> bool:
    """Return whether a row of words spans the table, as a title does not."""
    surplus = survey.widths[row] - survey.width
    if surplus < -1 or (surplus > 0 and survey.grid.delimiter == " "):
        return False
    filled = np.flatnonzero(survey.kinds[:, row])
    is_lone_title = len(filled) == 1 and filled[0] <= survey.numeric.argmax()
    return survey.numeric.sum() == 1 or not is_lone_title


def _looks_like_data(survey: Survey, row: int) -> bool:
    """Recognize an observation with words for numbers, as in '2.5,oops' or 'Blank,<0.5,n.d.'."""
    if survey.numbers[row]:
        return not numbers_are_names(survey, row)
    return all(map(_NOT_DETECTED.fullmatch, _in_numeric_columns(survey, row)))


def _looks_like_units(survey: Survey, row: int) -> bool:
    """Recognize '(cm),(kg)', or 'x,y,x,y', whose repeats cannot be whole names."""
    cells = _in_numeric_columns(survey, row)
    units = list(filter(_UNIT.fullmatch, cells))
    return len(set(cells)) < len(cells) or 2 * len(units) >= len(cells)


def _count_names(survey: Survey, row: int) -> int:
    return sum(not _UNIT.fullmatch(cell) for cell in set(_in_numeric_columns(survey, row)))


def _in_numeric_columns(survey: Survey, row: int) -> list[str]:
    return list(compress(survey.grid.row(row), survey.numeric))
