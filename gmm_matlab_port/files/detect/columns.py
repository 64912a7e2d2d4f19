"""Columns of numbers that measure nothing."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from ...core.arrays import Floats, epsilon_of
from ...core.fitting.dependence import relations_among
from ...errors import listed
from ..table import CLASSES, EMPTY, ROW_NUMBERS, Table
from .classes import find_classes
from .whole_numbers import WholeColumn, has_fractions

_RESULT_NAMES = re.compile(r"(?m)^(Cluster\nProbability(\nPosterior\d+)*|Anomaly\nAnomalyScore)$")
_SAMPLE_ROWS = 5_000


def mark_unmeasured(table: Table) -> None:
    """Give each column of numbers that is no measurement its reason."""
    columns = table.columns
    for j in _earlier_results(table.names):
        columns[j].left_out = columns[j].left_out or "an earlier result"
    for column in columns:
        if not column.left_out and column.numbers is not None and np.isnan(column.numbers[0]):
            column.left_out = EMPTY if np.isnan(column.numbers).all() else ""
    places = [j for j, column in enumerate(columns) if not column.left_out]
    if len(places) > 1:
        _mark_whole_columns(table, places)


def _mark_whole_columns(table: Table, places: list[int]) -> None:
    """Mark the IDs among these columns, and then the classes among the rest."""
    first = next(j for j, column in enumerate(table.columns) if column.left_out != EMPTY)
    sample = _sample(table, places)
    largest_other = np.fmax.reduce(abs(sample[1:]), axis=None)
    is_fractional = has_fractions(sample, axis=1) | ~np.isfinite(sample).any(axis=1)
    rest = {}
    for j, values in compress(zip(places, sample, strict=True), ~is_fractional):
        column = table.columns[j]
        name = column.name if table.is_named(j) else ""
        whole = WholeColumn(name, values[np.isfinite(values)], j == first, j == places[-1])
        column.left_out = whole.identifier(largest_other)
        if j == first and _is_unnamed_index(table, name, places):
            column.left_out = ROW_NUMBERS
        if not column.left_out:
            rest[j] = whole
    for j in find_classes(rest, is_fractional.sum()):
        table.columns[j].left_out = CLASSES


def _is_unnamed_index(table: Table, first_name: str, places: list[int]) -> bool:
    """Recognize the index of pandas and R, which alone has no name."""
    return first_name in ("", "Unnamed: 0") and all(map(table.is_named, places[1:]))


def _earlier_results(names: Sequence[str]) -> list[int]:
    """Return the columns that the commands added. A lone Probability is the user's own."""
    lines = "\n".join(name.replace("\n", " ") for name in names)
    lines = re.sub(r"(?m)(_new)+$", "", lines)
    return [
        lines.count("\n", 0, run.start()) + offset
        for run in _RESULT_NAMES.finditer(lines)
        for offset in range(run[0].count("\n") + 1)
    ]


def without_redundant(table: Table, places: list[int]) -> list[int]:
    """Return these columns, less the constant ones and the last of each exact relation."""
    values = table.values(places)
    is_constant = np.fmin.reduce(values) == np.fmax.reduce(values)
    if is_constant.all():
        return places
    reasons = dict.fromkeys(compress(places, is_constant), "constant")
    varying = list(compress(places, ~is_constant))
    for relation in relations_among(_sample(table, varying).T, epsilon_of(values.dtype)):
        *sources, last = (varying[i] for i in relation)
        labels = listed(map(table.label, sources))
        reasons[last] = f"follows from {labels}" if sources else "constant"
    for j, reason in reasons.items():
        table.columns[j].left_out = reason
    return [j for j in places if j not in reasons]


def _sample(table: Table, places: Sequence[int]) -> Floats:
    """Return (d, n) values of these columns, in some rows and in their order. Inf is NaN."""
    rows = table.layout.rows
    if table.n_rows > _SAMPLE_ROWS:
        chosen = np.sort(np.random.default_rng(0).choice(table.n_rows, _SAMPLE_ROWS, replace=False))
        rows = chosen if isinstance(rows, slice) else rows[chosen]
    sample = np.array([np.asarray(table.columns[j].numbers)[rows] for j in places], np.float64)
    sample[np.isinf(sample)] = np.nan
    return sample
