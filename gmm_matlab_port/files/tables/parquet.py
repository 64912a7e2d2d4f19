"""Parquet files and folders, whole or as a Dask array."""

import re
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow.dataset import dataset as dataset_of
from pyarrow.dataset import partitioning

from ...core.arrays import Numbers
from ...core.data.memory import require_memory
from ..table import Table, table_of_arrow

_GLANCE_ROWS = 100_000
_BLOCK_VALUES = 1 << 22
_WHOLE_OR_MISSING = r"0|-?[1-9]\d{0,17}|__HIVE_DEFAULT_PARTITION__"


def _dataset(path: Path) -> Any:
    """Return a file, or a folder's parts in their natural order, with its partitions as columns."""
    root = path.resolve()
    if not root.is_dir():
        return dataset_of(root, format="parquet")
    files = sorted(dataset_of(root, format="parquet").files, key=_natural_order)
    # Arrow would read the partition code=007 as the number 7.
    pairs = [part.split("=", 1) for f in files for part in Path(f).relative_to(root).parts[:-1]]
    keys = dict.fromkeys(pair[0] for pair in pairs if pair[1:])
    texts = {pair[0] for pair in pairs if not re.fullmatch(_WHOLE_OR_MISSING, pair[-1])}
    schema = pa.schema((key, pa.string() if key in texts else pa.int64()) for key in keys)
    return dataset_of(
        files,
        format="parquet",
        partitioning=partitioning(schema, flavor="hive"),
        partition_base_dir=root.as_posix(),
    )


def _natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def size_of(path: Path) -> int:
    """Return the number of values, from the metadata."""
    dataset = _dataset(path)
    return dataset.count_rows() * len(dataset.schema)


def read_parquet(path: Path, glance: bool = False) -> Table:
    """Return the whole table, or enough of its rows to tell which columns are measurements."""
    dataset = _dataset(path)
    if glance:
        return table_of_arrow(path.name, dataset.head(_GLANCE_ROWS))
    require_memory(3 * dataset.count_rows() * len(dataset.schema), f"Reading {path.name} whole")
    return table_of_arrow(path.name, dataset.to_table(batch_size=_BLOCK_VALUES))


def _read_block(fragment: Any, schema: Any, names: list[str], dtype: np.dtype[Any]) -> Numbers:
    table = table_of_arrow(fragment.path, fragment.to_table(schema, columns=names))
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
        blocks_of = np.cumsum([group.num_rows for group in groups]) * len(names) // _BLOCK_VALUES
        for block in np.unique(blocks_of):
            members = list(compress(groups, blocks_of == block))
            part = file.subset(row_group_ids=[group.id for group in members])
            shape = (sum(group.num_rows for group in members), len(names))
            task = dask.delayed(_read_block)(part, dataset.schema, names, dtype)
            blocks.append(dask.array.from_delayed(task, shape, dtype))
    return dask.array.concatenate(blocks)
