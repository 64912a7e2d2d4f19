"""`load`: the variables of a .mat file, or the matrix in a text file."""

from pathlib import Path
from typing import Any

import numpy as np

from ..errors import GMMError
from .encoding import decode
from .mat.values import plain
from .mat.variables import mat_path, read_variables
from .paths import PathLike, kind_of


def load(path: PathLike, *names: str) -> Any:
    """Read the variables of a .mat file. Nothing in it is ever unpickled or run.

    Parameters
    ----------
    path : str or path
        '.mat' is added if it has no ending. A file with another ending is read as the text that
        MATLAB's ``save -ascii`` writes.
    *names : str
        The variables to read, by default all. A ``*`` stands for any letters. As in MATLAB,
        '-ascii' or '-mat' says what kind of file it is, whatever its ending.

    Returns
    -------
    dict, or an array for a text file
        A scalar is a number, a vector is 1-D, and a matrix keeps its shape and class. Text is a
        `str`, a row or column of cells is a list, a struct or an object is a dict, and a table is a
        DataFrame. Models are `gmdistribution`s, and a generator's settings go back into `rng`.

    See Also
    --------
    save, readmatrix

    Examples
    --------
    >>> save("work.mat", gm=gmdistribution([[0], [4]], 1), labels=np.array([[1], [2], [2]]))
    >>> load("work.mat")["gm"].NumComponents
    2
    >>> load("work.mat", "labels")
    {'labels': array([1., 2., 2.])}
    """
    for name in names:
        if not isinstance(name, str) or (name.startswith("-") and name not in ("-ascii", "-mat")):
            raise GMMError(f"load takes names, as in load(path, 'a', 'b'), and not {name!r}.")
    file = Path(path).expanduser()
    chosen = [name for name in names if not name.startswith("-")]
    if file.suffix:
        is_text = file.suffix.lower() != ".mat"
    else:
        is_text = file.is_file() and not mat_path(file).exists()
    if "-mat" in names or not (is_text or "-ascii" in names):
        return plain(read_variables(file if is_text else mat_path(file), chosen))
    if chosen:
        raise GMMError(f"{file.name} is read as text, which has no variables. Leave the names out.")
    return plain(_read_ascii(file))


def _read_ascii(path: Path) -> Any:
    """Read numbers that blanks or commas separate, with comments after %."""
    is_misnamed = path.suffix.lower() == ".mat" and path.is_file()
    if not is_misnamed and kind_of(path) != "text":
        raise GMMError(f"load reads .mat files and text. Read {path.name} with readmatrix.")
    lines = decode(path).text.splitlines()
    rows = [row for line in lines if (row := line.partition("%")[0].strip())]
    try:
        return np.loadtxt(rows, delimiter="," if "," in rows[0] else None, comments=None, ndmin=2)
    except (ValueError, IndexError):
        raise GMMError(
            f"{path.name} is not rows of numbers of equal length. Read it with readmatrix, which "
            "understands headers, text and missing values."
        ) from None
