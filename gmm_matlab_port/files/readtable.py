"""`readtable`: a data file as a DataFrame."""

from pathlib import Path
from typing import Any

from .paths import PathLike
from .read import ReadOptions, read_table


def readtable(path: PathLike) -> Any:
    """Read every column of a data file.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    DataFrame

    See Also
    --------
    readmatrix

    Examples
    --------
    >>> list(readtable(example_file()).columns)
    ['eruptions', 'waiting']
    """
    import pandas as pd

    columns = read_table(Path(path).expanduser(), ReadOptions()).columns
    return pd.DataFrame({c.name: c.cells if c.numbers is None else c.numbers for c in columns})
