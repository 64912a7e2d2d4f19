"""`readmatrix`: the numbers in a data file."""

from pathlib import Path
from typing import Any

import numpy as np

from ..arguments.memory import require_memory
from ..arguments.options import accepts_pairs
from ..arguments.outputs import output_count, outputs
from ..core.arrays import Floats
from ..errors import warn
from .paths import PathLike
from .read import ReadOptions, read_table


@accepts_pairs()
def readmatrix(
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
    nargout: int = 1,
) -> Any:
    """Read the table in a CSV, TSV, text, Excel, .npy, .mat or Parquet file as numbers.

    As in MATLAB, every column keeps its place, and text is NaN. The table is found among titles,
    comments and totals. A warning names the lines that were skipped, and the columns that look
    like text, IDs or classes. Most options are needed only where an error message asks for one.

    Parameters
    ----------
    path : str or path
    *pairs
        Any of the options below, as 'Name', value.
    Columns : 'auto', or names or numbers from 1, optional
        'auto' gives the measurements alone, as the commands choose them. By default, all.
    Delimiter : str, optional
    DecimalSeparator : {'.', ','}, optional
    NumHeaderLines : int, optional
        The number of lines above the data.
    Encoding : str, optional
    Sheet : str or int, optional
    Variable : str, optional
        Which variable of a .mat file.
    Summaries : {'skip', 'keep'}
        What to do with rows that are totals or statistics of other rows.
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
    options = ReadOptions(
        Delimiter, DecimalSeparator, NumHeaderLines, Encoding, Sheet, Variable, Summaries, Transpose
    )
    table, remark = read_table(Path(path).expanduser(), options), ""
    if Columns is None:
        places = list(range(len(table.columns)))
        if others := table.others([j for j in places if not table.columns[j].left_out]):
            remark = (
                f"Kept in place, with NaN for text, but probably not measured: {others}. "
                "Columns='auto' gives the measurements alone."
            )
    elif isinstance(Columns, str) and Columns.lower() == "auto":
        places = table.choose()
        remark = f"Left out: {others}." if (others := table.others(places)) else ""
    else:
        places = table.choose(Columns)
    require_memory(table.n_rows * len(places), f"{table.source} as one array")
    values = table.values(places, text_as_nan=Columns is None)
    X: Floats = np.array(values, np.float64, copy=True if isinstance(values, np.memmap) else None)
    if remarks := " ".join([*table.notes, remark]).strip():
        warn(f"{table.source}: {remarks}")
    return outputs(count, X, table.names_at(places))
