"""The one reader under `readmatrix` and every command."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arguments.options import choice, whole
from ..errors import GMMError, listed
from .formats.mat import read_mat_table
from .paths import Kind, decoding, kind_of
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
            from .formats.parquet import read_parquet

            return read_parquet(path, glance)
        return _read_cells(path, kind, options)


def _read_cells(path: Path, kind: Kind, options: ReadOptions) -> Table:
    from .detect.find_table import find_table

    decimal, lines = options.DecimalSeparator, options.NumHeaderLines
    decimal = None if decimal is None else choice("DecimalSeparator", decimal, ".,")
    lines = None if lines is None else whole("NumHeaderLines", lines, least=0)
    if kind == "xlsx":
        from .formats.excel import read_workbook

        grid, notes = read_workbook(path, options.Sheet)
        table = find_table(grid, lines, decimal).table
        table.notes[:0] = notes
        return table

    from .formats.long_text import read_in_bulk
    from .formats.text import decode, grid_of

    delimiter = _DELIMITER_NAMES.get(options.Delimiter or "", options.Delimiter)
    if delimiter is not None and (len(delimiter) != 1 or not delimiter.isascii()):
        raise GMMError(
            f"Delimiter must be one ASCII character, 'tab' or 'space', not {delimiter!r}."
        )
    if regular := read_in_bulk(path, delimiter, decimal, lines, options.Encoding):
        return regular
    text, _ = decode(path, path.read_bytes(), options.Encoding)
    return find_table(grid_of(path, text, delimiter), lines, decimal).table
