"""The commands that make new rows."""

from typing import Annotated, Any

import numpy as np
import typer

from ..core.arrays import Floats
from ..core.errors import GMMError, counted, listed
from ..files.matfiles import read_model
from ..files.table import Table
from ..plots.canvas import column_name
from ..tasks import balancing
from ..toolbox.stream import seed_from
from .console import note
from .sources import (
    DataFile,
    ModelFile,
    ModelVariable,
    Reader,
    Selection,
    one_column,
    reads_data,
    select,
)
from .targets import Output, TableOutput, columns_of, table_output

FreshSeed = Annotated[int | None, typer.Option(help="As in rng(seed). Default: a fresh one.")]


def announced_seed(seed: int | None) -> int:
    """Return the seed, or take a fresh one and say which."""
    if seed is None:
        seed = seed_from("shuffle")
        note(f"Seed: {seed}. Repeat this run with --seed {seed}.")
    return seed


def generate(
    model: ModelFile,
    n: Annotated[int, typer.Option("-n", "--rows", help="The number of rows.")] = 1000,
    output: TableOutput = None,
    labels: Annotated[bool, typer.Option("--labels", help="Add each row's component.")] = False,
    seed: FreshSeed = None,
    model_variable: ModelVariable = None,
) -> None:
    """Draw new rows from a model.

    \b
    Example:
      gmm-port generate model.mat -n 500 --seed 1 -o new.csv
    """
    with table_output(output, [model]) as columns:
        gm = read_model(model, model_variable)
        rows, components = gm.random(n, Seed=announced_seed(seed), nargout=2)
        columns |= {column_name(gm.VariableNames, j): column for j, column in enumerate(rows.T)}
        if labels:
            columns["Cluster_new" if "Cluster" in columns else "Cluster"] = components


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
        rows, labels, synthetic = balancing.augment(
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
