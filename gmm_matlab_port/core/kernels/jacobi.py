"""Turning axes by plane rotations, as Jacobi's method does.

Unlike a call to LAPACK, it gains from a good start, and EM always has one: the last iteration's.
Each row of `basis` is an axis, ``images[c, i]`` is matrix c times axis i, and ``values[c, 0, i]``
is the variance of matrix c along axis i. Rows are padded with zeros to whole lanes.
"""

import math

import numpy as np

from ..arrays import Floats
from .e_step import strips_for
from .jit import allocator, helper, inlined
from .simd import LANES, at, broadcast, copy, load, store, sum_lanes

# The error after a sweep is about the square of its largest angle.
_SMALL_ANGLE = 1e-4
_MOST_SWEEPS = 12


@inlined
def _dot(images: Floats, c: int, i: int, basis: Floats, j: int) -> float:
    total = broadcast(0.0)
    for m in range(0, basis.shape[2], LANES):
        total += load(images, (c, i, m)) * load(basis, (0, j, m))
    return sum_lanes(total)


@inlined
def _rotate(stack: Floats, i: int, j: int, cos: float, sin: float) -> None:
    for c in range(len(stack)):
        for m in range(0, stack.shape[2], LANES):
            first = load(stack, (c, i, m))
            second = load(stack, (c, j, m))
            store(stack, (c, i, m), cos * first - sin * second)
            store(stack, (c, j, m), sin * first + cos * second)


@allocator
def padded(stack: Floats) -> Floats:
    """Return a copy of some matrices with rows of whole lanes."""
    count, d, _ = stack.shape
    wider = np.zeros((count, d, strips_for(d) * LANES))
    for c in range(count):
        for i in range(d):
            copy(stack[c, i], wider[c, i])
    return wider


@allocator
def images_of(matrices: Floats, basis: Floats, values: Floats) -> Floats:
    """Return the images of the axes under symmetric matrices, and write the values."""
    rows = padded(matrices)
    images = np.zeros(rows.shape)
    count, d, width = rows.shape
    for c in range(count):
        for i in range(d):
            for m in range(0, width, LANES):
                total = broadcast(0.0)
                for j in range(d):
                    total += at(basis, (0, i, j)) * load(rows, (c, j, m))
                store(images, (c, i, m), total)
            values[c, 0, i] = _dot(images, c, i, basis, i)
    return images


@helper
def turn_axes(basis: Floats, images: Floats, values: Floats, costs: Floats) -> float:
    """Turn each pair of axes to the least sum of costs times values. Return the largest sine."""
    count, d, _ = images.shape
    largest = 0.0
    for i in range(d):
        for j in range(i + 1, d):
            # Turned by t, the sum is a constant plus even cos 2t - odd sin 2t.
            even = odd = 0.0
            for c in range(count):
                preference = at(costs, (c, i)) - at(costs, (c, j))
                even += preference * (at(values, (c, 0, i)) - at(values, (c, 0, j))) / 2
                odd += preference * _dot(images, c, i, basis, j)
            size = math.sqrt(even * even + odd * odd)
            if not 0 < size < math.inf:
                continue
            greater = math.sqrt((size + abs(even)) / (2 * size))
            lesser = odd / (2 * size * greater)
            cos, sin = (greater, lesser) if even <= 0 else (lesser, greater)
            largest = max(largest, abs(sin))
            _rotate(basis, i, j, cos, sin)
            _rotate(images, i, j, cos, sin)
            for c in range(count):
                values[c, 0, i] = _dot(images, c, i, basis, i)
                values[c, 0, j] = _dot(images, c, j, basis, j)
    return largest


@allocator
def diagonalize(matrix: Floats, basis: Floats, values: Floats) -> None:
    """Turn the basis into the eigenvectors of a (1, d, d) matrix, with descending values.

    A basis of zeros stands for no better start than the identity.
    """
    d = matrix.shape[1]
    costs = np.empty((1, d))
    is_new = is_zero(basis)
    for i in range(d):
        costs[0, i] = i
        basis[0, i, i] += is_new
    images = images_of(matrix, basis, values)
    for _ in range(_MOST_SWEEPS):
        if turn_axes(basis, images, values, costs) < _SMALL_ANGLE:
            break


@helper
def is_zero(basis: Floats) -> bool:
    """Return whether a basis has yet to be found."""
    return _dot(basis, 0, 0, basis, 0) == 0


@helper
def compose(basis: Floats, values: Floats, out: Floats, axes: Floats) -> None:
    """Write the (d, d) matrix that has these (d,) variances along a basis, and the basis itself."""
    d = len(values)
    for i in range(d):
        copy(basis[0, i, :d], axes[i])
        for j in range(i + 1):
            total = 0.0
            for m in range(d):
                total += at(values, (m,)) * at(basis, (0, m, i)) * at(basis, (0, m, j))
            out[i, j] = out[j, i] = total
