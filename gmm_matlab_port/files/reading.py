"""`readmatrix`: the one reader under every command."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.errors import GMMError, listed, warn
from ..toolbox.inputs import require_memory
from ..toolbox.options import accepts_pairs, choice, output_count, outputs, whole
from .matfiles import read_mat_table
from .paths import Kind, PathLike, decoding, kind_of
from .table import Table, table_of_matrix

_DELIMITER_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "semi": ";",
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "bar": "|",
}


class ReadOptions(NamedTuple):
    """What settles an ambiguous file. None leaves it to the reader."""

    Delimiter: str | None = None
    DecimalSeparator: str | None = None
    NumHeaderLines: int | None = None
    Encoding: str | None = None
    Sheet: str | int | None = None
    Variable: str | None = None


_OPTIONS_OF: dict[Kind, tuple[str, ...]] = {
    "text": ("Delimiter", "DecimalSeparator", "NumHeaderLines", "Encoding"),
    "xlsx": ("DecimalSeparator", "NumHeaderLines", "Sheet"),
    "mat": ("Variable",),
    "npy": (),
    "parquet": (),
}


def read_table(path: Path, options: ReadOptions, *, glance: bool = False) -> Table:
    """Read a file of any supported kind. With `glance`, Parquet yields its first rows only."""
    kind = kind_of(path)
    given = (name for name, value in options._asdict().items() if value is not None)
    if idle := [name for name in given if name not in _OPTIONS_OF[kind]]:
        raise GMMError(
            f"{listed(idle)} has no meaning for the {kind} file {path.name}. Leave it out."
        )
    with decoding(path):
        if kind == "mat":
            return read_mat_table(path, options.Variable)
        if kind == "npy":
            return table_of_matrix(path.name, np.load(path, mmap_mode="r", allow_pickle=False))
        if kind == "parquet":
            from .parquet import read_parquet

            return read_parquet(path, glance)
        return _read_cells(path, kind, options)


def _read_cells(path: Path, kind: Kind, options: ReadOptions) -> Table:
    from .finding import find_table

    decimal, lines = options.DecimalSeparator, options.NumHeaderLines
    decimal = None if decimal is None else choice("DecimalSeparator", decimal, ".,")
    lines = None if lines is None else whole("NumHeaderLines", lines, least=0)
    if kind == "xlsx":
        from .workbook import read_workbook

        grid, notes = read_workbook(path, options.Sheet)
        table = find_table(grid, lines, decimal).table
        table.notes[:0] = notes
        return table

    from .bulk import read_in_bulk
    from .delimited import decode, grid_of

    delimiter = _DELIMITER_NAMES.get(options.Delimiter or "", options.Delimiter)
    if delimiter is not None and (len(delimiter) != 1 or not delimiter.isascii()):
        raise GMMError(
            f"Delimiter must be one ASCII character, 'tab' or 'space', not {delimiter!r}."
        )
    if regular := read_in_bulk(path, delimiter, decimal, lines, options.Encoding):
        return regular
    text, _ = decode(path, path.read_bytes(), options.Encoding)
    return find_table(grid_of(path, text, delimiter), lines, decimal).table


@accepts_pairs(older={"HeaderLines": "NumHeaderLines"})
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


def example_file() -> Path:
    """Return the path of the example table: 272 eruptions of the Old Faithful geyser.

    Its columns are the length of an eruption and the wait for the next, in minutes. The data is
    from Azzalini and Bowman (1990), as printed by Härdle (1991) and distributed with R.

    Returns
    -------
    Path

    Examples
    --------
    >>> example_file().name
    'faithful.csv'
    """
    return Path(__file__).parents[1] / "data" / "faithful.csv"
