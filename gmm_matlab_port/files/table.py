"""A user's table: all its columns, and which of them are measurements."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..arguments.columns import Names, column_indices
from ..core.arrays import Numbers
from ..errors import GMMError, listed
from .detect.columns import RESULT, result_places, why_not_measured


@dataclass
class Column:
    """One column.

    Attributes
    ----------
    name : str
        Empty if the file gives none.
    cells : Arrow or NumPy array
        What outputs repeat.
    numbers : (n,) ndarray or None
    left_out : str
        Why it is no measurement; empty if it is one.
    fault : str
        Why it cannot be used, which matters only if it is.
    """

    name: str
    cells: Any
    numbers: Numbers | None = None
    left_out: str = ""
    fault: str = ""


class Layout(NamedTuple):
    """How a file was written, for outputs to follow."""

    delimiter: str | None = None
    decimal: str = "."
    blank_rows: Sequence[int] = ()
    """For each blank row among the data, the number of rows of data above it."""
    blank_lines: str = ""
    """What the user would call them."""


@dataclass
class Table:
    """The columns of a file, and notes on what else it held.

    Where the columns at `matrix_places` already lie in one array, `matrix` spares a copy of them.
    """

    source: str
    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    matrix: Numbers | None = None
    matrix_places: Sequence[int] = ()
    layout: Layout = field(default_factory=Layout)

    def __post_init__(self) -> None:
        if not self.columns or self.n_rows == 0:
            raise GMMError(f"{self.source} has no rows of numbers.")
        self.has_names = any(column.name for column in self.columns)
        for column in (self.columns[j] for j in result_places(self.names)):
            column.left_out = column.left_out if column.numbers is None else RESULT
        numeric = [(c, c.numbers) for c in self.columns if c.numbers is not None]
        for column, numbers in numeric if len(numeric) > 1 else ():
            column.left_out = column.left_out or why_not_measured(
                column.name, numbers, column is self.columns[0], self.has_names
            )
        seen: Counter[str] = Counter()
        for place, column in enumerate(self.columns, 1):
            name = stem = column.name or f"Var{place}"
            while name in seen:
                seen[stem] += 1
                name = f"{stem}_{seen[stem]}"
            seen[name], column.name = 1, name

    @property
    def n_rows(self) -> int:
        """The number of rows."""
        return len(self.columns[0].cells)

    @property
    def names(self) -> list[str]:
        """Every column's name, with Var1, Var2 and so on where the file has none."""
        return [column.name for column in self.columns]

    def choose(self, columns: Any = None) -> list[int]:
        """Return the places of columns given by name or number from 1, or of the measurements."""
        if columns is not None:
            return column_indices(columns, len(self.columns), self.names).tolist()
        places = [j for j, column in enumerate(self.columns) if not column.left_out]
        if not places:
            raise GMMError(
                f"{self.source} has no column of measurements. {self.describe_left_out([])} "
                "Choose columns with Columns (--columns)."
            )
        return places

    def names_at(self, places: Sequence[int]) -> Names:
        """Return the names of these columns, if the file has names."""
        return tuple(self.columns[j].name for j in places) if self.has_names else None

    def values(self, places: Sequence[int], *, text_as_nan: bool = False) -> Numbers:
        """Return these columns as (n, d) numbers."""
        chosen: list[Numbers] = []
        for column in (self.columns[j] for j in places):
            if column.fault:
                raise GMMError(f"{self.source}, column {column.name!r}: {column.fault}")
            if column.numbers is None and text_as_nan:
                chosen.append(np.full(self.n_rows, np.nan))
                continue
            if column.numbers is None:
                raise GMMError(
                    f"{self.source}: column {column.name!r} holds no numbers ({column.left_out})."
                )
            chosen.append(column.numbers)
        if self.matrix is not None and list(places) == list(self.matrix_places):
            return self.matrix
        return np.moveaxis(np.array(chosen), 0, 1)

    def describe_left_out(self, places: Sequence[int]) -> str:
        """Return a sentence on the other columns, or nothing if there are none."""
        others = [
            f"{column.name} ({column.left_out or 'not chosen'})"
            for j, column in enumerate(self.columns)
            if j not in places
        ]
        return f"Left out: {listed(others, most=len(others))}." if others else ""


def table_of_matrix(source: str, matrix: Numbers, names: Sequence[str] = ()) -> Table:
    """Return the table of an array of numbers, with the names if there is one for each column."""
    if matrix.dtype.kind not in "biuf" or matrix.ndim > 2:
        raise GMMError(
            f"{source} holds {matrix.dtype} values in the shape {matrix.shape}, but must be a "
            "matrix of real numbers with one row for each observation."
        )
    if matrix.ndim < 2 or len(matrix) == 1:
        matrix = matrix.reshape(-1, 1)
    names = names if len(names) == matrix.shape[1] else [""] * matrix.shape[1]
    columns = [Column(name, values, values) for name, values in zip(names, matrix.T, strict=True)]
    return Table(source, columns, [], matrix, range(len(columns)))


def table_of_arrow(source: str, frame: Any) -> Table:
    """Return the table of an Arrow table, whose columns have types already."""
    import pyarrow as pa

    columns = []
    for name, cells in zip(frame.column_names, frame.columns, strict=True):
        if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
            columns.append(Column(name, cells, cells.to_numpy()))
        elif pa.types.is_decimal(cells.type):
            columns.append(Column(name, cells, cells.cast(pa.float64()).to_numpy()))
        else:
            kind = "dates" if pa.types.is_temporal(cells.type) else "not numbers"
            columns.append(Column(name, cells, left_out=kind))
    return Table(source, columns)
