"""Weighted draws, and the rows of a mixture from the blocks of its components."""

from numba import types

from .jit import kernel
from .records import IntVector, Matrix, OutIntVector, OutMatrix, Vector
from .simd import at

_BLOCK = 1024


@kernel
def find_bins(edges: Vector, uniforms: Vector, bins: OutIntVector) -> None:
    """Write the first edge that exceeds each uniform, or else the first that equals the last."""
    count = len(edges)
    while count > 1 and edges[count - 2] == edges[count - 1]:
        count -= 1
    # A binary search of many keys in step, which has no branch for random keys to mispredict.
    for start in range(0, len(uniforms), _BLOCK):
        keys = uniforms[start : start + _BLOCK]
        lows = bins[start : start + _BLOCK]
        size = count
        for i in range(len(lows)):
            lows[i] = 0
        while size > 1:
            half = size >> 1
            for i in range(len(lows)):
                lows[i] += half * (at(edges, (lows[i] + half - 1,)) <= keys[i])
            size -= half


@kernel
def deal_rows(
    blocks: Matrix, means: Matrix, labels: IntVector, starts: OutIntVector, rows: OutMatrix
) -> None:
    """Give each row its component's mean plus the next row of its block, which is at `starts`."""
    for i in range(len(rows)):
        c = types.uint64(labels[i])
        source = starts[c]
        starts[c] += 1
        for j in range(rows.shape[1]):
            rows[i, j] = at(blocks, (source, j)) + at(means, (c, j))
