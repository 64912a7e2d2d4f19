"""The cells of a text file or a sheet, before anything is known of their meaning."""

from typing import Any, NamedTuple

from ..core.arrays import Ints


class Grid(NamedTuple):
    """A rectangle of cells, in which row i is line i + 1 of the source.

    Attributes
    ----------
    columns : list of chunked Arrow string arrays
        A blank cell is null.
    widths : (n,) or None
        How many cells each line of a text file really has.
    delimiter : str or None
        A space stands for any run of blanks.
    ends_abruptly : bool
        Whether the last line has no line end.
    blanks_are_rows : bool
        Whether a blank row is a row of empty cells, such as ',,', and not mere spacing.
    originals : list of lists, optional
        A sheet's typed values, column by column, so that dates stay dates in outputs.
    """

    source: str
    columns: list[Any]
    widths: Ints | None = None
    delimiter: str | None = None
    ends_abruptly: bool = False
    blanks_are_rows: bool = True
    originals: list[list[Any]] | None = None

    def row(self, i: int) -> list[str]:
        """Return the trimmed text of one row."""
        return [(column[int(i)].as_py() or "").strip() for column in self.columns]

    def place(self, i: int) -> str:
        """Return what the user would call this row."""
        return f"{'row' if self.widths is None else 'line'} {i + 1}"
