"""`writetable`: a DataFrame as text or as a sheet."""

from typing import Any

import numpy as np

from ..arguments.columns import names_of
from ..arguments.options import accepts_pairs, flag
from ..errors import GMMError
from .paths import PathLike
from .variable_names import unique_names


@accepts_pairs()
def writetable(
    T: Any,
    filename: PathLike,
    *pairs: Any,
    WriteVariableNames: bool | None = None,
    WriteRowNames: bool = False,
    FileType: str | None = None,
    WriteMode: str | None = None,
    Delimiter: str | None = None,
    QuoteStrings: str | bool | None = None,
    Sheet: str | int | None = None,
    Range: Any = None,
) -> None:
    """Write a table as text or into a workbook. The file is changed whole or not at all.

    Numbers are written as by `writematrix`, and dates as 2024-01-31. In a text file, text that a
    spreadsheet would run as a formula gets an apostrophe, which `readtable` removes.

    Parameters
    ----------
    T : DataFrame
        Names with two levels are joined: ('x', 1) is x_1, and ('y', '') is y.
    filename : str or path
    *pairs : 'Name', value, ...
    WriteVariableNames : bool, optional
        By default the names are written, unless the rows are appended to others.
    WriteRowNames : bool, default False
        Write the index first, under its name or under 'Row'.
    FileType, WriteMode, Delimiter, QuoteStrings, Sheet, Range : optional
        As for `writematrix`.

    See Also
    --------
    readtable, writematrix, save

    Examples
    --------
    >>> T = readtable(example_file())
    >>> writetable(T, "geyser.xlsx", "Sheet", "Eruptions")
    >>> readtable("geyser.xlsx").equals(T)
    True
    """
    import pandas as pd

    from .export import export

    if not isinstance(T, pd.DataFrame):
        raise GMMError(f"writetable takes a DataFrame, not {type(T).__name__}. Use writematrix.")
    names = list(names_of(T) or unique_names([""] * T.shape[1], 1))
    columns = [_values(column) for _, column in T.items()]
    if flag("WriteRowNames", WriteRowNames):
        names.insert(0, str(T.index.name or "Row"))
        columns.insert(0, _values(T.index.to_flat_index().map(str)))
    has_names = (
        None if WriteVariableNames is None else flag("WriteVariableNames", WriteVariableNames)
    )
    export(
        filename,
        names,
        columns,
        has_names,
        FileType,
        WriteMode,
        Delimiter,
        QuoteStrings,
        Sheet,
        Range,
    )


def _values(column: Any) -> Any:
    """Return a NumPy array. Among objects, every kind of missing value becomes None."""
    if column.dtype.kind == "c":
        raise GMMError(f"{column.name!r} is complex. Write its two parts as two columns.")
    if column.dtype.kind == "f" or (column.dtype.kind in "biu" and not column.hasnans):
        return column.to_numpy()
    return np.frompyfunc(_content, 1, 1)(column.astype(object).to_numpy(na_value=None))


def _content(cell: Any) -> Any:
    """Return the number in one of MATLAB's cells, which holds it as an array."""
    if not isinstance(cell, np.ndarray):
        return cell
    if cell.size > 1:
        raise GMMError("A cell of the table holds several values. Give each a variable of its own.")
    number = cell.item() if cell.size else None
    return int(number) if number is not None and number % 1 == 0 else number
