"""The one reader under `readmatrix`, `readtable` and every command."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arguments.options import choice, flag, whole
from ..errors import GMMError, listed
from .mat.contents import read_mat_table
from .paths import Kind, decoding, kind_of
from .table import Table, table_of_matrix

_DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "semi": ";", "space": " ", "bar": "|"}
_DELIMITER_NAMES |= {"tab": "\t", "\\t": "\t"}


class ReadOptions(NamedTuple):
    """What settles an ambiguous file. None leaves it to the reader."""

    Delimiter: str | None = None
    DecimalSeparator: str | None = None
    NumHeaderLines: int | None = None
    Encoding: str | None = None
    Sheet: str | int | None = None
    Variable: str | None = None
    Summaries: str = "skip"
    Transpose: bool = False


_OPTIONS_OF: dict[Kind, tuple[str, ...]] = {
    "text": ("Delimiter", "DecimalSeparator", "NumHeaderLines", "Encoding"),
    "Excel": ("DecimalSeparator", "NumHeaderLines", "Sheet"),
    "mat": ("Variable",),
    "npy": (),
    "parquet": (),
}


def read_table(path: Path, options: ReadOptions, *, glance: bool = False) -> Table:
    """Read a file of any supported kind. With `glance`, Parquet yields its first rows only."""
    kind = kind_of(path)
    given = {name for names in _OPTIONS_OF.values() for name in names} - set(_OPTIONS_OF[kind])
    if idle := sorted(name for name in given if getattr(options, name) is not None):
        raise GMMError(
            f"{listed(idle)} has no meaning for the {kind} file {path.name}. Leave it out."
        )
    transpose = flag("Transpose", options.Transpose)
    with decoding(path):
        if kind == "npy":
            matrix = np.load(path, mmap_mode="r", allow_pickle=False)
            return table_of_matrix(path.name, matrix.T if transpose else matrix)
        if kind == "mat":
            table = read_mat_table(path, options.Variable)
        elif kind == "parquet":
            from .tables.parquet import read_parquet

            table = read_parquet(path, glance)
        else:
            return _read_cells(path, kind, options)
    if not transpose:
        return table
    turned = table_of_matrix(table.source, table.values(range(len(table.columns))).T)
    turned.notes += table.notes
    return turned


def _read_cells(path: Path, kind: Kind, options: ReadOptions) -> Table:
    from .detect.find_table import find_table

    decimal, lines = options.DecimalSeparator, options.NumHeaderLines
    decimal = None if decimal is None else choice("DecimalSeparator", decimal, ".,")
    lines = None if lines is None else whole("NumHeaderLines", lines, least=0)
    keep = choice("Summaries", options.Summaries, ("skip", "keep")) == "keep"
    delimiter = _DELIMITER_NAMES.get(options.Delimiter or "", options.Delimiter)
    if delimiter is not None and not re.fullmatch(r"[\t !#-~]", delimiter):
        raise GMMError(
            f"Delimiter must be one ASCII character, 'tab' or 'space', not {delimiter!r}."
        )
    if kind == "Excel":
        from .tables.excel import read_workbook

        grid, notes = read_workbook(path, options.Sheet)
    else:
        from .tables.text import read_text

        grid, notes = read_text(path, delimiter, options.Encoding)
    table = find_table(grid.transposed() if options.Transpose else grid, lines, decimal, keep)
    table.notes[:0] = notes
    return table
