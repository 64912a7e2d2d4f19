"""The cells of a text file or a sheet, before anything is known of their meaning."""

from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import Flags, Ints
from ...errors import GMMError, listed
from .cell_range import CellRange


class Grid(NamedTuple):
    """A rectangle of cells, in which row i is line i + `first_line` of the source.

    Attributes
    ----------
    cells : Arrow array of d * n strings
        One column after another, so that a wide table is as quick as a long one. A blank is null.
    shape : (d, n)
        Every array that describes the cells has this shape.
    noun : str
        What the user would call a row.
    widths : (n,)
        How many cells each row really has.
    delimiter : str or None
        A space stands for any run of blanks.
    ends_abruptly : bool
        Whether the last line has no line end.
    blanks_are_rows : bool or (n,)
        Whether a blank row is a row of empty cells, such as ',,', and not mere spacing.
    originals : (d, n) or None
        A sheet's cells in their own types.
    """

    source: str
    cells: Any
    shape: tuple[int, int]
    noun: str
    widths: Ints
    delimiter: str | None = None
    ends_abruptly: bool = False
    blanks_are_rows: bool | Flags = True
    originals: Any = None
    first_line: int = 1

    def column(self, j: int) -> Any:
        """Return the cells of one column."""
        return self.cells.slice(j * self.shape[1], self.shape[1])

    def cells_at(self, columns: Any, rows: Any) -> Any:
        """Return the cells of some rows, one column after another."""
        return self.cells.take(np.ravel_multi_index(np.ix_(columns, rows), self.shape).ravel())

    def row(self, i: int) -> list[str]:
        """Return the trimmed text of one row."""
        cells = self.cells_at(range(self.shape[0]), [i])
        return [(cell or "").strip() for cell in cells.to_pylist()]

    def matching(self, pattern: str, among: Flags) -> Flags:
        """Return which of some cells match. `among` may end after the first columns."""
        found = np.zeros(among.shape, bool)
        if len(places := np.flatnonzero(among)):
            found.flat[places] = matches(self.cells.take(places), pattern)
        return found

    def place(self, *rows: int) -> str:
        """Return what the user would call these rows, such as 'lines 1 and 2'."""
        numbers = listed((row + self.first_line for row in rows), most=8)
        return f"{self.noun}{'s' if rows[1:] else ''} {numbers}"

    def cropped(self, area: CellRange) -> Self:
        """Return the part of the grid that lies in an area."""
        rows, columns = area
        places = np.arange(len(self.cells)).reshape(self.shape)[columns, rows]
        if not places.size:
            raise GMMError(f"{self.source} has no cells in that Range.")
        is_filled = flags(self.cells.is_valid()).reshape(self.shape).any(axis=0)
        return self._rearranged(places)._replace(
            widths=np.clip(self.widths[rows] - (columns.start or 0), 0, len(places)),
            blanks_are_rows=np.logical_or(is_filled, self.blanks_are_rows)[rows],
            first_line=1 + (rows.start or 0),
        )

    def transposed(self) -> Self:
        """Return the grid with its columns as rows."""
        d, n = self.shape
        turned = self._rearranged(np.arange(d * n).reshape(d, n).T)
        return turned._replace(
            noun="column", widths=np.full(d, n), blanks_are_rows=bool(np.all(self.blanks_are_rows))
        )

    def _rearranged(self, places: Ints) -> Self:
        return self._replace(
            cells=self.cells.take(places.ravel()),
            shape=places.shape,
            ends_abruptly=False,
            originals=None if self.originals is None else self.originals.take(places),
            first_line=1,
        )


def index_of(rows: Flags) -> Ints | slice:
    """Return the index of some rows: a slice if they are in one piece, as that copies nothing."""
    first = int(rows.argmax())
    count = np.count_nonzero(rows)
    return slice(first, first + count) if rows[first : first + count].all() else rows.nonzero()[0]


def count_in_columns(cells: Flags) -> Ints:
    """Return how many cells are set in each column. NumPy counts fast only without an axis."""
    return np.fromiter(map(np.count_nonzero, cells), int)


def flags(condition: Any) -> Flags:
    """Return an Arrow condition as NumPy flags, False for a blank cell."""
    return np.asarray(condition.fill_null(False) if condition.null_count else condition, bool)


def matches(cells: Any, pattern: str) -> Flags:
    """Return which cells hold a regular expression."""
    return flags(pc.match_substring_regex(cells, pattern))


def blanked(cells: Any, where: Any) -> Any:
    """Return the cells with a null wherever a condition holds."""
    # Older versions of Arrow take the wrong characters from a slice, so that is copied first.
    return pc.if_else(where, None, pa.concat_arrays([cells]) if cells.offset else cells)
