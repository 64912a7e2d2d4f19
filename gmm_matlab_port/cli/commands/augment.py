"""The command `augment`."""

from typing import Annotated, Any

import numpy as np
import typer

from ...arguments.labels import groups_from
from ...errors import GMMError, counted, listed
from ...files.table import CLASSES, EMPTY, LOGICAL, Column, Table
from ...tasks.augment import augment as augment_classes
from ..console import FreshSeed, Raw, announced_seed, note
from ..sources import LABELS, DataFile, Reader, one_column, reads_data, select
from ..targets import Force, TableOutput, table_output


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
    raw: Raw = False,
    seed: FreshSeed = None,
    force: Force = False,
) -> None:
    """Top up the smaller classes with synthetic rows, which come last and are marked.

    \b
    Example:
      gmm-port augment patients.csv --label diagnosis -o balanced.csv
    """
    with table_output(output, [data], force) as write:
        table = reader.table(data)
        place = one_column(label, table, "--label") if label else _label_column(table)
        table.columns[place].left_out = LABELS
        for column in table.columns:  # A synthetic row needs its sex or its grade too.
            column.left_out = "" if _can_be_drawn(column) else column.left_out
        chosen = select(table, reader.places(table))
        classes = _classes(table, place)
        rows, labels, synthetic = augment_classes(
            chosen.named_values, classes, MaxRatio=max_ratio, Raw=raw, Seed=announced_seed(seed)
        )
        note(f"Added {counted(synthetic.sum(), 'row')}.")
        codes = groups_from(labels, "--label").codes
        first_rows = np.unique(codes, return_index=True)[1]
        kin = first_rows[codes[synthetic]]
        new_rows = np.asarray(rows, np.float64)[synthetic]
        extended = chosen.output.with_rows(chosen.places, new_rows, place, kin)
        write(extended.with_columns({"Synthetic": synthetic}))


def _can_be_drawn(column: Column) -> bool:
    """Return whether a column has codes, between which rounding cannot make up a new one."""
    if column.left_out not in (CLASSES, LOGICAL) or column.numbers is None or column.fault:
        return False
    codes = np.unique(column.numbers[~np.isnan(column.numbers)])
    return len(codes) == 2 or bool((np.diff(codes) == 1).all())


def _classes(table: Table, place: int) -> Any:
    from ...files.cell_types import frame_of

    labels = frame_of([table.columns[place]], table.layout.rows).iloc[:, 0]
    if labels.dtype.kind in "iuf":
        return labels.to_numpy()
    cells = labels.astype(object).where(labels.notna(), None)
    return np.array([(c.strip() or None) if isinstance(c, str) else c for c in cells], object)


def _label_column(table: Table) -> int:
    others = [j for j, column in enumerate(table.columns) if column.left_out not in ("", EMPTY)]
    found = [j for j in others if 1 < len(set(_classes(table, j).tolist())) <= table.n_rows / 2]
    if len(found) != 1:
        raise GMMError(
            f"Name the column of classes with --label. {table.source} has {listed(table.names)}."
        )
    return found[0]
