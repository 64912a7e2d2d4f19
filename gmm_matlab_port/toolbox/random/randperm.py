"""`randperm`, and the orders in which MATLAB draws k of n items. Only `randperm` counts from 1."""

from typing import Any

import numpy as np

from ...arguments.options import whole
from ...core import kernels
from ...core.arrays import Ints
from ...core.data.memory import require_memory
from ...errors import GMMError
from .rng import RandStream, split_stream


def randperm(*args: Any) -> Ints:
    """Draw a permutation of 1..n, ``randperm(n)``, or k distinct items, ``randperm(n, k)``.

    Parameters
    ----------
    *args
        n, and optionally k. A `RandStream` may come first.

    Returns
    -------
    (n,) or (k,) ndarray of int
        Counting from 1: subtract 1 to index a NumPy array.

    See Also
    --------
    randsample, randi

    Examples
    --------
    >>> _ = rng(0)
    >>> randperm(8)
    array([6, 3, 7, 8, 5, 1, 2, 4])
    """
    stream, args = split_stream(args)
    if len(args) not in (1, 2):
        raise GMMError("Call randperm(n) or randperm(n, k).")
    n = whole("n", args[0], least=0)
    k = whole("k", args[-1], least=0)
    require_enough(n, k)
    require_memory(3 * k if 4 * k >= n else 10 * k, f"A permutation of {k:,} items")
    if len(args) == 1:
        return permutation(stream, n) + 1
    return partial_permutation(stream, n, k) + 1


def require_enough(n: int, k: int) -> None:
    """Refuse to draw more distinct items than there are, or from more than a uniform can reach."""
    if n > 2**53:
        raise GMMError(f"n is {n}, but can be at most 2**53, as in MATLAB.")
    if k > n:
        raise GMMError(f"{k} distinct items cannot be drawn from {n}. Ask for at most {n}.")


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
