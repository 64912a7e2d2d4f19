"""Each row's nearest centre, for k-means and the k-means++ starts."""

import numpy as np
from numba import types

from ..arrays import Floats, Ints
from .blocks import block_rows, fill_block, new_block, scratch, strips_for
from .jit import MATRIX, ROWS, VECTOR, helper, inlined, kernel
from .lanes import LANES, Lanes, at, first_lane, if_less, load, spread, store

_LABELS, _DISTANCES = types.int64[::1], types.float64[::1]


@inlined
def _magnitude(x: Lanes) -> Lanes:
    return if_less(x, 0.0, 0.0 - x, x)


@helper
def _search(block: Floats, strips: int, centres: Floats, cityblock: bool, found: Floats) -> None:
    """Write the least distances to ``found[0]``, and the first centres with them to ``found[1]``."""
    k, d = centres.shape
    for strip in range(strips):
        least, label = spread(np.inf), spread(0.0)
        # Four centres at a time share each load; the last fills any spare places.
        for a in range(0, k, 4):
            b, c, e = min(a + 1, k - 1), min(a + 2, k - 1), min(a + 3, k - 1)
            to_a = to_b = to_c = to_e = spread(0.0)
            if cityblock:
                for j in range(d):
                    x = load(block, (strip, j))
                    to_a += _magnitude(x - at(centres, (a, j)))
                    to_b += _magnitude(x - at(centres, (b, j)))
                    to_c += _magnitude(x - at(centres, (c, j)))
                    to_e += _magnitude(x - at(centres, (e, j)))
            else:
                for j in range(d):
                    x = load(block, (strip, j))
                    y_a, y_b = x - at(centres, (a, j)), x - at(centres, (b, j))
                    y_c, y_e = x - at(centres, (c, j)), x - at(centres, (e, j))
                    to_a += y_a * y_a
                    to_b += y_b * y_b
                    to_c += y_c * y_c
                    to_e += y_e * y_e
            label, least = if_less(to_a, least, float(a), label), if_less(to_a, least, to_a, least)
            label, least = if_less(to_b, least, float(b), label), if_less(to_b, least, to_b, least)
            label, least = if_less(to_c, least, float(c), label), if_less(to_c, least, to_c, least)
            label, least = if_less(to_e, least, float(e), label), if_less(to_e, least, to_e, least)
        store(found, (0, strip * LANES), least)
        store(found, (1, strip * LANES), label)


@kernel(types.void(ROWS, VECTOR, MATRIX, types.boolean, _DISTANCES))
def nearest(rows: Floats, scales: Floats, centres: Floats, cityblock: bool, out: Floats) -> None:
    """Lower each entry of `out` to the distance from ``row * scales`` to its nearest centre."""
    n, d = rows.shape
    size = block_rows(n, 1)
    block, found = new_block(size, d), scratch(2, size)
    for start in range(0, n, size):
        count = min(size, n - start)
        fill_block(rows, start, count, block)
        for strip in range(strips_for(count)):
            for j in range(d):
                store(block, (strip, j), load(block, (strip, j)) * scales[j])
        _search(block, strips_for(count), centres, cityblock, found)
        for row in range(count):
            out[start + row] = min(out[start + row], found[0, row])


@inlined
def _distance(rows: Floats, row: int, centres: Floats, c: int, cityblock: bool) -> float:
    """Return one distance, in lanes so that it is rounded exactly as `_search` rounds it."""
    total = spread(0.0)
    for j in range(rows.shape[1]):
        y = spread(at(rows, (row, j))) - at(centres, (c, j))
        if cityblock:
            total += _magnitude(y)
        else:
            total += y * y
    return first_lane(total)


@kernel(
    types.Tuple((types.int64, types.float64, VECTOR, MATRIX))(
        ROWS, VECTOR, MATRIX, types.boolean, _LABELS, _DISTANCES
    )
)
def reassign(
    rows: Floats, weights: Floats, centres: Floats, cityblock: bool, labels: Ints, distances: Floats
) -> tuple[int, float, Floats, Floats]:
    """Move each row to a strictly nearer centre; a label of -1 is no centre yet.

    Returns the number moved, the total distance before the moves, and each cluster's weight and
    sum of rows after them. Empty `weights` stand for ones.
    """
    n, d = rows.shape
    k = len(centres)
    size = block_rows(n, 1)
    block, found = new_block(size, d), scratch(2, size)
    moved, before, counts, totals = 0, 0.0, np.zeros(k), np.zeros((k, d))
    for start in range(0, n, size):
        count = min(size, n - start)
        fill_block(rows, start, count, block)
        _search(block, strips_for(count), centres, cityblock, found)
        for place in range(count):
            row = start + place
            least, best, label = found[0, place], int(found[1, place]), labels[row]
            own = least
            if best != label:
                if label >= 0:
                    own = _distance(rows, row, centres, label, cityblock)
                if label < 0 or least < own:
                    labels[row] = label = best
                    moved += 1
            distances[row] = least
            weight = at(weights, (row,)) if len(weights) else 1.0
            before += weight * own
            counts[label] += weight
            for j in range(d):
                totals[label, j] += weight * at(rows, (row, j))
    return moved, before, counts, totals
