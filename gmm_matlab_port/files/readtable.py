"""`readtable`: a data file as a DataFrame."""

from pathlib import Path
from typing import Any

from ..arguments.options import accepts_pairs
from ..errors import warn
from .paths import PathLike
from .read import ReadOptions, read_table


@accepts_pairs()
def readtable(
    path: PathLike,
    *pairs: Any,
    Columns: Any = None,
    Delimiter: str | None = None,
    DecimalSeparator: str | None = None,
    NumHeaderLines: int | None = None,
    Encoding: str | None = None,
    Sheet: str | int | None = None,
    Variable: str | None = None,
    Summaries: str = "skip",
    Transpose: bool = False,
) -> Any:
    """Read the table in a data file, with its names, text and dates.

    The table is found as by `readmatrix`. Codes such as 0071 stay text, long IDs keep every digit,
    and dates written as 2024-01-31 become dates. A column with a stray word among its numbers
    stays text, and a warning names the line.

    Parameters
    ----------
    path : str or path
    *pairs
        Any of the options below, as 'Name', value.
    Columns, Delimiter, DecimalSeparator, NumHeaderLines, Encoding, Sheet, Variable : optional
        As for `readmatrix`.
    Summaries, Transpose : optional
        As for `readmatrix`.

    Returns
    -------
    DataFrame
        Columns without a name are called Var1, Var2 and so on, as in MATLAB.

    See Also
    --------
    readmatrix, load

    Examples
    --------
    >>> readtable(example_file()).head(2)
       eruptions  waiting
    0        3.6       79
    1        1.8       54
    """
    options = ReadOptions(
        Delimiter, DecimalSeparator, NumHeaderLines, Encoding, Sheet, Variable, Summaries, Transpose
    )
    table = read_table(Path(path).expanduser(), options)
    is_auto = isinstance(Columns, str) and Columns.lower() == "auto"
    places = (
        range(len(table.columns)) if Columns is None else table.choose(None if is_auto else Columns)
    )
    columns = [table.columns[j] for j in places]
    remarks = [f"{c.name} stays text: {c.fault}" for c in columns if c.fault and not c.left_out]
    if is_auto and (others := table.others(places)):
        remarks.append(f"Left out: {others}.")
    if remarks := [*table.notes, *remarks]:
        warn(f"{table.source}: {' '.join(remarks)}")
    from .cell_types import frame_of

    return frame_of(columns, table.layout.rows)
