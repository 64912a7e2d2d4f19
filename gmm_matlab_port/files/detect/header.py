"""Where the numbers begin, and what their columns are called."""

import re
from typing import NamedTuple

import numpy as np

from ...errors import GMMError
from .numbers import BLANK, MISSING, NUMBER, TEXT
from .survey import Survey

_UNIT = re.compile(r"[(\[].*[)\]]|[cmkµn]?[mgsl]|min|h|°[CF]|%|units?|-|", re.IGNORECASE)
_GLANCE, _LEAST_FOR_SPREAD = 200, 20


class Header(NamedTuple):
    """The first row that may be data, the row of names if there is one, and the names."""

    start: int
    row: int | None = None
    names: tuple[str, ...] = ()


def find_header(survey: Survey, lines: int | None) -> Header:
    """Find the header, given the number of lines above the data or not."""
    if lines is not None:
        above = np.flatnonzero((survey.usable | survey.comments)[:lines])
        return _named(survey, above[-1], lines) if len(above) else Header(lines)
    clean = survey.usable & (survey.words == 0) & (survey.numbers > 0)
    if not clean.any():
        return Header(0)
    anchor = int((clean & (survey.numbers >= np.median(survey.numbers[clean]))).argmax())
    for row in np.flatnonzero(survey.usable[: anchor + 1])[-2:]:
        if _heads_an_index(survey, row):
            return _named(survey, row, row + 1)
    wordy = np.flatnonzero((survey.usable & (survey.words > 0))[:anchor])

    # A row of both words and numbers is a header, a title, or data with a stray word.
    while len(wordy) and survey.numbers[row := wordy[-1]] and not _counts_upward(survey, row):
        if not (survey.has_usual_width(row) and survey.usable[row + 1]):
            return _unnamed(survey, row + 1, anchor)
        wordy = wordy[:-1]
        if not len(wordy):
            raise GMMError(
                f"{survey.grid.source}, {survey.grid.place(row)}: {_preview(survey, row)} could be "
                "a header or data with a stray word. Correct it, or give the number of lines above "
                "the data with NumHeaderLines (--header-lines)."
            )
    if not len(wordy):
        return (
            _named(survey, anchor, anchor + 1)
            if _counts_upward(survey, anchor)
            else _unnamed(survey, 0, anchor)
        )
    row = wordy[-1]
    if row - 1 in wordy and _looks_like_units(survey, row) and _fits_as_names(survey, row - 1):
        return _named(survey, row - 1, row + 1)
    return (
        _named(survey, row, row + 1)
        if _fits_as_names(survey, row)
        else _unnamed(survey, row + 1, anchor)
    )


def _preview(survey: Survey, row: int) -> str:
    return repr(", ".join(survey.grid.row(row)[:6]).strip(", "))


def _heads_an_index(survey: Survey, row: int) -> bool:
    """Return whether a row is pandas' ',0,1': no value above an index, and then numbered names."""
    places, corner = np.flatnonzero(survey.kinds[:, row] == NUMBER), survey.kinds[0, row]
    cells, below = survey.grid.row(row), slice(row + 1, row + _GLANCE)
    if not len(places) or any(cells[j] != str(j - 1) for j in places):
        return False
    has_names_above = (survey.usable & survey.kinds[1:].all(axis=0))[:row].any()
    index = survey.grid.columns[0][below].filter(survey.usable[below]).to_pylist()
    is_index = len(set(index) - {None}) == len(index) > 1
    is_index &= not (survey.values[0][below] % 1 > 0).any()
    is_corner = corner == BLANK or (corner == TEXT and survey.numeric[0])
    return bool(is_index and is_corner and not has_names_above)


def _counts_upward(survey: Survey, row: int) -> bool:
    """Return whether a row's numbers are labels of columns: years, or pandas' 0, 1, 2."""
    places = np.flatnonzero(survey.numeric & (survey.kinds[:, row] == NUMBER))
    labels = np.array([survey.values[j][row] for j in places])
    texts = np.array(survey.grid.row(row))[places]
    if len(places) < 2 or (np.diff(labels) != 1).any() or not all(map(str.isdecimal, texts)):
        return False
    below = np.array([survey.values[j][row + 1 : row + _GLANCE] for j in places])
    if labels[0] >= 1900:
        return not (np.abs(below - labels[0]) < 100).any()
    # These differ from data only in lying far below it, or in being its sole whole numbers.
    cells = (
        survey.grid.columns[j][row + 1 : row + _GLANCE].drop_null().to_pylist() for j in places
    )
    fractional = sum(len(texts) > 2 and not any(map(str.isdecimal, texts)) for texts in cells)
    known = (column[np.isfinite(column)] for column in below)
    is_far = any(
        len(x) >= _LEAST_FOR_SPREAD and label < min(x.min(), x.mean() - 4 * x.std()) < x.mean()
        for label, x in zip(labels, known, strict=True)
    )
    return bool((labels[0] <= 1 and fractional >= 2) or (labels[0] == 0 and is_far))


def _looks_like_units(survey: Survey, row: int) -> bool:
    cells = np.array(survey.grid.row(row))[survey.numeric].tolist()
    return len(set(cells)) < len(cells) or 2 * sum(bool(_UNIT.fullmatch(c)) for c in cells) >= len(
        cells
    )


def _fits_as_names(survey: Survey, row: int) -> bool:
    """Return whether a row of words spans the table, as a title does not."""
    filled = survey.kinds[:, row] > 0
    if survey.grid.widths is not None and survey.width is not None:
        surplus = survey.grid.widths[row] - survey.width
        if surplus < -1 or (surplus > 0 and survey.grid.delimiter == " "):
            return False
    is_lone_title = filled.sum() == 1 and filled.argmax() <= survey.numeric.argmax()
    return bool(survey.numeric.sum() == 1 or not is_lone_title)


def _named(survey: Survey, row: int, start: int) -> Header:
    names = [" ".join(cell.strip("\"'").split()) for cell in survey.grid.row(row)]
    if survey.comments[row]:
        names[0] = names[0].lstrip("%#/ ")
        if not names[0] and survey.grid.delimiter == " ":
            names = [*names[1:], ""]
    elif survey.grid.widths is not None and (last := survey.grid.widths[row]) + 1 == survey.width:
        # R writes no name above the row names; other programs end each row with a delimiter.
        names = ["", *names[:-1]] if survey.kinds[last, start:].any() else names
    return Header(start, int(row), tuple(names))


def _unnamed(survey: Survey, low: int, anchor: int) -> Header:
    """Start at the first row with a value. A comment just above may hold the names."""
    has_value = np.isin(survey.kinds[survey.numeric, low : anchor + 1], (MISSING, NUMBER)).any(
        axis=0
    )
    start = low + int((has_value & survey.usable[low : anchor + 1]).argmax())
    row = start - 1
    if row < 0 or not survey.comments[row] or NUMBER in survey.kinds[:, row]:
        return Header(start)
    header = _named(survey, row, start)
    if survey.grid.delimiter == " ":
        # Any prose splits into words, so trust only NumPy's form: "#" and a word for each column.
        fits = survey.grid.row(row)[0] == "#" and sum(map(bool, header.names)) == survey.width
    else:
        fits = survey.has_usual_width(row) and any(header.names[1:])
    return header if fits else Header(start)
