"""The E step on a block of rows with missing values.

With W a component's whitener, a row's squared distance on its known entries is the least value of
|W (x - mean)|^2 over its missing ones, and the conditional mean is where that is reached. This is
a least-squares problem in the m columns of W that belong to the missing entries. Their product
with themselves is the inverse of the conditional covariance, and its determinant turns the
component's peak into the marginal's. So a row costs d m^2 beyond a complete one, and no marginal
covariance is factorised.

The columns are made orthogonal by modified Gram-Schmidt. That product is never formed, since it
would lose twice the digits where Sigma is ill-conditioned.

Each lane is one row, with its own missing columns. Rows may come in any order, but are fastest
sorted by their number of missing values, and then by pattern.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .e_step import block_rows, fill_block, new_block, scratch, strips_for
from .exp_log import log
from .jit import allocator, helper, inlined
from .simd import LANES, Lanes, at, broadcast, if_less, load, store

_TWO_PI = 2 * math.pi
# Blocks are shortened so that their factors have room for no more values than this. The room is for
# the row that misses most, and little of it is touched.
_MOST_FACTOR_VALUES = 1 << 20


class Block(NamedTuple):
    """Some rows in strips, what they miss, and each component's regression on what they have."""

    values: Floats
    """(strips, d, LANES)"""
    places: Ints
    """(strips, m + 1, LANES): each row's missing columns in descending order, and then d."""
    tops: Ints
    """(strips, m): the least of the places so far. W is triangular, so it is zero above."""
    sizes: Ints
    """(strips,): the most values that a row of the strip misses."""
    leaders: Ints
    """(strips,): the first of a run of strips with the same places. It holds their factors."""
    columns: Floats
    """(k, d + 1, d rounded up): the whiteners' columns, and one of zeros."""
    basis: Floats
    """(m, d, LANES): the orthogonal columns of one strip."""
    residuals: Floats
    """(2 d rounded up, LANES): scratch."""
    factors: Floats
    """(k, strips, m, m, LANES): the conditional precisions U' D U, with 1 / D on U's diagonal."""
    shifts: Floats
    """(k, strips, m, LANES): the conditional means minus the means."""
    distances: Floats
    """(k, rows): squared distances on the known entries."""
    energies: Floats
    """(k, rows): the same, with the change of the peak: what `to_posteriors` takes."""


@allocator
def block_for(rows: Floats, whiteners: Floats) -> Block:
    """Return storage for the blocks of these rows."""
    n, d = rows.shape
    k, depth, _ = whiteners.shape
    m = 1
    for row in range(n):
        count = 0
        for j in range(d):
            count += np.isnan(at(rows, (row, j)))
        m = max(m, count)
    side = 0 if depth == 1 else m
    height = 4 * ((d + 3) // 4)
    affordable = _MOST_FACTOR_VALUES // (k * max(side, 1) ** 2 * LANES)
    strips = max(1, min(block_rows(n, k) // LANES, affordable))
    columns = np.zeros((k, d + 1, 1 if depth == 1 else height))
    for c in range(k):
        for j in range(d):
            if depth == 1:
                columns[c, j, 0] = math.log(whiteners[c, 0, j] ** 2 / _TWO_PI)
            for i in range(j, d if depth > 1 else 0):
                columns[c, j, i] = whiteners[c, i, j]
    return Block(
        new_block(strips * LANES, d),
        np.empty((strips, m + 1, LANES), np.int64),
        np.empty((strips, m), np.int64),
        np.empty(strips, np.int64),
        np.empty(strips, np.int64),
        columns,
        new_block(side * LANES, d),
        scratch(2 * height, LANES),
        np.empty((k, strips, side, side, LANES)),
        scratch(k * strips * m, LANES).reshape((k, strips, m, LANES)),
        scratch(k, strips * LANES),
        scratch(k, strips * LANES),
    )


@helper
def read_block(rows: Floats, start: int, count: int, block: Block) -> None:
    """Copy `count` rows into the block, and find what they miss."""
    fill_block(rows, start, count, block.values)
    values = block.values
    places = block.places
    d = rows.shape[1]
    for strip in range(strips_for(count)):
        size = 0
        for lane in range(LANES):
            found = 0
            for j in range(d - 1, -1, -1):
                places[strip, max(found, 0), lane] = j  # Overwritten if known, to avoid a branch.
                found += np.isnan(at(values, (strip, j, lane)))
            for a in range(found, places.shape[1]):
                places[strip, a, lane] = d
            size = max(size, found)
        top = d
        repeats = strip > 0 and size == block.sizes[strip - 1]
        for a in range(size):
            for lane in range(LANES):
                top = min(top, places[strip, a, lane])
                repeats &= places[strip, a, lane] == places[strip - 1, a, lane]
            block.tops[strip, a] = top
        block.sizes[strip] = size
        block.leaders[strip] = block.leaders[strip - 1] if repeats else strip


@inlined
def _dot(basis: Floats, a: int, b: int, top: int) -> Lanes:
    total = broadcast(0.0)
    for i in range(top, basis.shape[1]):
        total += load(basis, (a, i)) * load(basis, (b, i))
    return total


@helper
def orthogonalize(block: Block, c: int, strip: int) -> Lanes:
    """Write a strip's basis and factors. Return minus twice the rise of the log peak."""
    basis = block.basis
    columns = block.columns
    factors = block.factors
    d = block.basis.shape[1]
    change = broadcast(0.0)
    for b in range(block.sizes[strip]):
        for lane in range(LANES):
            j = block.places[strip, b, lane]
            for i in range(max(block.tops[strip, b], 0), d):
                basis[b, i, lane] = at(columns, (c, j, i))
    for a in range(block.sizes[strip]):
        top = block.tops[strip, a]
        length = _dot(basis, a, a, top)
        # A row that misses fewer values than the others has a column of zeros here.
        length = if_less(0.0, length, length, _TWO_PI)
        change += log(length * (1 / _TWO_PI))
        inverse = 1.0 / length
        store(factors, (c, strip, a, a), inverse)
        for b in range(a + 1, block.sizes[strip]):
            slope = _dot(basis, a, b, top) * inverse
            store(factors, (c, strip, a, b), slope)
            for i in range(top, d):
                store(basis, (b, i), load(basis, (b, i)) - slope * load(basis, (a, i)))
    return change


@inlined
def _whiten(block: Block, means: Floats, c: int, strip: int) -> None:
    """Write W (x - mean) to the residuals, with the missing entries at the mean."""
    columns = block.columns
    z = block.residuals
    d = means.shape[1]
    height = columns.shape[2]
    for j in range(d):
        x = load(block.values, (strip, j))
        store(z, (height + j,), if_less(x, math.inf, x - at(means, (c, j)), 0.0))
    for i in range(0, d, 4):
        z0 = z1 = z2 = z3 = broadcast(0.0)
        for j in range(min(i + 4, d)):
            y = load(z, (height + j,))
            z0 += at(columns, (c, j, i)) * y
            z1 += at(columns, (c, j, i + 1)) * y
            z2 += at(columns, (c, j, i + 2)) * y
            z3 += at(columns, (c, j, i + 3)) * y
        store(z, (i,), z0)
        store(z, (i + 1,), z1)
        store(z, (i + 2,), z2)
        store(z, (i + 3,), z3)


@inlined
def _least_squares(block: Block, c: int, strip: int) -> Lanes:
    """Take the basis out of the residuals, write the shifts, and return the squared distance."""
    basis = block.basis
    z = block.residuals
    factors = block.factors
    shifts = block.shifts
    d = basis.shape[1]
    size = block.sizes[strip]
    leader = block.leaders[strip]
    for a in range(size):
        top = block.tops[strip, a]
        slope = broadcast(0.0)
        for i in range(top, d):
            slope -= load(basis, (a, i)) * load(z, (i,))
        slope *= load(factors, (c, leader, a, a))
        for i in range(top, d):
            store(z, (i,), load(z, (i,)) + slope * load(basis, (a, i)))
        store(shifts, (c, strip, a), slope)
    for a in range(size - 2, -1, -1):
        shift = load(shifts, (c, strip, a))
        for b in range(a + 1, size):
            shift -= load(factors, (c, leader, a, b)) * load(shifts, (c, strip, b))
        store(shifts, (c, strip, a), shift)
    total = broadcast(0.0)
    for i in range(d):
        total += load(z, (i,)) * load(z, (i,))
    return total


@helper
def regress(block: Block, strips: int, means: Floats, whiteners: Floats) -> None:
    """Write the factors, shifts, distances and energies. Diagonals need only the last two."""
    k, d = means.shape
    for c in range(k):
        change = broadcast(0.0)
        for strip in range(strips):
            if whiteners.shape[1] == 1:
                distance = change = broadcast(0.0)
                for j in range(d):
                    x = load(block.values, (strip, j))
                    z = (x - at(means, (c, j))) * at(whiteners, (c, 0, j))
                    distance += if_less(x, math.inf, z * z, 0.0)
                    change += if_less(x, math.inf, 0.0, at(block.columns, (c, j, 0)))
            else:
                if block.leaders[strip] == strip:
                    change = orthogonalize(block, c, strip)
                _whiten(block, means, c, strip)
                distance = _least_squares(block, c, strip)
            store(block.distances, (c, strip * LANES), distance)
            store(block.energies, (c, strip * LANES), distance + change)


@helper
def invert_factors(block: Block, c: int, strip: int) -> None:
    """Replace U by its inverse V, so that the conditional covariance is V (1 / D) V'."""
    factors = block.factors
    size = block.sizes[strip]
    for a in range(size):
        for b in range(a + 1, size):
            entry = 0.0 - load(factors, (c, strip, a, b))
            for between in range(a + 1, b):
                entry -= load(factors, (c, strip, a, between)) * load(
                    factors, (c, strip, between, b)
                )
            store(factors, (c, strip, a, b), entry)
