"""The rows of a table that are not data: titles, comments, summaries and notes."""

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags
from ..options import ReadOptions
from ..tables.numbers import BLANK, TEXT
from .header import Header
from .summaries import find_summaries
from .survey import Survey


def sort_rows(
    survey: Survey, header: Header, options: ReadOptions
) -> tuple[Flags, Flags, list[str]]:
    """Return the rows of data, the summaries, and a sentence on each kind that is skipped."""
    grid, body = survey.grid, survey.usable.copy()
    body[: header.start] = False
    first = int(body.argmax())
    # A row of dashes under the names says that there are no units.
    if header.row == first - 1 and not survey.numbers[first] and set(grid.row(first)) <= {"", "-"}:
        body[first] = False
    skipped = {"above the table": survey.usable & ~body, "comments": survey.comments.copy()}
    for rows in skipped.values():
        rows[: options.NumHeaderLines or 0] = False  # The user knows of these.
    if header.row is not None:
        skipped["above the table"][header.row] = skipped["comments"][header.row] = False
        skipped["the header again"] = _repeats_of(survey, header.row, body)
        body &= ~skipped["the header again"]
    summaries = doubtful = np.zeros_like(body)
    if options.Summaries != "keep":
        summaries, doubtful = find_summaries(survey, body & (survey.numbers > 0))
    footer = _footer(survey, body & ~summaries)
    advice = "the other rows do not bear that out. If they are not data, remove them"
    if options.keeps_numbers:
        footer &= survey.numbers == 0
    if options.keeps_numbers and options.Summaries is None:
        summaries, doubtful = np.zeros_like(body), summaries | doubtful
        advice = "MATLAB keeps such rows. Columns='auto' leaves out those that the others bear out"
    skipped["notes below the table"] = footer
    skipped["totals or statistics, which Summaries='keep' (--keep-summaries) keeps"] = summaries
    notes = [
        f"Skipped {grid.place(*np.flatnonzero(rows))}: {reason}."
        for reason, rows in skipped.items()
        if rows.any()
    ]
    if len(kept := np.flatnonzero(doubtful & ~footer)):
        notes.append(f"Kept {grid.place(*kept)}: perhaps totals or statistics, but {advice}.")
    return body & ~summaries & ~footer, summaries, notes


def _footer(survey: Survey, body: Flags) -> Flags:
    """Return the closing rows that are notes: set apart, or not shaped like data."""
    footer = np.zeros_like(body)
    rows = np.flatnonzero(body & (survey.numbers > 0) & (survey.words == 0))
    if not len(rows):
        return footer
    last, below = rows[-1], slice(rows[-1] + 1, None)
    kinds, widths = survey.kinds[:, below], survey.grid.widths[below]
    is_apart = np.logical_or.accumulate(~survey.usable[below]) | (widths != survey.width)
    is_lone = (np.count_nonzero(kinds, axis=0) == 1) & (np.count_nonzero(survey.kinds[:, last]) > 1)
    if is_lone.any() and survey.kinds[j := int(kinds[:, 0].argmax()), last] == TEXT:
        # One that is no longer than the labels above it is an observation without values.
        lengths = pc.utf8_length(survey.grid.column(j)).fill_null(0).to_numpy()
        is_lone &= (kinds[j] == BLANK) | (lengths[below] > lengths[rows].max() + 1)
    has_few = survey.numbers[below] < np.maximum(
        survey.words[below], max(1, survey.numbers[last] - 1)
    )
    footer[below] = body[below] & (is_apart | is_lone) & (kinds == TEXT).any(axis=0) & has_few
    return footer


def _repeats_of(survey: Survey, header: int, body: Flags) -> Flags:
    found, names = np.zeros_like(body), survey.grid.row(header)
    rows = np.flatnonzero(body & (survey.words == survey.words[header]) & (survey.words > 0))
    found[rows] = [survey.grid.row(row) == names for row in rows.tolist()]
    return found
