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
    nargout: int = 1,
) -> Any:
    """Read the measurements in a CSV, TSV, text, xlsx, .npy, .mat or Parquet file.

    The table is found among titles, comments and blank rows. A warning names every line that was
    skipped and every column that was left out as text, dates or IDs. The options are needed only
    where an error message asks for one.

    Parameters
    ----------
    path : str or path
    *pairs
        Any of the options below, as 'Name', value.
    Columns : names or numbers from 1, optional
    Delimiter : str, optional
    DecimalSeparator : {'.', ','}, optional
    NumHeaderLines : int, optional
        The number of lines above the data.
    Encoding : str, optional
    Sheet : str or int, optional
    Variable : str, optional
        Which variable of a .mat file.
    nargout : int, default 1

    Returns
    -------
    X : (n, d) ndarray of float64
        With NaN for missing values.
    names : tuple of d str, or None

    See Also
    --------
    load, example_file

    Examples
    --------
    >>> X, names = readmatrix(example_file(), nargout=2)
    >>> X.shape, names
    ((272, 2), ('eruptions', 'waiting'))
    """
    count = output_count(nargout, 2)
    options = ReadOptions(Delimiter, DecimalSeparator, NumHeaderLines, Encoding, Sheet, Variable)
    table = read_table(Path(path).expanduser(), options)
    places = table.choose(Columns)
    require_memory(table.n_rows * len(places), f"{table.source} as one array")
    values = table.values(places)
    X: Floats = np.array(values, np.float64, copy=True if isinstance(values, np.memmap) else None)
    left_out = table.describe_left_out(places) if Columns is None else ""
    if remarks := " ".join([*table.notes, left_out]).strip():
        warn(f"{table.source}: {remarks}")
    return outputs(count, X, table.names_at(places))
