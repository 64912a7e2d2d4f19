"""`readmatrix`: the numbers in a data file."""

from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs
from ..arguments.outputs import output_count, outputs
from ..core.arrays import Floats
from ..core.data.memory import require_memory
from .options import ReadOptions
from .paths import PathLike
from .read import read_columns, warn_of_notes
from .tables.cell_range import cell_range


@accepts_pairs()
def readmatrix(
    path: PathLike,
    *pairs: Any,
    Columns: Any = None,
    Delimiter: str | None = None,
    DecimalSeparator: str | None = None,
    NumHeaderLines: int | None = None,
    ReadVariableNames: bool | None = None,
    Encoding: str | None = None,
    Sheet: str | int | None = None,
    Range: Any = None,
    Variable: str | None = None,
    TreatAsMissing: Any = None,
    Summaries: str | None = None,
    Transpose: bool = False,
    nargout: int = 1,
) -> Any:
    """Read the table in a CSV, TSV, text, Excel, .npy, .mat or Parquet file as numbers.

    As in MATLAB, every column and every row of numbers is kept, and text is NaN. The table is
    found among titles and comments. A warning names the lines that were skipped, the rows that
    look like totals, and the columns that look like text, IDs or classes.

    Parameters
    ----------
    path : str or path
    *pairs : 'Name', value, ...
    Columns : 'auto', or names or numbers from 1, optional
        By default all. 'auto' gives the measurements alone, as the commands choose them: it
        leaves out IDs, classes and totals, and refuses a stray word.
    Delimiter : str, optional
    DecimalSeparator : {'.', ','}, optional
    NumHeaderLines : int, optional
        The number of lines to skip, above the names or the data.
    ReadVariableNames : bool, optional
        Whether the first line after those holds names. By default it does if it has no numbers.
    Encoding : str, optional
    Sheet : str or int, optional
        By default the first. Columns='auto' passes over hidden sheets and a cover.
    Range : str, optional
        A part of a sheet or text file: 'A2:C10', 'B:D', '2:10', or the first cell, 'A2'. Its empty
        rows are kept. If it says where the rows begin, the first of them is data.
    Variable : str, optional
        Which variable of a .mat file.
    TreatAsMissing : str, number, or a list of them, optional
        Further marks for a missing value. A cell with no letter and no digit, such as ***, is one
        already, and with Columns='auto' so is an outlying code such as -999. 'none' turns those
        two rules off.
    Summaries : {'skip', 'keep'}, optional
        What to do with totals and statistics. By default only Columns='auto' skips them.
    Transpose : bool, default False
        Whether the file has one column for each observation.
    nargout : int, default 1

    Returns
    -------
    X : (n, d) ndarray of float64
        With NaN for missing values.
    names : tuple of d str, or None

    See Also
    --------
    readtable, load, example_file

    Examples
    --------
    >>> X, names = readmatrix(example_file(), nargout=2)
    >>> X.shape, names
    ((272, 2), ('eruptions', 'waiting'))
    """
    count = output_count(nargout, 2)
    if Columns is ReadVariableNames is None and cell_range(Range).rows.start is not None:
        ReadVariableNames = False
    options = ReadOptions(
        Delimiter,
        DecimalSeparator,
        NumHeaderLines,
        Encoding,
        Sheet,
        Variable,
        TreatAsMissing,
        Summaries,
        Transpose,
        ReadVariableNames,
        Range,
        needs_text=False,
    )
    table, places = read_columns(path, Columns, options)
    measured = [j for j in places if not table.columns[j].left_out]
    if Columns is None and (others := table.others(measured)):
        table.notes.append(
            f"Kept in place, with any text as NaN, but probably not measured: {others}. "
            "`Columns='auto'` gives the measurements alone."
        )
    require_memory(table.n_rows * len(places), f"{table.source} as one array")
    values = table.values(places, text_as_nan=Columns is None)
    X: Floats = np.array(values, np.float64, copy=True if isinstance(values, np.memmap) else None)
    warn_of_notes(table)
    return outputs(count, X, table.names_at(places))
