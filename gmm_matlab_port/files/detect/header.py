"""Where the numbers begin, and what their columns are called."""

import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ...errors import GMMError
from ..options import ReadOptions
from ..tables.numbers import BLANK, MISSING, NUMBER, TEXT
from .survey import Survey

_UNIT = re.compile(r"[(\[].*[)\]]|[cmkµn]?[mgsl]|min|h|°[CF]|%|units?|avg|smp|-|", re.IGNORECASE)
_NOT_DETECTED = re.compile(r"(?i)[<>≤≥] ?([\d.,]+|lo[dq])|n\.?d\.?|bdl|undetermined")
_ATTRIBUTE = re.compile(r"""@attribute\s+('.*?'|".*?"|[^\s{]+)""", re.IGNORECASE)
_GLANCE, _LEAST_BELOW, _LEAST_IN_ORDER = 200, 5, 8


class Header(NamedTuple):
    """The first row that may be data, the row of names if there is one, and the names."""

    start: int
    row: int | None = None
    names: tuple[str, ...] = ()
    note: str = ""


def find_header(survey: Survey, options: ReadOptions) -> Header:
    """Find the names and the first row of data, below any lines that the user counts out."""
    lines, has_names = options.NumHeaderLines, options.ReadVariableNames
    if lines is None and has_names is None:
        header = _detected(survey, options.keeps_numbers)
        return _without_lost_numbers(survey, header, options.keeps_numbers)
    lines = min(lines or 0, len(survey.usable))
    first = lines + int(np.append(survey.usable[lines:], True).argmax())
    if first == len(survey.usable) or has_names is False:
        return Header(first)
    if has_names:
        return _named(survey, first, first + 1)
    if survey.words[first] and not survey.numbers[first]:
        return _detected(_from_row(survey, first), options.keeps_numbers)
    # The commands also take a count that includes the names.
    above = np.flatnonzero((survey.usable | survey.comments)[:lines])
    is_named = not options.keeps_numbers and len(above) and _fits_as_names(survey, above[-1])
    return _named(survey, above[-1], lines) if is_named else Header(lines)


def _from_row(survey: Survey, row: int) -> Survey:
    return survey._replace(usable=survey.usable & (np.arange(len(survey.usable)) >= row))


def _without_lost_numbers(survey: Survey, header: Header, keeps_numbers: bool) -> Header:
    """Leave in the data a row of numbers that was taken for names, or else say that it was."""
    if (row := header.row) is None or not survey.numbers[row]:
        return header
    place = survey.grid.place(row)
    if keeps_numbers and not survey.comments[row]:
        note = (
            f"Kept {place} as data, as MATLAB does, but it may hold names. "
            "ReadVariableNames=True or Columns='auto' takes it so."
        )
        return Header(row, note=note)
    return header._replace(
        note=f"The numbers in {place} were taken for the columns' names; "
        "NumHeaderLines=0 (--header-lines 0) makes them data."
    )


def _detected(survey: Survey, keeps_numbers: bool) -> Header:
    if (first := int(survey.usable.argmax())) + 2 < len(survey.usable) and _is_size(survey, first):
        if keeps_numbers and survey.grid.widths[first] == survey.width:
            note = f"Kept {survey.grid.place(first)} as data, but it may give the table's size."
            return Header(first, note=note)
        survey = _from_row(survey, first + 1)
    clean = survey.usable & (survey.words == 0) & (survey.numbers > 0)
    if not clean.any():
        return Header(0)
    anchor = int((clean & (survey.numbers >= np.median(survey.numbers[clean]))).argmax())
    wordy = np.flatnonzero((survey.usable & (survey.words > 0))[:anchor])
    if not (len(wordy) and _fits_as_names(survey, wordy[-1])):
        for row in np.flatnonzero(clean[: anchor + 1])[-2:]:
            if _numbers_are_names(survey, row):
                return _named(survey, row, row + 1)

    # A row of both words and numbers is a header, a title, or data with a stray word.
    while len(wordy) and _looks_like_data(survey, row := wordy[-1]):
        if survey.grid.widths[row] != survey.width or not survey.usable[row + 1]:
            return _unnamed(survey, row + 1, anchor)
        wordy = wordy[:-1]
        if not len(wordy) and keeps_numbers:
            return Header(row)
        if not len(wordy):
            preview = ", ".join(survey.grid.row(row)[:6]).strip(", ")
            raise GMMError(
                f"{survey.grid.source}, {survey.grid.place(row)}: {preview!r} could be a header "
                "or data with a stray word. Correct it, or count it among the NumHeaderLines "
                "(--header-lines)."
            )
    if not len(wordy):
        return _unnamed(survey, 0, anchor)
    row = wordy[-1]
    upper = list(takewhile(lambda i: i in wordy and _fits_as_names(survey, i), range(row)[::-1]))
    if upper and _looks_like_units(survey, row):
        return _of_two_rows(survey, max(upper, key=lambda i: _count_names(survey, i)), row)
    if _fits_as_names(survey, row):
        return _named(survey, row, row + 1)
    return _unnamed(survey, row + 1, anchor)


def _looks_like_data(survey: Survey, row: int) -> bool:
    """Return whether a row with words for numbers is an observation, such as one below a limit."""
    if survey.numbers[row]:
        return not _numbers_are_names(survey, row)
    cells = np.array([survey.grid.row(i) for i in (row, row + 1)])
    if all(_NOT_DETECTED.fullmatch(cell) for cell in cells[0, survey.numeric]):
        return True
    # Below a header, A1 is a label like the B1 that follows it.
    forms = ([re.sub(r"\w", "", re.sub(r"\d+", "#", c)) for c in r[~survey.numeric]] for r in cells)
    is_alike = any(form == below and "#" in form for form, below in zip(*forms, strict=True))
    return bool(is_alike and row and survey.words[row - 1] and _fits_as_names(survey, row - 1))


def _count_names(survey: Survey, row: int) -> int:
    cells = np.array(survey.grid.row(row))[survey.numeric].tolist()
    return sum(not _UNIT.fullmatch(cell) for cell in set(cells))


def _is_size(survey: Survey, row: int) -> bool:
    """Return whether a row gives the size of the table below it, as '142 13' does."""
    given = survey.values[survey.kinds[:, row] == NUMBER, row].tolist()
    below = np.flatnonzero(survey.usable & (survey.numbers > 0))[1:]
    if len(below) not in given[:2] or len(below) < _LEAST_BELOW:
        return False
    width = survey.kinds[:, below[:_GLANCE]].any(axis=1).sum()
    is_short = not survey.kinds[width - 1, row]
    has_width = sum(given[:2]) - len(below) in (width, width - 1)
    return bool(len(given) <= 3 and (is_short or has_width))


@np.errstate(all="ignore")
def _numbers_are_names(survey: Survey, row: int) -> bool:
    """Return whether a row's numbers name the columns: years, wavelengths, or pandas' 0, 1, 2."""
    places = np.flatnonzero(survey.numeric & (survey.kinds[:, row] == NUMBER))
    rows = row + 1 + np.flatnonzero(survey.usable[row + 1 : row + _GLANCE])
    labels, below, d = survey.values[places, row], survey.values[np.ix_(places, rows)], len(places)
    if len(rows) < 2 or len(set(labels.tolist())) < max(d, 1):
        return False
    if set(places - labels) in ({0}, {1}) and survey.kinds[0, row] in (BLANK, TEXT):
        index = survey.grid.column(0).take(rows).drop_null().unique()  # As pandas and R write.
        is_index = len(index) == len(rows) and not (survey.values[0, rows] % 1 > 0).any()
        if is_index and (survey.kinds[0, row] == BLANK or survey.numeric[0]):
            return True
    low, high = np.fmin.reduce(below, axis=1), np.fmax.reduce(below, axis=1)
    is_far = np.maximum(low - labels, labels - high) > (high - low) / 2
    is_far &= len(rows) >= _LEAST_BELOW
    among = np.zeros((places[-1] + 1, survey.grid.shape[1]), bool)
    among[np.ix_(places, np.r_[row, rows])] = True
    is_bare = survey.grid.matching(r"^\s*-?\d+\s*$", among)[places]
    lone_wholes = (is_bare[:, row] & ~is_bare[:, rows].any(axis=1)).sum()
    if d == 1 and labels[0] == 0:
        return bool(is_far[0] and lone_wholes)
    steps, steps_below = np.diff(labels), np.diff(below, axis=0)
    if d > 1 and is_bare[:, row].all() and (steps == 1).all() and (steps_below != 1).mean() > 0.1:
        if labels[0] in (0, 1):
            is_rare = d > 2 and (high - low).prod() > 1e4  # Too rare to be an observation.
            return bool(is_far.any() or is_rare or lone_wholes >= (2 if labels[0] == 0 else 4))
        if 1800 <= labels[0] <= 2100 and (abs(below - labels[0]) > 20).any():
            return True
    in_order = abs(np.sign(np.c_[steps, steps_below]).sum(axis=0)) == d - 1
    is_lone_order = in_order[0] and not in_order[1:].any() and d >= _LEAST_IN_ORDER
    are_long = in_order[0] and lone_wholes >= 3 and labels.min() >= 100
    are_far = is_far.all() and d > 1 and (is_bare[:, row].all() or (d > 2 and in_order[0]))
    return bool(is_lone_order or are_long or are_far)


def _looks_like_units(survey: Survey, row: int) -> bool:
    cells = np.array(survey.grid.row(row))[survey.numeric].tolist()
    units = sum(bool(_UNIT.fullmatch(cell)) for cell in cells)
    return len(set(cells)) < len(cells) or 2 * units >= len(cells)


def _fits_as_names(survey: Survey, row: int) -> bool:
    """Return whether a row of words spans the table, as a title does not."""
    filled, surplus = survey.kinds[:, row] > 0, survey.grid.widths[row] - survey.width
    if surplus < -1 or (surplus > 0 and survey.grid.delimiter == " "):
        return False
    is_lone_title = filled.sum() == 1 and filled.argmax() <= survey.numeric.argmax()
    return bool(survey.numeric.sum() == 1 or not is_lone_title)


def _named(survey: Survey, row: int, start: int) -> Header:
    names = survey.grid.row(row)
    if survey.comments[row]:
        names[0] = names[0].lstrip("%#/ ")
        if not names[0] and survey.grid.delimiter == " ":
            names = [*names[1:], ""]
    elif (last := survey.grid.widths[row]) + 1 == survey.width:
        # R writes no name above the row names; other programs end each row with a delimiter.
        names = ["", *names[:-1]] if survey.kinds[last, start:].any() else names
    return Header(start, int(row), tuple(names))


def _of_two_rows(survey: Survey, upper_row: int, row: int) -> Header:
    """Take the names above their units, or join the names of groups to those below them."""
    header = _named(survey, upper_row, row + 1)
    upper = np.array(header.names)[survey.numeric & (survey.kinds[:, row] > 0)].tolist()
    if len(set(upper) - {""}) == len(upper):
        return header
    names, group = [], ""
    for above, name in zip(header.names, survey.grid.row(row), strict=True):
        group = above or group  # Merged cells are blank after the first.
        names.append(f"{group} {name}".strip())
    return Header(row + 1, int(row), tuple(names))


def _unnamed(survey: Survey, low: int, anchor: int) -> Header:
    """Start at the first row with a value. A comment just above may hold the names."""
    kinds = survey.kinds[survey.numeric, low : anchor + 1]
    has_value = ((kinds == MISSING) | (kinds == NUMBER)).any(axis=0)
    start = low + int((has_value & survey.usable[low : anchor + 1]).argmax())
    comments = np.flatnonzero(survey.comments[:start]).tolist()
    declared = (_ATTRIBUTE.match(survey.grid.row(i)[0]) for i in comments)
    if len(names := tuple(match[1] for match in declared if match)) == survey.width:
        return Header(start, None, names + ("",) * (survey.grid.shape[0] - len(names)))
    row = start - 1
    if row < 0 or not survey.comments[row] or NUMBER in survey.kinds[:, row]:
        return Header(start)
    header = _named(survey, row, start)
    if survey.grid.delimiter == " ":
        # Any prose splits into words, so trust only NumPy's form: "#" and a word for each column.
        fits = survey.grid.row(row)[0] == "#" and sum(map(bool, header.names)) == survey.width
    else:
        fits = survey.grid.widths[row] == survey.width and any(header.names[1:])
    return header if fits else Header(start)
