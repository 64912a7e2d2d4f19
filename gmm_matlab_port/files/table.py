"""A user's table: all its columns, and which of them are measurements."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..arguments.columns import Names, column_indices
from ..core.arrays import Ints, Numbers
from ..errors import GMMError, listed
from .variable_names import unique_names

# Some reasons for which a column is no measurement.
ID = "an ID"
ROW_NUMBERS = "row numbers"
CLASSES = "classes"
EMPTY = "no values"
LOGICAL = "true or false"
WORDS = "text"


@dataclass
class Column:
    """One column, with every row that outputs keep.

    Attributes
    ----------
    name : str
        In a `Table` it is unique, and never empty.
    cells : Arrow or NumPy array
        As the file has them. A sheet's are Python objects.
    numbers : ndarray or None
        NaN where a cell holds no number.
    left_out : str
        Why it is no measurement; empty if it is one.
    fault : str
        Why it cannot be used, which matters only if it is.
    mark : str or None
        The decimal mark, if the cells are the characters of a text file.
    heading : str or None
        The name as the file has it.
    with_codes : ndarray or None
        The numbers as the file has them, if codes such as -999 were made NaN.
    """

    name: str
    cells: Any
    numbers: Numbers | None = None
    left_out: str = ""
    fault: str = ""
    mark: str | None = None
    heading: str | None = None
    with_codes: Numbers | None = None

    @property
    def is_text(self) -> bool:
        """Whether its words are too many to be mistakes among its numbers."""
        return self.left_out.startswith(WORDS)


class Layout(NamedTuple):
    """How a file was written, for outputs to follow."""

    delimiter: str | None = None
    decimal: str = "."
    rows: Ints | slice = slice(None)
    """Where the data is among the cells. The other rows are blank, or summaries."""
    blank_lines: str = ""
    """What the user would call the blank ones."""
    metadata: Any = None
    """Of a Parquet file."""


@dataclass
class Table:
    """The columns of a file, and notes on what else it held.

    Where all the columns already lie in one array, `matrix` spares a copy of them.
    """

    source: str
    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    matrix: Numbers | None = None
    layout: Layout = field(default_factory=Layout)
    missing: Counter[str] = field(default_factory=Counter)
    """How many cells hold each mark for a missing value."""

    def __post_init__(self) -> None:
        if not self.columns or self.n_rows == 0:
            raise GMMError(f"{self.source} has no rows of numbers.")
        self.has_names = any(column.name for column in self.columns)
        for column, name in zip(self.columns, unique_names(self.names, 2), strict=True):
            column.name = name

    @property
    def n_rows(self) -> int:
        """The number of rows of data."""
        rows = self.layout.rows
        return len(self.columns[0].cells if isinstance(rows, slice) else rows)

    @property
    def names(self) -> list[str]:
        """Every column's name, with Var1, Var2 and so on where the file has none."""
        return [column.name for column in self.columns]

    def is_named(self, place: int) -> bool:
        """Return whether the file gives a column a name."""
        return self.has_names and self.columns[place].heading != ""

    def label(self, place: int) -> str:
        """Return what the user would call a column: its name, or else its number."""
        return self.columns[place].name if self.is_named(place) else f"column {place + 1}"

    def choose(self, columns: Any = None) -> list[int]:
        """Return the places of columns given by name or number from 1, or of the measurements."""
        if columns is not None:
            return column_indices(columns, len(self.columns), self.names).tolist()
        places = [j for j, column in enumerate(self.columns) if not column.left_out]
        if not places:
            raise GMMError(
                f"{self.source} has no column of measurements. Left out: {self.others([])}. "
                "Choose columns with `Columns`."
            )
        return places

    def names_at(self, places: Sequence[int]) -> Names:
        """Return the names of these columns, if the file has names."""
        return tuple(self.columns[j].name for j in places) if self.has_names else None

    def values(self, places: Sequence[int], *, text_as_nan: bool = False) -> Numbers:
        """Return the data in these columns as (n, d) numbers."""
        if self.matrix is not None and list(places) == list(range(len(self.columns))):
            return self.matrix
        chosen = []
        for j in places:
            column = self.columns[j]
            numbers = column.numbers
            if text_as_nan and column.left_out:
                numbers = np.full(len(column.cells), np.nan) if numbers is None else numbers
            elif numbers is None or column.fault:
                raise self._error_in(j)
            chosen.append(numbers[self.layout.rows])
        return np.array(chosen).T

    def _error_in(self, place: int) -> GMMError:
        """Return the error for a column that was asked for as numbers, and is not."""
        column = self.columns[place]
        name = f"column {column.name!r}" if self.has_names else self.label(place)
        if not column.fault:
            return GMMError(f"{self.source}, {name}: it holds no numbers ({column.left_out}).")
        return GMMError(
            f"{self.source}, {name}: {column.fault}. Correct it, empty the cell if the value is "
            "missing, or choose other `Columns`."
        )

    def others(self, places: Sequence[int]) -> str:
        """Return a list of the other columns, each with what it holds."""
        chosen = set(places)
        return listed(
            (
                f"{self.label(j)} ({column.left_out or 'not chosen'})"
                for j, column in enumerate(self.columns)
                if j not in chosen and (column.left_out != EMPTY or column.heading != "")
            ),
            most=30,
        )


def table_of_matrix(source: str, matrix: Numbers, names: Sequence[str] = ()) -> Table:
    """Return the table of an array of numbers, with the names if there is one for each column."""
    if matrix.dtype.kind not in "biuf" or matrix.ndim > 2:
        raise GMMError(
            f"{source} holds {matrix.dtype} values in the shape {matrix.shape}, but must be a "
            "matrix of real numbers with one row for each observation."
        )
    if matrix.ndim < 2 or (len(matrix) == 1 and len(names) != matrix.size):
        matrix = matrix.reshape(-1, 1)
    names = names if len(names) == matrix.shape[1] else [""] * matrix.shape[1]
    columns = [Column(n, v, v) for n, v in zip(names, np.asarray(matrix).T, strict=True)]
    return Table(source, columns, matrix=matrix)


def table_of_arrow(source: str, frame: Any) -> Table:
    """Return the table of an Arrow table, whose columns have types already."""
    import pyarrow as pa

    columns = []
    index = (frame.schema.pandas_metadata or {}).get("index_columns", ())
    for name, cells in zip(frame.column_names, frame.columns, strict=True):
        column = Column(name, cells)
        kind = cells.type
        if pa.types.is_integer(kind) or pa.types.is_floating(kind):
            column.numbers = cells.to_numpy()
        elif pa.types.is_decimal(kind):  # Through text, which gives the nearest double.
            column.numbers = cells.cast(pa.string()).cast(pa.float64()).to_numpy()
        elif pa.types.is_boolean(kind):
            column.numbers = cells.cast(pa.float64()).to_numpy()
            column.left_out = LOGICAL
        else:
            column.left_out = "dates" if pa.types.is_temporal(kind) else "not numbers"
        column.left_out = "the stored index" if name in index else column.left_out
        columns.append(column)
    return Table(source, columns, layout=Layout(metadata=frame.schema.metadata))
