"""The rows of a table that are not data: titles, comments, totals and notes."""

import numpy as np

from ...core.arrays import Flags
from .header import Header
from .numbers import BLANK, TEXT
from .summaries import find_summaries
from .survey import Survey, take_rows


def sort_rows(survey: Survey, header: Header) -> tuple[Flags, dict[str, Flags], Flags]:
    """Return the rows of data, the others by why they are skipped, and the data in doubt."""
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
    summaries, doubtful = _summaries(survey, body)
    body &= ~summaries
    notes = _footer(survey, body)
    skipped |= {"totals or statistics": summaries, "notes below the table": notes}
    return body & ~notes, skipped, doubtful & ~notes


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


def _summaries(survey: Survey, body: Flags) -> tuple[Flags, Flags]:
    found, doubtful, rows = np.zeros_like(body), np.zeros_like(body), np.flatnonzero(body)
    if len(rows) and survey.numeric.any():
        worded = np.flatnonzero(((survey.kinds == TEXT) & body).any(axis=1))
        found[rows], doubtful[rows] = find_summaries(
            [survey.values[j][rows] for j in np.flatnonzero(survey.numeric)],
            [take_rows(survey.grid.columns[j], rows) for j in worded],
        )
    return found, doubtful


def _repeated_headers(survey: Survey, header: Header, body: Flags) -> Flags:
    found = np.zeros_like(body)
    if header.row is not None:
        names = survey.grid.row(header.row)
        for row in np.flatnonzero(
            body & (survey.words == survey.words[header.row]) & (survey.words > 0)
        ):
            found[row] = survey.grid.row(int(row)) == names
    return found
