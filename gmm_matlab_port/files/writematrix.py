"""`writematrix`: an array as text or as a sheet."""

from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs
from ..errors import GMMError
from .paths import PathLike


@accepts_pairs()
def writematrix(
    A: Any,
    filename: PathLike,
    *pairs: Any,
    FileType: str | None = None,
    WriteMode: str | None = None,
    Delimiter: str | None = None,
    QuoteStrings: str | bool | None = None,
    Sheet: str | int | None = None,
    Range: Any = None,
) -> None:
    """Write an array as text or into a workbook. The file is changed whole or not at all.

    As in MATLAB, text has 15 significant digits of a double and 7 of a single, and logicals are 1
    and 0. A sheet keeps every digit, and NaN is an empty cell.

    Parameters
    ----------
    A : (n, d) or (n,) array_like
        Real numbers, logicals or text. A 1-D array is a column. Further axes go side by side.
    filename : str or path
        Ends in .csv, .txt, .dat or .xlsx. Without an ending it gets .txt.
    *pairs : 'Name', value, ...
    FileType : {'text', 'spreadsheet'}, optional
        'text' allows any ending.
    WriteMode : str, optional
        For text, 'overwrite' (the default) or 'append'. For a workbook, 'inplace' (the default,
        which keeps all other cells), 'overwritesheet', 'append' or 'replacefile'. A workbook's
        formulas stay, but have no results until a spreadsheet program saves it again. Drawn
        shapes are lost.
    Delimiter : str, default ','
        A character, or 'comma', 'space', 'tab', 'semi' or 'bar'.
    QuoteStrings : {'minimal', 'all', 'none'} or bool, default 'minimal'
    Sheet : str or int, default 1
        It is added if the workbook lacks it.
    Range : str, optional
        The first cell, such as 'B2', or a rectangle, such as 'B2:D9', beyond which nothing is
        written.

    See Also
    --------
    readmatrix, writetable, save

    Examples
    --------
    >>> writematrix([[1, 0.5], [2, 1 / 3]], "a.csv")
    >>> writematrix([[3, np.nan]], "a.csv", "WriteMode", "append")
    >>> print(open("a.csv").read())
    1,0.5
    2,0.333333333333333
    3,NaN
    """
    from .export import export

    matrix = np.atleast_1d(A)
    if matrix.dtype.kind not in "biufU":
        raise GMMError(
            f"writematrix takes real numbers or text, not {matrix.dtype} values. For columns of "
            "several types, use writetable."
        )
    columns = list(matrix.T.reshape(-1, len(matrix))) if matrix.size else []
    export(filename, [], columns, False, FileType, WriteMode, Delimiter, QuoteStrings, Sheet, Range)
