"""The orders in which MATLAB draws k of n items. Results count from 0."""

import numpy as np

from ...core.arrays import Ints
from .rng import RandStream


def integers_below(stream: RandStream, n: int, count: int) -> Ints:
    """Draw with replacement."""
    return (stream.uniforms(count) * n).astype(np.int64)


def permutation(stream: RandStream, n: int) -> Ints:
    """Draw as ``randperm(n)`` does."""
    return np.argsort(stream.uniforms(n), kind="stable")


def partial_permutation(stream: RandStream, n: int, k: int) -> Ints:
    """Draw as ``randperm(n, k)`` does, which is one of three other algorithms."""
    items: list[int] = []
    if k == n > 0:
        items.append(0)
        for item, uniform in enumerate(stream.uniforms(n - 1).tolist(), start=1):
            _insert(items, item, uniform)
    elif 4 * k >= n:
        item = -1
        for skip_draw, place_draw in stream.uniforms(2 * k).reshape(k, 2).tolist():
            item += 1 + _skip(skip_draw, wanted=k - len(items), left=n - item - 1)
            _insert(items, item, place_draw)
    else:
        overwritten: dict[int, int] = {}  # The pool, where it differs from 0..n-1.
        for length, uniform in zip(range(n, n - k, -1), stream.uniforms(k).tolist(), strict=True):
            place = int(uniform * length)
            items.append(overwritten.get(place, place))
            overwritten[place] = overwritten.get(length - 1, length - 1)
    return np.array(items, np.int64)


def _insert(items: list[int], item: int, uniform: float) -> None:
    items.append(item)
    place = int(uniform * len(items))
    items[place], items[-1] = item, items[place]


def _skip(uniform: float, wanted: int, left: int) -> int:
    """Return how many items to pass over, when `wanted` of the `left` are still to be chosen."""
    skipped, chance = 0, wanted / left
    while uniform > chance:
        skipped += 1
        chance += (1 - chance) * (wanted / (left - skipped))
    return skipped


def distinct_sample(stream: RandStream, n: int, k: int) -> Ints:
    """Draw as ``randsample(n, k)`` does."""
    with stream.lock:
        if 4 * k > n:
            return permutation(stream, n)[:k]
        found = np.empty(0, np.int64)
        while len(found) < k:
            found = np.union1d(found, integers_below(stream, n, k - len(found)))
        return found[permutation(stream, k)]
