"""The one reader under `readmatrix`, `readtable` and every command."""

from pathlib import Path
from typing import Any

import numpy as np

from ..errors import warn
from .detect.columns import mark_unmeasured, without_redundant
from .detect.missing_codes import set_codes_missing
from .mat.contents import read_mat_table
from .options import ReadOptions, refuse_idle
from .paths import Kind, PathLike, decoding, kind_of
from .table import Table, table_of_matrix
from .tables.cell_range import cell_range

# The options that only some kinds of file have a use for.
_KINDS_WITH = {
    "Delimiter": ["text"],
    "Encoding": ["text"],
    "Sheet": ["Excel"],
    "Variable": ["mat"],
} | dict.fromkeys(
    ("DecimalSeparator", "NumHeaderLines", "ReadVariableNames", "Range"), ("text", "Excel")
)


def read_table(path: Path, options: ReadOptions, *, glance: bool = False) -> Table:
    """Read a file of any supported kind. With `glance`, Parquet yields its first rows only."""
    kind = kind_of(path)
    idle = {
        name: getattr(options, name) for name, kinds in _KINDS_WITH.items() if kind not in kinds
    }
    refuse_idle(path, kind, **idle)
    options = options.checked()
    with decoding(path):
        if kind in ("text", "Excel"):
            table = _read_cells(path, kind, options)
        else:
            table = _read_arrays(path, kind, options, glance)
    set_codes_missing(table, options)
    mark_unmeasured(table)
    return table


def read_columns(path: PathLike, columns: Any, options: ReadOptions) -> tuple[Table, list[int]]:
    """Read as `readmatrix` and `readtable` do, and return the places of the columns asked for.

    Only 'auto' leaves anything out, and refuses a stray word. Otherwise that word becomes NaN.
    """
    is_auto = isinstance(columns, str) and columns.lower() == "auto"
    table = read_table(Path(path).expanduser(), options._replace(keeps_numbers=not is_auto))
    if is_auto:
        places = without_redundant(table, table.choose())
        if others := table.others(places):
            table.notes.append(f"Left out: {others}.")
    else:
        places = list(range(len(table.columns))) if columns is None else table.choose(columns)
    for j in places:
        column = table.columns[j]
        has_strays = column.fault and not column.is_text
        if has_strays:
            table.notes.append(f"Words are NaN in {table.label(j)}: {column.fault}.")
        if has_strays or column.with_codes is not None:
            column.cells = column.numbers
            column.fault = ""
            column.mark = None
    return table, places


def warn_of_notes(table: Table) -> None:
    """Give one warning for all that was skipped, assumed or doubted."""
    if table.notes:
        warn(f"{table.source}: {' '.join(table.notes)}")


def _read_arrays(path: Path, kind: Kind, options: ReadOptions, glance: bool) -> Table:
    if kind == "npy":
        matrix = np.load(path, mmap_mode="r", allow_pickle=False)
        return table_of_matrix(path.name, matrix.T if options.Transpose else matrix)
    if kind == "mat":
        table = read_mat_table(path, options.Variable)
    else:
        from .tables.parquet import read_parquet

        table = read_parquet(path, glance)
    if not options.Transpose:
        return table
    turned = table_of_matrix(table.source, table.values(range(len(table.columns))).T)
    turned.notes += table.notes
    return turned


def _read_cells(path: Path, kind: Kind, options: ReadOptions) -> Table:
    from .detect.bare_numbers import read_bare_numbers
    from .detect.find_table import find_table

    is_default = (
        options == ReadOptions(needs_text=False, keeps_numbers=options.keeps_numbers).checked()
    )
    if kind == "text" and is_default and (table := read_bare_numbers(path)):
        return table
    if kind == "Excel":
        from .tables.excel import read_workbook

        grid, notes = read_workbook(path, options.Sheet, skips_cover=not options.keeps_numbers)
    else:
        from .tables.text import read_text

        grid, notes = read_text(path, options.Delimiter, options.Encoding)
    if options.Range is not None:
        area = cell_range(options.Range)
        grid = grid.cropped(area)
        if area.rows.start is not None:
            options = options._replace(NumHeaderLines=options.NumHeaderLines or 0)
    table = find_table(grid.transposed() if options.Transpose else grid, options)
    table.notes[:0] = notes
    return table
