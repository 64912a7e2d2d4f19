"""Rows beyond memory, in a memory map or a Dask array. Only sums leave a block."""

import operator
import sys
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ..arrays import Floats, Ints, Numbers, epsilon_of
from ..model.mixture import Mixture
from .rows import Data, MissingPolicy, Rows, as_rows
from .sums import Sums

_Result = TypeVar("_Result")
_Call = tuple[int, tuple[Any, ...]]
"""A block's number, and the arguments that go with it."""

_BLOCK_VALUES = 1 << 22


def is_dask(values: object) -> bool:
    """Return whether this is a Dask array, without importing Dask."""
    module = sys.modules.get("dask.array")
    return module is not None and isinstance(values, module.Array)


def open_data(
    values: Any, weights: Floats | None = None, missing: MissingPolicy = "integrate"
) -> Data:
    """Wrap an (n, d) array, a memory map or a Dask array."""
    if is_dask(values):
        return _DaskData(values, weights, missing)
    if isinstance(values, np.memmap) and values.size > _BLOCK_VALUES:
        return OutOfCore(values, weights, missing)
    return as_rows(np.asarray(values), weights, missing)


def _on_block(
    function: Callable[..., _Result],
    weights: Floats | None,
    missing: MissingPolicy | None,
    args: tuple[Any, ...],
    block: Numbers,
) -> _Result:
    values = np.asarray(block)
    rows = Rows(values, weights) if missing is None else as_rows(values, weights, missing)
    return function(rows, *args)


def _survey(rows: Rows) -> tuple[int, float, bool]:
    return rows.n_rows, rows.total_weight, type(rows) is Rows


class OutOfCore(Data):
    """Blocks of rows that are read when they are needed."""

    def __init__(self, values: Any, weights: Floats | None, missing: MissingPolicy) -> None:
        self.n_columns = values.shape[1]
        self.epsilon = epsilon_of(values.dtype)
        self._blocks, sizes = self._cut(values)
        self._weights = [
            None if weights is None else weights[start:stop]
            for start, stop in pairwise(np.cumsum([0, *sizes]))
        ]
        self._policies: list[MissingPolicy | None] = [missing] * len(sizes)
        kept, totals, complete = zip(*self.map(_survey), strict=True)
        # A block found clean is not searched for NaN again.
        self._policies = [
            None if is_complete and rows == size else missing
            for rows, size, is_complete in zip(kept, sizes, complete, strict=True)
        ]
        self._starts = np.cumsum([0, *kept])
        self.n_rows = sum(kept)
        self.total_weight = sum(totals)

    def _cut(self, values: Any) -> tuple[Sequence[Any], Sequence[int]]:
        step = max(1, _BLOCK_VALUES // self.n_columns)
        blocks = [values[start : start + step] for start in range(0, len(values), step)]
        return blocks, [len(block) for block in blocks]

    def _task(self, function: Callable[..., _Result], call: _Call) -> Callable[[Numbers], _Result]:
        """Return a call that waits for its block. Dask would take a tuple of arguments apart."""
        block, args = call
        return partial(_on_block, function, self._weights[block], self._policies[block], args)

    def run(self, function: Callable[..., _Result], calls: Sequence[_Call]) -> list[_Result]:
        """Return ``function(rows of the block, *args)`` for each call."""
        return [self._task(function, call)(self._blocks[call[0]]) for call in calls]

    def map(self, function: Callable[..., _Result], *args: Any) -> list[_Result]:
        """Return ``function(rows, *args)`` for each block, in order."""
        return self.run(function, [(block, args) for block in range(len(self._blocks))])

    def sweep(self, mixture: Mixture, centres: Floats | None = None, cutoff: float = 0.0) -> Sums:
        """Return the sums about `centres`, or the means. Posteriors below `cutoff` count as 0."""
        return reduce(
            operator.add, self.map(operator.methodcaller("sweep", mixture, centres, cutoff))
        )

    def take(self, indices: Ints) -> tuple[Floats, Floats]:
        """Return these rows and their weights."""
        homes = np.searchsorted(self._starts, indices, side="right") - 1
        calls = [(b, (indices[homes == b] - self._starts[b],)) for b in np.unique(homes)]
        values, weights = zip(*self.run(Rows.take, calls), strict=True)
        back = np.argsort(np.argsort(homes, kind="stable"))
        return np.concatenate(values)[back], np.concatenate(weights)[back]


class _DaskData(OutOfCore):
    def _cut(self, values: Any) -> tuple[Sequence[Any], Sequence[int]]:
        from dask.base import get_scheduler

        values = values.rechunk({1: -1})
        # On a cluster the blocks stay with their workers, which can spill them to disk, and the
        # scheduler keeps the recipe for those that are lost. Locally they are read each time.
        if hasattr(getattr(get_scheduler(), "__self__", None), "scheduler_info"):
            values = self._persisted = values.persist()  # The blocks live while this does.
        return list(values.to_delayed().ravel()), values.chunks[0]

    def run(self, function: Callable[..., _Result], calls: Sequence[_Call]) -> list[_Result]:
        import dask

        tasks = [dask.delayed(self._task(function, call))(self._blocks[call[0]]) for call in calls]
        return list(dask.compute(*tasks))
