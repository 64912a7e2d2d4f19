"""The rows of a table that are not data: titles, comments, summaries and notes."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags
from ..grid import Grid, count_in_columns, flags, index_of
from .header import Header
from .numbers import BLANK, TEXT
from .summaries import find_summaries
from .survey import Survey

_TOTAL = (
    r"^\W*All\W*$|\sCount$|[合总小]计|汇总|平均"
    r"|(?i)\b((sub)?totals?|sum(me)?|mean|median|average|avg|overall|gesamt|ergebnis|mittelwert)\b"
)
_STATISTIC = (
    rf"{_TOTAL}|^\W*(min(imum)?|max(imum)?|range|count|n|s\.?d|st(an)?d(ard)?\W*(dev|err)?\w*"
    r"|sem?|var(iance)?|cv|rsd|q[13]|[\d.]+ ?%)\W*$"
)


class Rows(NamedTuple):
    """The rows of data, the summaries among them, and a sentence on each kind that is skipped."""

    data: Flags
    summaries: Flags
    notes: list[str]


def sort_rows(survey: Survey, header: Header, keep_summaries: bool) -> Rows:
    """Tell the data from all other rows."""
    grid, body = survey.grid, survey.usable.copy()
    body[: header.start] = False
    first = int(body.argmax())
    # A row of dashes under the names says that there are no units.
    if header.row == first - 1 and not survey.numbers[first] and set(grid.row(first)) <= {"", "-"}:
        body[first] = False
    skipped = {"above the table": survey.usable & ~body, "comments": survey.comments.copy()}
    if header.row is not None:
        skipped["above the table"][header.row] = skipped["comments"][header.row] = False
        skipped["the header again"] = _repeats_of(survey, header.row, body)
        body &= ~skipped["the header again"]
    summaries, doubtful = _summaries(survey, body & (survey.numbers > 0) & (not keep_summaries))
    body &= ~summaries
    footer = _footer(survey, body)
    skipped["notes below the table"] = footer
    skipped["totals or statistics, which Summaries='keep' (--keep-summaries) keeps"] = summaries
    notes = [
        f"Skipped {grid.place(*np.flatnonzero(rows))}: {reason}."
        for reason, rows in skipped.items()
        if rows.any()
    ]
    if len(kept := np.flatnonzero(doubtful & ~footer)):
        notes.append(
            f"Kept {grid.place(*kept)} as data, but check for totals or statistics that the other "
            "rows do not prove, and remove them."
        )
    return Rows(body & ~footer, summaries, notes)


def _summaries(survey: Survey, body: Flags) -> tuple[Flags, Flags]:
    """Return the summaries, and the rows that may be, by their numbers or their labels."""
    grid, rows = survey.grid, np.flatnonzero(body)
    found, doubtful = np.zeros((2, len(body)), bool)
    if len(rows) < 3:
        return found, doubtful
    index, labels = index_of(body), (survey.kinds == TEXT) & body
    named = grid.matching(_STATISTIC, labels)
    values = survey.values
    if 2 * (small := body & (values[0] < 1)).sum() < len(rows):
        named[0] |= grid.matching(_STATISTIC, small)  # 25% is a label too.
        values = np.where(named, np.nan, values) if named[0].any() else values
    totals = grid.matching(_TOTAL, named)
    has_label = np.r_[False, named.any(axis=0), False]
    named &= totals | has_label[:-2] | has_label[2:]  # Max alone is a name, beside Min a label.
    totals[2 * count_in_columns(totals) > len(rows)] = False  # It is a category.
    # A row stands apart by a blank line, or by lacking or having what its column mostly does not.
    apart = np.r_[False, ~survey.usable[:-1]] & (np.arange(len(body)) > rows[0])
    apart &= apart[index].mean() <= 1 / 2
    has_digit = grid.matching(r"\d", labels)
    for j in np.union1d(np.flatnonzero(labels.any(axis=1)), survey.kinds[:, rows[0]].argmax()):
        is_lone = _is_lone(grid, j)
        if _is_category(named[j], is_lone):  # N may be no, and SD South Dakota.
            named[j] = totals[j] & is_lone[totals[j]].any()
            totals[j] &= not _is_category(totals[j], is_lone)
        for has in (labels[j], has_digit[j], survey.kinds[j] == BLANK, is_lone):
            share = np.count_nonzero(has[index]) / len(rows)
            apart |= has if share <= 1 / 3 else ~has & (share >= 2 / 3)
    values = values if survey.numeric.all() else values[survey.numeric]
    found[index], doubtful[index] = find_summaries(
        values[:, index], named.max(axis=0)[index], apart[index]
    )
    return found, (doubtful | totals.any(axis=0)) & ~found


def _is_category(labels: Flags, is_lone: Flags) -> bool:
    """Return whether labels often follow each other, as those of summaries do not."""
    return bool(is_lone[labels].sum() < 0.9 * labels.sum())


def _is_lone(grid: Grid, j: int) -> Flags:
    """Return which cells of a column differ from both their neighbours."""
    repeats = flags(pc.equal(grid.column(j)[1:], grid.column(j)[:-1]))
    return ~np.r_[False, repeats] & ~np.r_[repeats, False]


def _footer(survey: Survey, body: Flags) -> Flags:
    """Return the closing rows that are notes: set apart, or not shaped like data."""
    footer = np.zeros_like(body)
    rows = np.flatnonzero(body & (survey.numbers > 0) & (survey.words == 0))
    if not len(rows):
        return footer
    last, below = rows[-1], slice(rows[-1] + 1, None)
    kinds, widths = survey.kinds[:, below], survey.grid.widths
    is_apart = np.logical_or.accumulate(~survey.usable[below])
    is_apart |= widths is not None and widths[below] != survey.width
    is_lone = (np.count_nonzero(kinds, axis=0) == 1) & (np.count_nonzero(survey.kinds[:, last]) > 1)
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
