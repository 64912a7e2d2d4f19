"""Totals and statistics in a table. Labels and layout say where to look, and the numbers decide."""

import numpy as np
import pyarrow.compute as pc

from ...core.arrays import Flags, Ints
from ..grid import Grid, count_in_columns, flags, index_of
from .chain import proven_summaries
from .numbers import BLANK, TEXT
from .survey import Survey

_TOTAL = (
    r"^\W*All\W*$|\sCount$|[合总小]计|汇总|平均"
    r"|(?i)\b((sub)?totals?|sum(me)?|mean|median|average|avg|overall|gesamt|ergebnis|mittelwert)\b"
)
_STATISTIC = (
    rf"{_TOTAL}|^\W*(min(imum)?|max(imum)?|range|count|n|s\.?d|st(an)?d(ard)?\W*(dev|err)?\w*"
    r"|sem?|var(iance)?|cv|rsd|q[13]|[\d.]+ ?%)\W*$"
)
_GLANCE = 200


def find_summaries(survey: Survey, body: Flags) -> tuple[Flags, Flags]:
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
    found[index], doubtful[index] = proven_summaries(
        values[:, index], named.max(axis=0)[index], apart[index]
    )
    doubtful[index] |= _between_groups(survey, rows)
    return found, (doubtful | totals.any(axis=0)) & ~found


def _between_groups(survey: Survey, rows: Ints) -> Flags:
    """Return the rows that lack a label, if all stand at the ends of the table or of its groups."""
    j = int(survey.kinds[:, rows[:_GLANCE]].any(axis=1).argmax())
    is_bare, is_label = (survey.kinds[j, rows] == kind for kind in (BLANK, TEXT))
    if not is_bare.any() or is_label.sum() < len(rows) / 2:
        return np.zeros_like(is_bare)
    labels = survey.grid.column(j).take(rows[is_label])
    repeats, gaps = flags(pc.equal(labels[1:], labels[:-1])), np.diff(np.flatnonzero(is_label)) > 1
    is_grouped = repeats.mean() >= 1 / 2 and not repeats[gaps].any()
    return is_bare & (is_grouped or not gaps.any())


def _is_category(labels: Flags, is_lone: Flags) -> bool:
    """Return whether labels often follow each other, as those of summaries do not."""
    return bool(is_lone[labels].sum() < 0.9 * labels.sum())


def _is_lone(grid: Grid, j: int) -> Flags:
    """Return which cells of a column differ from both their neighbours."""
    repeats = flags(pc.equal(grid.column(j)[1:], grid.column(j)[:-1]))
    return ~np.r_[False, repeats] & ~np.r_[repeats, False]
