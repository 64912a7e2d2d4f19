"""Complete rows, each scored under many marginals of one mixture."""

import math

import numpy as np

from ..arrays import Floats
from .e_step import scratch, strips_for, to_posteriors
from .jit import helper, kernel
from .missing import Block, block_for, orthogonalize, read_block
from .records import Matrix, OutMatrix, Stack, Vector
from .simd import LANES, at, broadcast, if_less, load, store


@helper
def _diagonal_energies(block: Block, strip: int, c: int, whitened: Floats, out: Floats) -> None:
    d = whitened.shape[2]
    change = broadcast(0.0)
    for j in range(d):
        x = load(block.values, (strip, j))
        change += if_less(x, math.inf, 0.0, at(block.columns, (c, j, 0)))
    for row in range(whitened.shape[1]):
        total = change
        for j in range(d):
            z = at(whitened, (c, row, j))
            total += if_less(load(block.values, (strip, j)), math.inf, z * z, 0.0)
        store(out, (c, row * LANES), total)


@helper
def _full_energies(
    block: Block, strip: int, c: int, whitened: Floats, lengths: Floats, out: Floats
) -> None:
    """Take from each row's squared length the part that lies along the missing columns."""
    n, d = whitened.shape[1:]
    change = orthogonalize(block, c, strip)
    for row in range(n):
        store(out, (c, row * LANES), change + at(lengths, (c, row)))
    for row in range(0, n, 4):
        for a in range(block.sizes[strip]):
            s0 = s1 = s2 = s3 = broadcast(0.0)
            for i in range(block.tops[strip, a], d):
                column = load(block.basis, (a, i))
                s0 += column * at(whitened, (c, row, i))
                s1 += column * at(whitened, (c, row + 1, i))
                s2 += column * at(whitened, (c, row + 2, i))
                s3 += column * at(whitened, (c, row + 3, i))
            inverse = load(block.factors, (c, strip, a, a))
            for offset, product in enumerate((s0, s1, s2, s3)):
                place = (c, (row + offset) * LANES)
                store(out, place, load(out, place) - product * inverse * product)


@kernel
def score_marginals(
    patterns: Matrix, whitened: Stack, whiteners: Stack, log_peaks: Vector, out: OutMatrix
) -> None:
    """Write to `out`, (q, n), the log density of each row on the columns of each pattern.

    `patterns` is (q, d), with NaN for the columns to leave out. `whitened` is (k, n, d): the rows
    as each component whitens them, padded to a multiple of four. Each lane is one pattern.
    """
    k, n, d = whitened.shape
    block = block_for(patterns, whiteners)
    size = block.energies.shape[1]
    energies = scratch(k, n * LANES)
    lengths = np.zeros((k, n))
    ones = np.ones(n * LANES)
    log_densities = scratch(1, n * LANES)[0]
    for c in range(k):
        for row in range(n):
            for j in range(d):
                lengths[c, row] += whitened[c, row, j] ** 2
    for start in range(0, len(patterns), size):
        count = min(size, len(patterns) - start)
        read_block(patterns, start, count, block)
        for strip in range(strips_for(count)):
            for c in range(k):
                if whiteners.shape[1] == 1:
                    _diagonal_energies(block, strip, c, whitened, energies)
                else:
                    _full_energies(block, strip, c, whitened, lengths, energies)
            to_posteriors(energies, n, log_peaks, ones, 0.0, log_densities)
            for lane in range(min(LANES, count - strip * LANES)):
                for row in range(out.shape[1]):
                    out[start + strip * LANES + lane, row] = at(
                        log_densities, (row * LANES + lane,)
                    )
