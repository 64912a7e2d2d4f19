"""The E step on one block of rows, small enough to stay in cache.

A block is held as strips of `LANES` rows, ``block[strip, coordinate, lane]``, so that each
instruction serves eight rows whatever d is. Per-component results are ``[component, row]``.
"""

import numpy as np

from ..arrays import Floats
from .exp_log import exp, log
from .jit import allocator, helper, inlined
from .simd import LANES, Lanes, at, broadcast, if_less, load, load_down, store

_CACHE_LINE_BYTES = 64
_LOWEST = float(np.finfo(np.float64).min)


@inlined
def strips_for(rows: int) -> int:
    """Return the number of strips that hold so many rows."""
    return (rows + LANES - 1) // LANES


@helper
def block_rows(n: int, k: int) -> int:
    """Return the rows per block. An odd number of strips spreads reads over the cache's sets."""
    return LANES * min(strips_for(max(n, 1)), max(7, min(31, 2048 // k)) | 1)


@allocator
def scratch(rows: int, columns: int) -> Floats:
    """Return a matrix of zeros that starts on a cache line."""
    memory = np.zeros(rows * columns + LANES)
    skip = (-np.int64(memory.ctypes.data) % _CACHE_LINE_BYTES) // 8
    return memory[skip : skip + rows * columns].reshape((rows, columns))


@allocator
def new_block(rows: int, d: int) -> Floats:
    """Return storage for a block."""
    return scratch(rows, d).reshape((rows // LANES, d, LANES))


@helper
def fill_block(rows: Floats, start: int, count: int, block: Floats) -> None:
    """Copy `count` rows into a block. The last strip is padded with the last row."""
    last = start + count - 1
    for strip in range(strips_for(count)):
        first = start + strip * LANES
        if first + LANES - 1 <= last:
            for j in range(rows.shape[1]):
                store(block, (strip, j), load_down(rows, (first, j)))
        else:
            for j in range(rows.shape[1]):
                for lane in range(LANES):
                    block[strip, j, lane] = at(rows, (min(first + lane, last), j))


@helper
def _diagonal_distances(
    block: Floats, strips: int, means: Floats, whiteners: Floats, out: Floats
) -> None:
    k, d = means.shape
    # Two components at a time share each load; an odd one out is computed twice.
    for a in range(0, k, 2):
        b = min(a + 1, k - 1)
        for strip in range(strips):
            sum_a = sum_b = broadcast(0.0)
            for j in range(d):
                x = load(block, (strip, j))
                z_a = (x - at(means, (a, j))) * at(whiteners, (a, 0, j))
                z_b = (x - at(means, (b, j))) * at(whiteners, (b, 0, j))
                sum_a += z_a * z_a
                sum_b += z_b * z_b
            store(out, (a, strip * LANES), sum_a)
            store(out, (b, strip * LANES), sum_b)


@helper
def _full_distances(
    block: Floats, strips: int, means: Floats, whiteners: Floats, centred: Floats, out: Floats
) -> None:
    k, d = means.shape
    # The triangle's short first rows go singly, and the rest four at a time.
    head = d % 4
    for c in range(k):
        for strip in range(strips):
            total = broadcast(0.0)
            for j in range(d):
                store(centred, (j,), load(block, (strip, j)) - at(means, (c, j)))
            if head > 0:
                y0 = load(centred, (0,))
                z0 = at(whiteners, (c, 0, 0)) * y0
                total = z0 * z0
                if head > 1:
                    y1 = load(centred, (1,))
                    z1 = at(whiteners, (c, 1, 0)) * y0 + at(whiteners, (c, 1, 1)) * y1
                    total += z1 * z1
                    if head > 2:
                        z2 = at(whiteners, (c, 2, 0)) * y0 + at(whiteners, (c, 2, 1)) * y1
                        z2 += at(whiteners, (c, 2, 2)) * load(centred, (2,))
                        total += z2 * z2
            for i in range(head, d, 4):
                z0 = z1 = z2 = z3 = broadcast(0.0)
                for j in range(i + 4):
                    y = load(centred, (j,))
                    z0 += at(whiteners, (c, i, j)) * y
                    z1 += at(whiteners, (c, i + 1, j)) * y
                    z2 += at(whiteners, (c, i + 2, j)) * y
                    z3 += at(whiteners, (c, i + 3, j)) * y
                total += (z0 * z0 + z1 * z1) + (z2 * z2 + z3 * z3)
            store(out, (c, strip * LANES), total)


@helper
def squared_distances(
    block: Floats, strips: int, means: Floats, whiteners: Floats, centred: Floats, out: Floats
) -> None:
    """Write |whitener (x - mean)|^2 for each component and row. `centred` is (d, LANES) scratch."""
    if whiteners.shape[1] == 1:
        _diagonal_distances(block, strips, means, whiteners, out)
    else:
        _full_distances(block, strips, means, whiteners, centred, out)


@inlined
def _log_joint(distances: Floats, log_peaks: Floats, c: int, row: int) -> Lanes:
    return at(log_peaks, (c,)) - 0.5 * load(distances, (c, row))


@helper
def to_posteriors(
    values: Floats,
    strips: int,
    log_peaks: Floats,
    weights: Floats,
    cutoff: float,
    log_densities: Floats,
) -> None:
    """Turn squared distances into posteriors times row weights, and write the log densities.

    Posteriors below `cutoff` become zero, and the others are rescaled. Each stage has its own
    loop over the rows, whose iterations are independent and so overlap in the processor.
    """
    k = values.shape[0]
    size = strips * LANES
    for row in range(0, size, LANES):
        top = broadcast(_LOWEST)
        for c in range(k):
            joint = _log_joint(values, log_peaks, c, row)
            top = if_less(top, joint, joint, top)
        store(log_densities, (row,), top)
    for c in range(k):
        for row in range(0, size, LANES):
            joint = _log_joint(values, log_peaks, c, row)
            store(values, (c, row), exp(joint - load(log_densities, (row,))))
    for row in range(0, size, LANES):
        total = kept = broadcast(0.0)
        for c in range(k):
            total += load(values, (c, row))
        store(log_densities, (row,), load(log_densities, (row,)) + log(total))
        least = cutoff * total
        for c in range(k):
            share = load(values, (c, row))
            kept += if_less(share, least, 0.0, share)
        scale = load(weights, (row,)) / kept
        for c in range(k):
            share = load(values, (c, row))
            store(values, (c, row), if_less(share, least, 0.0, share) * scale)
