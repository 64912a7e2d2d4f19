"""The M step's sums over one block, about each component's centre.

Only the lower triangle of a second moment is summed. There are two loops. For few columns, the
lanes are rows. For many, the lanes are columns, which lets rows with no posterior be skipped:
in high dimensions that is most of them.
"""

from ..arrays import Floats, Ints
from .e_step import scratch, strips_for
from .jit import allocator, helper, inlined
from .simd import LANES, at, broadcast, copy, load, store, sum_lanes

BATCH_ROWS = 32
FEW_COLUMNS = 6


@inlined
def _add_cross_products(
    block: Floats, strips: int, posteriors: Floats, centres: Floats, second: Floats, c: int, i: int
) -> None:
    """Add the products of column i with those before it, four at a time and then singly."""
    centre_i = at(centres, (c, i))
    tiled = i - i % 4
    for j in range(0, tiled, 4):
        s0 = s1 = s2 = s3 = broadcast(0.0)
        for strip in range(strips):
            weighted = load(posteriors, (c, strip * LANES)) * (load(block, (strip, i)) - centre_i)
            s0 += weighted * (load(block, (strip, j)) - at(centres, (c, j)))
            s1 += weighted * (load(block, (strip, j + 1)) - at(centres, (c, j + 1)))
            s2 += weighted * (load(block, (strip, j + 2)) - at(centres, (c, j + 2)))
            s3 += weighted * (load(block, (strip, j + 3)) - at(centres, (c, j + 3)))
        for offset, total in enumerate((s0, s1, s2, s3)):
            second[c, i, j + offset] += sum_lanes(total)
    for j in range(tiled, i):
        total = broadcast(0.0)
        for strip in range(strips):
            weighted = load(posteriors, (c, strip * LANES)) * (load(block, (strip, i)) - centre_i)
            total += weighted * (load(block, (strip, j)) - at(centres, (c, j)))
        second[c, i, j] += sum_lanes(total)


@helper
def add_by_strips(
    block: Floats,
    strips: int,
    posteriors: Floats,
    centres: Floats,
    counts: Floats,
    first: Floats,
    second: Floats,
) -> None:
    """Add the moments of a block in strips."""
    d = block.shape[1]
    diagonal = second.shape[1] == 1
    for c in range(len(counts)):
        for i in range(d):
            centre_i = at(centres, (c, i))
            count = sum_i = sum_ii = broadcast(0.0)
            for strip in range(strips):
                weight = load(posteriors, (c, strip * LANES))
                y = load(block, (strip, i)) - centre_i
                weighted = weight * y
                count += weight
                sum_i += weighted
                sum_ii += weighted * y
            if i == 0:
                counts[c] += sum_lanes(count)
            first[c, i] += sum_lanes(sum_i)
            second[c, 0 if diagonal else i, i] += sum_lanes(sum_ii)
            if not diagonal:
                _add_cross_products(block, strips, posteriors, centres, second, c, i)


@helper
def _add_products(
    weighted: Floats, centred: Floats, rows: int, d: int, second: Floats, c: int
) -> None:
    """Add weighted' * centred to ``second[c]``, in tiles of 4 by LANES that stay in registers."""
    for i in range(0, d, 4):
        for j in range(0, i + 4, LANES):
            s0 = load(second, (c, i, j))
            s1 = load(second, (c, i + 1, j))
            s2 = load(second, (c, i + 2, j))
            s3 = load(second, (c, i + 3, j))
            for row in range(rows):
                y = load(centred, (row, j))
                s0 += at(weighted, (row, i)) * y
                s1 += at(weighted, (row, i + 1)) * y
                s2 += at(weighted, (row, i + 2)) * y
                s3 += at(weighted, (row, i + 3)) * y
            store(second, (c, i, j), s0)
            store(second, (c, i + 1, j), s1)
            store(second, (c, i + 2, j), s2)
            store(second, (c, i + 3, j), s3)


@helper
def add_by_rows(
    rows: Floats,
    count: int,
    d: int,
    posteriors: Floats,
    centres: Floats,
    counts: Floats,
    first: Floats,
    second: Floats,
    members: Ints,
    weighted: Floats,
    centred: Floats,
) -> None:
    """Add the moments of a block in rows. Arrays are padded to whole lanes of columns.

    `members`, `weighted` and `centred` are scratch.
    """
    diagonal = second.shape[1] == 1
    for c in range(len(counts)):
        total = broadcast(0.0)
        for row in range(0, count, LANES):
            total += load(posteriors, (c, row))
        counts[c] += sum_lanes(total)
        size = 0
        for row in range(count):
            members[size] = row
            size += at(posteriors, (c, row)) > 0.0
        for start in range(0, size, BATCH_ROWS):
            batch = min(BATCH_ROWS, size - start)
            for j in range(0, d, LANES):
                centre = load(centres, (c, j))
                sum_j = sum_jj = broadcast(0.0)
                for place in range(batch):
                    row = at(members, (start + place,))
                    y = load(rows, (row, j)) - centre
                    weighted_y = at(posteriors, (c, row)) * y
                    sum_j += weighted_y
                    if diagonal:
                        sum_jj += weighted_y * y
                    else:
                        store(centred, (place, j), y)
                        store(weighted, (place, j), weighted_y)
                store(first, (c, j), load(first, (c, j)) + sum_j)
                if diagonal:
                    store(second, (c, 0, j), load(second, (c, 0, j)) + sum_jj)
            if not diagonal:
                _add_products(weighted, centred, batch, d, second, c)


@allocator
def padded_sums(centres: Floats, depth: int, counts: Floats) -> tuple[Floats, Floats, Floats]:
    """Zero the counts. Return the centres and zeroed moments, padded if the lanes are columns."""
    k, d = centres.shape
    width = strips_for(d) * LANES if d > FEW_COLUMNS else d
    padded = scratch(k, width)
    height = 1 if depth == 1 else width
    for c in range(k):
        counts[c] = 0.0
        copy(centres[c], padded[c])
    return padded, scratch(k, width), scratch(k * height, width).reshape((k, height, width))


@helper
def write_sums(first: Floats, second: Floats, first_out: Floats, second_out: Floats) -> None:
    """Copy the moments without their padding, and with both triangles."""
    k, depth, d = second_out.shape
    for c in range(k):
        for j in range(d):
            first_out[c, j] = first[c, j]
            for i in range(depth):
                second_out[c, i, j] = second[c, i, j] if j <= i or depth == 1 else second[c, j, i]
