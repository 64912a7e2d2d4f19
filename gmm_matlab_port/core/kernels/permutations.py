"""The loops of `randperm` and `randsample`. Items count from 0."""

from ..arrays import Ints
from .jit import inlined, kernel
from .records import OutIntMatrix, OutIntVector, StridedVector, Vector

# 2**64 over the golden ratio, as a signed number: it spreads neighbouring keys apart.
_SPREAD = -0x61C8864680B583EB


@kernel
def sort_uniforms(uniforms: Vector, starts: OutIntVector, order: OutIntVector) -> None:
    """Write the indices of a stable sort of n uniforms. `starts` is n + 2 zeros to work in.

    Each of n equal buckets holds one value on average, so the time is linear.
    """
    n = len(uniforms)
    for i in range(n):
        starts[int(uniforms[i] * n) + 1] += 1
    for bucket in range(n):
        starts[bucket + 1] += starts[bucket]
    for i in range(n):
        bucket = int(uniforms[i] * n)
        order[starts[bucket]] = i
        starts[bucket] += 1
    for i in range(1, n):
        item = order[i]
        place = i
        while place > 0 and uniforms[order[place - 1]] > uniforms[item]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = item


@kernel
def select_in_order(n: int, uniforms: StridedVector, items: OutIntVector) -> None:
    """Choose ascending items of n, with one uniform for the length of each skip."""
    item = -1
    for m in range(len(items)):
        wanted = len(items) - m
        left = n - item - 1
        chance = wanted / left
        while uniforms[m] > chance:
            left -= 1
            chance += (1 - chance) * (wanted / left)
        item = items[m] = n - left


@kernel
def shuffle(uniforms: StridedVector, items: OutIntVector) -> None:
    """Swap each of the last items in turn with one up to itself, with one uniform for each."""
    first = len(items) - len(uniforms)
    for m in range(first, len(items)):
        place = int(uniforms[m - first] * (m + 1))
        items[place], items[m] = items[m], items[place]


@inlined
def _row_of(table: Ints, key: int) -> int:
    """Return the row of a hash table that holds this key, or else the free one for it."""
    last = len(table) - 1
    row = ((key * _SPREAD) >> 31) & last
    while table[row, 0] != key and table[row, 0] >= 0:
        row = (row + 1) & last
    return row


@kernel
def draw_from_pool(n: int, uniforms: Vector, changes: OutIntMatrix, items: OutIntVector) -> None:
    """Draw from a pool of n items, whose last one fills each hole.

    `changes` holds the pool where it differs from 0..n-1, so that n may be huge. It is a hash
    table of places and items: all -1 at first, with a power of two for its length.
    """
    for m in range(len(items)):
        place = int(uniforms[m] * (n - m))
        last = n - m - 1
        row = _row_of(changes, place)
        last_item = changes[_row_of(changes, last), 1]
        items[m] = place if changes[row, 1] < 0 else changes[row, 1]
        changes[row, 0] = place
        changes[row, 1] = last if last_item < 0 else last_item
