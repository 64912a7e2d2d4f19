"""A user's table with a command's results. What the command did not compute is not touched."""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from ..core.arrays import Floats, Ints
from .cell_types import as_arrow, as_text, is_mixed
from .table import Column, Layout


class Output(NamedTuple):
    """Columns to write. Those at the places `measured` are numbers, however they were written."""

    columns: list[Column]
    measured: Collection[int] = ()
    layout: Layout = Layout()
    has_header: bool = True

    def with_columns(self, added: Mapping[str, Any]) -> Self:
        """Add columns with a value for each row of data. A name that is taken ends in _new."""
        columns = list(self.columns)
        taken = {column.name for column in self.columns}
        for name, values in added.items():
            while name in taken:
                name += "_new"
            taken.add(name)
            cells = as_arrow(values)
            if not isinstance(self.layout.rows, slice):
                order = np.full(len(columns[0].cells), -1)
                order[self.layout.rows] = np.arange(len(values))
                cells = cells.take(pa.array(order, mask=order < 0))
            columns.append(Column(name, cells))
        if not self.has_header:
            columns = [replace(column, heading=None) for column in columns]
        return self._replace(columns=columns, has_header=True)

    def with_filled(self, places: Sequence[int], known: Floats, filled: Floats) -> Self:
        """Fill the cells of these columns that are missing in the (n, d) values `known`."""
        columns = list(self.columns)
        size = len(self.columns[0].cells)
        rows = np.arange(size)[self.layout.rows]
        for j, before, after in zip(places, known.T, filled.T, strict=True):
            if len(missing := np.flatnonzero(np.isnan(before) & ~np.isnan(after))):
                order = np.arange(size)
                order[rows[missing]] = size + np.arange(len(missing))
                columns[j] = _spliced(columns[j], after[missing], order)
        return self._replace(columns=columns)

    def with_rows(self, places: Sequence[int], values: Floats, label: int, kin: Ints) -> Self:
        """Add rows that have these (m, d) values, the label of the rows `kin`, and blanks."""
        size = len(self.columns[0].cells)
        new = dict(zip(places, values.T, strict=True))
        rows = np.arange(size)[self.layout.rows]
        appended = size + np.arange(len(values))
        columns = []
        for j, column in enumerate(self.columns):
            ends = appended if j in new else rows[kin] if j == label else np.full(len(kin), -1)
            columns.append(_spliced(column, new.get(j, np.empty(0)), np.r_[:size, ends]))
        return self._replace(
            columns=columns, layout=self.layout._replace(rows=np.r_[rows, appended])
        )


def _spliced(column: Column, new: Floats, order: Ints) -> Column:
    """Return the cells at `order` among a column's own, then the new numbers, then a blank."""
    numbers = None if column.numbers is None else np.r_[column.numbers, new, np.nan][order]
    if is_mixed(column.cells):
        cells = np.array([*column.cells, *new.tolist(), None], object)[order]
        return replace(column, cells=cells, numbers=numbers)
    cells = as_arrow(column.cells)
    if len(new):
        added = as_text(new, column.mark) if column.mark else _in_type(new, cells.type)
        cells = pa.concat_arrays([cells.cast(added.type), added])
    return replace(column, cells=cells.take(pa.array(order, mask=order < 0)), numbers=numbers)


def _in_type(values: Floats, kind: Any) -> Any:
    """Return numbers in a column's type, or as doubles if it has no room for their fractions."""
    if kind != pa.bool_() or np.isin(values, (0, 1)).all():
        with contextlib.suppress(pa.ArrowInvalid):
            return pa.array(values).cast(kind)
    return pa.array(values, pa.float64())
