"""The assignment step of k-means, and the distances behind its k-means++ start.

A quick pass ranks the centres by inner products. Where its lead is within rounding error, the row
is decided by plain sums in column order, so that ties fall as they do in the textbook algorithm.
"""

import numpy as np

from ..arrays import EPSILON, Floats
from .e_step import block_rows, fill_block, new_block, scratch, strips_for
from .jit import helper, inlined, kernel
from .records import IntVector, Matrix, OutIntVector, OutMatrix, OutVector, StridedMatrix, Vector
from .simd import LANES, Lanes, at, broadcast, if_less, load, store

_Ranking = tuple[Lanes, Lanes, Lanes]
"""The least cost, the next least, and the centre that has the least."""


@inlined
def _ranked(ranking: _Ranking, cost: Lanes, centre: int) -> _Ranking:
    least, runner_up, label = ranking
    displaced = if_less(cost, least, least, cost)
    return (
        if_less(cost, least, cost, least),
        if_less(displaced, runner_up, displaced, runner_up),
        if_less(cost, least, float(centre), label),
    )


@helper
def _rank_squared(
    block: Floats, strips: int, origin: Floats, slopes: Floats, heights: Floats, found: Floats
) -> None:
    """Write each row's label, or -1 where in doubt. A centre c costs |c|^2 - 2 x.c."""
    k, d = slopes.shape
    for strip in range(strips):
        length = broadcast(0.0)
        for j in range(d):
            x = load(block, (strip, j)) - at(origin, (j,))
            store(block, (strip, j), x)
            length += x * x
        ranking = broadcast(np.inf), broadcast(np.inf), broadcast(0.0)
        for c in range(0, k, 4):  # The tables are padded to fours with centres at infinity.
            c0 = broadcast(at(heights, (c,)))
            c1 = broadcast(at(heights, (c + 1,)))
            c2 = broadcast(at(heights, (c + 2,)))
            c3 = broadcast(at(heights, (c + 3,)))
            for j in range(d):
                x = load(block, (strip, j))
                c0 += at(slopes, (c, j)) * x
                c1 += at(slopes, (c + 1, j)) * x
                c2 += at(slopes, (c + 2, j)) * x
                c3 += at(slopes, (c + 3, j)) * x
            ranking = _ranked(_ranked(ranking, c0, c), c1, c + 1)
            ranking = _ranked(_ranked(ranking, c2, c + 2), c3, c + 3)
        least, runner_up, label = ranking
        # |c|^2 is at most 2 |x|^2 + 2 |x - c|^2, which bounds every term of the two costs.
        error = (16 * (d + 4) * EPSILON) * (2.0 * length + least)
        store(found, (0, strip * LANES), if_less(error, runner_up - least, label, -1.0))


@helper
def _rank_cityblock(block: Floats, strips: int, centres: Floats, found: Floats) -> None:
    """Do the same by the distances themselves."""
    k, d = centres.shape
    for strip in range(strips):
        ranking = broadcast(np.inf), broadcast(np.inf), broadcast(0.0)
        for c in range(k):
            total = broadcast(0.0)
            for j in range(d):
                y = load(block, (strip, j)) - at(centres, (c, j))
                total += if_less(y, 0.0, 0.0 - y, y)
            ranking = _ranked(ranking, total, c)
        least, runner_up, label = ranking
        store(found, (0, strip * LANES), if_less(least, runner_up, label, -1.0))


@inlined
def _distance(rows: Floats, row: int, centres: Floats, c: int, cityblock: bool) -> float:
    total = 0.0
    for j in range(rows.shape[1]):
        y = at(rows, (row, j)) - at(centres, (c, j))
        total += abs(y) if cityblock else y * y
    return total


@helper
def _decide(rows: Floats, row: int, centres: Floats, label: int, cityblock: bool) -> int:
    """Return the first nearest centre, unless the row's own is as near."""
    least = _distance(rows, row, centres, label, cityblock) if label >= 0 else np.inf
    for c in range(len(centres)):
        distance = _distance(rows, row, centres, c, cityblock)
        if distance < least:
            least = distance
            label = c
    return max(label, 0)


@kernel
def reassign(
    rows: Matrix,
    weights: Vector,
    centres: Matrix,
    origin: Vector,
    cityblock: bool,
    labels: OutIntVector,
    counts: OutVector,
    totals: OutMatrix,
) -> int:
    """Move each row to a strictly nearer centre, and return the number moved.

    Each cluster's weight and sum of rows are added to `counts` and `totals`. A label of -1 is no
    centre yet, empty `weights` stand for ones, a centre of NaN is never chosen, and `origin` is any
    point among the centres.
    """
    n, d = rows.shape
    k = len(centres)
    size = block_rows(n, 1)
    whole = d - d % LANES
    block = new_block(size, d)
    found = scratch(1, size)
    slopes = np.zeros((k + -k % 4, d))
    heights = np.zeros(k + -k % 4)
    for c in range(len(heights)):
        heights[c] = 0.0 if c < k else np.inf
        for j in range(d if c < k else 0):
            slopes[c, j] = -2 * (centres[c, j] - origin[j])
            heights[c] += slopes[c, j] * slopes[c, j] / 4

    moved = 0
    for start in range(0, n, size):
        count = min(size, n - start)
        fill_block(rows, start, count, block)
        if cityblock:
            _rank_cityblock(block, strips_for(count), centres, found)
        else:
            _rank_squared(block, strips_for(count), origin, slopes, heights, found)
        for row in range(start, start + count):
            old = at(labels, (row,))
            label = int(at(found, (0, row - start)))
            if label < 0:
                label = _decide(rows, row, centres, old, cityblock)
            moved += label != old
            labels[row] = label
            weight = at(weights, (row,)) if len(weights) else 1.0
            counts[label] += weight
            for j in range(0, whole, LANES):
                store(totals, (label, j), load(totals, (label, j)) + weight * load(rows, (row, j)))
            for j in range(whole, d):
                totals[label, j] += weight * at(rows, (row, j))
    return moved


@kernel
def own_distances(
    rows: Matrix, centres: Matrix, labels: IntVector, cityblock: bool, out: OutVector
) -> None:
    """Write each row's distance from the centre of its cluster."""
    for row in range(len(rows)):
        out[row] = _distance(rows, row, centres, labels[row], cityblock)


@kernel
def nearest(
    rows: StridedMatrix, scales: Vector, seeds: Matrix, cityblock: bool, out: OutVector
) -> None:
    """Lower each entry of `out` to its row's distance from the nearest seed, in scaled columns."""
    n, d = rows.shape
    size = block_rows(n, 1)
    block = new_block(size, d)
    found = scratch(1, size)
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
