"""The rows of a table that are not data: titles, comments, summaries and notes."""

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags
from ..options import ReadOptions
from ..tables.numbers import BLANK, TEXT
from .names import Header
from .summaries import find_summaries
from .survey import Survey


def sort_rows(
    survey: Survey, header: Header, options: ReadOptions
) -> tuple[Flags, Flags, list[str]]:
    """Return the rows of data, the summaries, and a sentence on each kind that is skipped."""
    grid = survey.grid
    body = survey.usable.copy()
    body[: header.start] = False
    first = int(body.argmax())
    if header.row == first - 1 and _says_no_units(survey, first):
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
        doubtful = summaries | doubtful
        summaries = np.zeros_like(body)
        advice = (
            "MATLAB keeps such rows. `Columns='auto'` leaves out those that the others bear out"
        )
    skipped["notes below the table"] = footer
    skipped["totals or statistics, which `Summaries='keep'` keeps"] = summaries

    notes = [
        f"Skipped {grid.place(*np.flatnonzero(rows))}: {reason}."
        for reason, rows in skipped.items()
        if rows.any()
    ]
    if len(kept := np.flatnonzero(doubtful & ~footer)):
        notes.append(f"Kept {grid.place(*kept)}: perhaps totals or statistics, but {advice}.")
    return body & ~summaries & ~footer, summaries, notes


def _says_no_units(survey: Survey, row: int) -> bool:
    """Recognize '-,-' under the names."""
    return set(survey.grid.row(row)) <= {"", "-"}


def _repeats_of(survey: Survey, header: int, body: Flags) -> Flags:
    """Return the rows that repeat the header, as they do where files were joined."""
    names = survey.grid.row(header)
    found = body & (survey.words == survey.words[header]) & (survey.words > 0)
    for row in np.flatnonzero(found).tolist():
        found[row] = survey.grid.row(row) == names
    return found


def _footer(survey: Survey, body: Flags) -> Flags:
    """Return the closing rows that are notes: set apart, or not shaped like data."""
    footer = np.zeros_like(body)
    is_clean = body & (survey.numbers > 0) & (survey.words == 0)
    if not is_clean.any():
        return footer
    last = np.flatnonzero(is_clean)[-1]
    below = slice(last + 1, None)
    follows_gap = np.logical_or.accumulate(~survey.usable[below])
    is_apart = follows_gap | (survey.widths[below] != survey.width) | _lone_cells(survey, last)
    has_text = (survey.kinds[:, below] == TEXT).any(axis=0)
    usual_numbers = max(1, survey.numbers[last] - 1)
    has_few_numbers = survey.numbers[below] < np.maximum(survey.words[below], usual_numbers)
    footer[below] = body[below] & is_apart & has_text & has_few_numbers
    return footer


def _lone_cells(survey: Survey, last: int) -> Flags:
    """Recognize 'Source: own work,,' below the `last` row of numbers, but not 'p10,,' below p9."""
    kinds = survey.kinds[:, last + 1 :]
    is_lone = np.count_nonzero(kinds, axis=0) == 1
    is_lone &= np.count_nonzero(survey.kinds[:, last]) > 1
    if is_lone.any() and survey.kinds[j := int(kinds[:, 0].argmax()), last] == TEXT:
        lengths = pc.utf8_length(survey.grid.column(j)).fill_null(0).to_numpy()
        longest_label = lengths[(survey.numbers > 0) & (survey.words == 0) & survey.usable].max()
        is_lone &= (kinds[j] == BLANK) | (lengths[last + 1 :] > longest_label + 1)
    return is_lone
