"""Parquet files and folders, whole or as a Dask array."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow.dataset import dataset as dataset_of

from ...arguments.memory import require_memory
from ...core.arrays import Numbers
from ..table import Table, table_of_arrow

_GLANCE_ROWS = 100_000
_BLOCK_VALUES = 1 << 22


def _dataset(path: Path) -> Any:
    return dataset_of(path.resolve(), format="parquet")


def shape_of(path: Path) -> tuple[int, int]:
    """Return the rows and columns, from the metadata."""
    dataset = _dataset(path)
    return dataset.count_rows(), len(dataset.schema)


def read_parquet(path: Path, glance: bool = False) -> Table:
    """Return the whole table, or enough of its rows to tell which columns are measurements."""
    if glance:
        return table_of_arrow(path.name, _dataset(path).head(_GLANCE_ROWS))
    n, d = shape_of(path)
    require_memory(3 * n * d, f"Reading {path.name} whole")
    return table_of_arrow(path.name, _dataset(path).to_table())


def _read_block(fragment: Any, names: list[str], dtype: np.dtype[Any]) -> Numbers:
    table = table_of_arrow(fragment.path, fragment.to_table(columns=names))
    return table.values(range(len(names))).astype(dtype, copy=False)


def lazy_columns(path: Path, places: Sequence[int]) -> Any:
    """Return columns as a Dask array, whose blocks the workers read from the file themselves."""
    import dask
    import dask.array

    dataset = _dataset(path)
    fields = [dataset.schema.field(j) for j in places]
    names = [field.name for field in fields]
    dtype = np.dtype(np.float32 if all(f.type == pa.float32() for f in fields) else np.float64)
    blocks = []
    for file in dataset.get_fragments():
        groups = [group for group in file.row_groups if group.num_rows]
        ends = np.cumsum([group.num_rows for group in groups]) * len(names)
        for block in np.unique(ends // _BLOCK_VALUES):
            members = [
                g for g, end in zip(groups, ends, strict=True) if end // _BLOCK_VALUES == block
            ]
            part = file.subset(row_group_ids=[group.id for group in members])
            shape = (sum(group.num_rows for group in members), len(names))
            blocks.append(
                dask.array.from_delayed(dask.delayed(_read_block)(part, names, dtype), shape, dtype)
            )
    return dask.array.concatenate(blocks)
