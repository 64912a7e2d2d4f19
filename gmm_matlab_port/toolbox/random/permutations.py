"""The orders in which MATLAB draws k of n items. Results count from 0."""

import numpy as np

from ...core import kernels
from ...core.arrays import Ints
from .rng import RandStream


def integers_below(stream: RandStream, n: int, count: int) -> Ints:
    """Draw with replacement."""
    return (stream.uniforms(count) * n).astype(np.int64)


def permutation(stream: RandStream, n: int) -> Ints:
    """Draw as ``randperm(n)`` does."""
    order = np.empty(n, np.int64)
    kernels.sort_uniforms(stream.uniforms(n), np.zeros(n + 2, np.int64), order)
    return order


def partial_permutation(stream: RandStream, n: int, k: int) -> Ints:
    """Draw as ``randperm(n, k)`` does, which is one of three other algorithms."""
    items = np.arange(k, dtype=np.int64)
    if k == n > 0:
        kernels.shuffle(stream.uniforms(n - 1), items)
    elif 4 * k >= n:
        uniforms = stream.uniforms(2 * k)
        kernels.select_in_order(n, uniforms[::2], items)
        kernels.shuffle(uniforms[1::2], items)
    else:
        changes = np.full((2 << k.bit_length(), 2), -1, np.int64)
        kernels.draw_from_pool(n, stream.uniforms(k), changes, items)
    return items


def distinct_sample(stream: RandStream, n: int, k: int) -> Ints:
    """Draw as ``randsample(n, k)`` does."""
    with stream.lock:
        if 4 * k > n:
            return permutation(stream, n)[:k]
        found = np.empty(0, np.int64)
        while len(found) < k:
            drawn = np.sort(integers_below(stream, n, k - len(found)))
            merged = np.sort(np.concatenate((found, drawn)), kind="stable")  # Merges sorted runs.
            found = merged[np.concatenate(([True], merged[1:] != merged[:-1]))]
        return found[permutation(stream, k)]
