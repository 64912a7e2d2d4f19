"""Distances to the nearest seed, for the k-means++ starts."""

from numba import types

from ..arrays import Floats
from .e_step import block_rows, fill_block, new_block, scratch, strips_for
from .jit import MATRIX, ROWS, VECTOR, kernel
from .simd import LANES, at, broadcast, if_less, load, store


@kernel(types.void(ROWS, VECTOR, MATRIX, types.boolean, types.float64[::1]))
def nearest(rows: Floats, scales: Floats, seeds: Floats, cityblock: bool, out: Floats) -> None:
    """Lower each entry of `out` to its row's distance from the nearest seed, in scaled columns."""
    n, d = rows.shape
    size = block_rows(n, 1)
    block, found = new_block(size, d), scratch(1, size)
    for start in range(0, n, size):
        count = min(size, n - start)
        fill_block(rows, start, count, block)
        for seed in range(len(seeds)):
            for strip in range(strips_for(count)):
                total = broadcast(0.0)
                for j in range(d):
                    y = (load(block, (strip, j)) - at(seeds, (seed, j))) * at(scales, (j,))
                    total += if_less(y, 0.0, 0.0 - y, y) if cityblock else y * y
                store(found, (0, strip * LANES), total)
            for row in range(count):
                out[start + row] = min(at(out, (start + row,)), at(found, (0, row)))
