"""The columns' names, from the rows that hold them."""

import re
from typing import NamedTuple

import numpy as np

from ..tables.numbers import MISSING, NUMBER
from .survey import Survey

_ATTRIBUTE = re.compile(r"""@attribute\s+('.*?'|".*?"|[^\s{]+)""", re.IGNORECASE)


class Header(NamedTuple):
    """The first row that may be data, the row of names if there is one, and the names."""

    start: int
    row: int | None = None
    names: tuple[str, ...] = ()
    note: str = ""


def named(survey: Survey, row: int) -> Header:
    """Take the names in a row, without the sign of a comment. The data starts below it."""
    names = survey.grid.row(row)
    if survey.comments[row]:
        names[0] = names[0].lstrip("%#/ ")
        if not names[0] and survey.grid.delimiter == " ":
            names = [*names[1:], ""]
    elif survey.widths[row] + 1 == survey.width:  # R writes no name above the row names.
        names = ["", *names[:-1]]
    return Header(row + 1, int(row), tuple(names))


def named_by_two_rows(survey: Survey, upper_row: int, row: int) -> Header:
    """Take the names above their units, or join the names of groups to those below them."""
    header = named(survey, upper_row)._replace(start=row + 1)
    upper = np.array(header.names)[survey.numeric & (survey.kinds[:, row] > 0)]
    if len(set(upper) - {""}) == len(upper):
        return header
    names = []
    group = ""
    for above, name in zip(header.names, survey.grid.row(row), strict=True):
        group = above or group  # Merged cells are blank after the first.
        names.append(f"{group} {name}".strip())
    return Header(row + 1, int(row), tuple(names))


def named_by_comments(survey: Survey, top: int) -> Header:
    """Start at the first row from `top` on that has a value. Comments above may hold the names."""
    kinds = survey.kinds[survey.numeric, top:]
    has_value = ((kinds == MISSING) | (kinds == NUMBER)).any(axis=0)
    start = top + int((has_value & survey.usable[top:]).argmax())
    return _declared(survey, start) or _in_last_comment(survey, start) or Header(start)


def _declared(survey: Survey, start: int) -> Header | None:
    """Take the names from Weka's lines '@attribute x real'."""
    lines = (survey.grid.row(i)[0] for i in np.flatnonzero(survey.comments[:start]).tolist())
    names = tuple(match[1] for match in map(_ATTRIBUTE.match, lines) if match)
    return Header(start, None, names) if len(names) == survey.width else None


def _in_last_comment(survey: Survey, start: int) -> Header | None:
    """Take the names from a line such as '# x, y', which has a word for each column."""
    row = start - 1
    if row < 0 or not survey.comments[row] or NUMBER in survey.kinds[:, row]:
        return None
    header = named(survey, row)
    if survey.grid.delimiter == " ":
        # Any prose splits into words, so trust only NumPy's form, with a lone # in front.
        fits = survey.grid.row(row)[0] == "#" and sum(map(bool, header.names)) == survey.width
    else:
        spans_table = survey.widths[row] >= survey.width and not any(header.names[survey.width :])
        fits = spans_table and any(header.names[1:])
    return header if fits else None
