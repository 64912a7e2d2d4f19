"""The command `augment`."""

from typing import Annotated, Any

import numpy as np
import typer

from ...core.arrays import Floats
from ...errors import GMMError, counted, listed
from ...files.table import Table
from ...tasks.augment import augment as augment_classes
from ..console import note
from ..seeds import FreshSeed, announced_seed
from ..sources import (
    DataFile,
    Reader,
    Selection,
    one_column,
    reads_data,
    select,
)
from ..targets import Output, TableOutput, columns_of, table_output


@reads_data
def augment(
    reader: Reader,
    data: DataFile,
    label: Annotated[
        str | None, typer.Option(help="The column of classes. Default: the only such column.")
    ] = None,
    output: TableOutput = None,
    max_ratio: Annotated[
        float, typer.Option(help="Add at most so many times a class's rows.")
    ] = 3.0,
    seed: FreshSeed = None,
) -> None:
    """Top up the smaller classes with synthetic rows, which come last and are marked.

    \b
    Example:
      gmm-port augment patients.csv --label diagnosis -o balanced.csv
    """
    with table_output(output, [data]) as columns:
        table = reader.table(data)
        place = one_column(label, table, "--label") if label else _label_column(table)
        table.columns[place].left_out = "the classes"
        chosen = select(table, reader.places(table, without=[place]))
        classes = _classes(table, place)
        rows, labels, synthetic = augment_classes(
            chosen.named_values, classes, MaxRatio=max_ratio, Seed=announced_seed(seed)
        )
        note(f"Added {counted(synthetic.sum(), 'row')}.")
        first_rows = {name: row for row, name in reversed(list(enumerate(classes.tolist())))}
        kin = [first_rows[name] for name in labels[synthetic].tolist()]
        columns |= _extended(chosen, np.asarray(rows), place, kin)


def _extended(chosen: Selection, rows: Floats, label: int, kin: list[int]) -> Output:
    """Return all columns. A synthetic row has its measurements, its kin's class, and blanks."""
    import pyarrow as pa

    n = chosen.table.n_rows
    sources, synthetic = np.array([*range(n), *kin]), np.arange(len(rows)) >= n
    columns = columns_of(chosen.table, {"Synthetic": synthetic})
    for j, name in enumerate(chosen.table.names):
        if j in chosen.places:
            columns[name] = rows[:, chosen.places.index(j)]
        else:
            cells = columns[name]
            cells = pa.array(cells, from_pandas=True) if isinstance(cells, np.ndarray) else cells
            columns[name] = cells.take(pa.array(sources, mask=synthetic & (j != label)))
    return columns


def _classes(table: Table, place: int) -> Any:
    column = table.columns[place]
    if column.numbers is not None and not column.fault:
        return np.asarray(column.numbers)
    cells = column.cells.to_pylist()
    return np.array([(c.strip() or None) if isinstance(c, str) else c for c in cells], object)


def _label_column(table: Table) -> int:
    others = [
        j for j, column in enumerate(table.columns) if column.left_out not in ("", "no values")
    ]
    found = [j for j in others if 1 < len(set(_classes(table, j).tolist())) <= table.n_rows / 2]
    if len(found) != 1:
        raise GMMError(
            f"Name the column of classes with --label. {table.source} has {listed(table.names)}."
        )
    return found[0]
