"""The rows of a table that are not data: titles, comments, totals and notes."""

import numpy as np

from ..core.arrays import Flags, Floats
from .headers import Header
from .numerals import BLANK, NUMBER, TEXT
from .survey import Survey, matching

TOTAL = r"(?i)^\s*((sub|grand)?[ -]?totals?|合计|总计|小计)\s*:?\s*$"
STATISTIC = r"(?i)^\s*(sum|mean|average|avg|平均值?)\s*:?\s*$"
_LAST_ROWS = 6


def sort_rows(survey: Survey, header: Header) -> tuple[Flags, dict[str, Flags]]:
    """Return the rows of data, and the others by the reason for which they are skipped."""
    body = survey.usable.copy()
    body[: header.start] = False
    first = int(body.argmax())
    # A row of dashes under the names says that there are no units.
    if header.row == first - 1 and set(survey.grid.row(first)) <= {"", "-"}:
        body[first] = False
    titles, comments = survey.usable & ~body, survey.comments.copy()
    if header.row is not None:
        titles[header.row] = comments[header.row] = False
    skipped = {"above the table": titles, "comments": comments}
    skipped["the header again"] = _repeated_headers(survey, header, body)
    body &= ~skipped["the header again"]
    for reason, find in (("totals or averages", _summaries), ("notes below the table", _footer)):
        skipped[reason] = find(survey, body)
        body &= ~skipped[reason]
    return body, skipped


def _footer(survey: Survey, body: Flags) -> Flags:
    """Return the closing rows that are notes: set apart, or not shaped like data."""
    footer, rows = (
        np.zeros_like(body),
        np.flatnonzero(body & (survey.numbers > 0) & (survey.words == 0)),
    )
    last = rows[-1] if len(rows) else len(body)
    for row in last + 1 + np.flatnonzero(body[last + 1 :]):
        filled = (survey.kinds[:, row] != BLANK).sum()
        is_apart = not survey.usable[last:row].all() or not survey.has_usual_width(int(row))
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
        totals, statistics = (matching(kinds, cells, p) & body for p in (TOTAL, STATISTIC))
        if 4 * totals.sum() <= body.sum():  # Otherwise it is the name of a category.
            found |= totals
        if statistics.sum() == statistics[closing].sum() <= 2:
            found |= statistics
    rows = np.flatnonzero(body & ~found)
    if len(rows) >= 10:  # A last row of sums needs no label to be known.
        columns = [survey.values[j] for j in np.flatnonzero(survey.kinds[:, rows[-1]] == NUMBER)]
        found[rows[-1]] = bool(columns) and all(ends_in_its_sum(c[rows]) for c in columns)
    return found


def ends_in_its_sum(values: Floats) -> bool:
    """Return whether the last value is the sum of the others."""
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
            found[row] = survey.grid.row(int(row)) == names
    return found
