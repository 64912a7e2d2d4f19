"""The generators of ``rand('seed', s)``, ``rand('state', s)`` and the same two of `randn`.

A generator is a count of words and then those words. A count of 1 means 'seed'.
"""

import math

import numpy as np

from ..arrays import Floats, Ints
from .jit import helper, kernel
from .records import OutIntVector, OutVector

_MASK = 2**32 - 1
_PRIME = 2**31 - 1
_BITS_53 = 2**53 - 1
# In rand's 'state', these follow the 32 latest numbers.
_BORROW = 33
_PLACE = 34
_SHIFTS = 35
_TAIL_START = 2.776994


def _edges() -> Floats:
    """Return the edges of Marsaglia and Tsang's ziggurat of 1984, to 7 decimals."""
    area = math.sqrt(math.pi / 2) / 64
    edges = [_TAIL_START]
    for _ in range(30):  # Solves t exp(-t**2 / 2) = 3 area.
        edges[0] = math.sqrt(-2 * math.log(3 * area / edges[0]))
    for _ in range(61):
        edges.insert(0, math.sqrt(-2 * math.log(math.exp(-(edges[0] ** 2) / 2) + area / edges[0])))
    return np.array([round(edge, 7) for edge in edges[:61]] + [2.7769942] * 4)


_EDGES = _edges()


@helper
def _xorshift(j: int) -> int:
    j ^= (j << 13) & _MASK
    j ^= j >> 17
    return j ^ ((j << 5) & _MASK)


@kernel
def seed_lagged(seed: int, words: OutIntVector) -> None:
    """Fill the 35 words of ``rand('state', seed)``, which are zeros at first."""
    words[-1] = seed
    for bit in range(32 * 53):
        seed = _xorshift(seed)
        words[bit // 53] = 2 * words[bit // 53] + ((seed >> 19) & 1)


@helper
def legacy_uniform(words: Ints) -> float:
    """Draw by Lehmer's multiplication ('seed'), or by subtraction with a borrow ('state')."""
    if words[0] == 1:
        words[1] = 16807 * words[1] % _PRIME
        return words[1] / _PRIME
    i = words[_PLACE] & 31
    j = words[_SHIFTS]
    x = words[1 + (i + 20) % 32] - words[1 + (i + 5) % 32] - words[_BORROW]
    words[1 + i] = x & _BITS_53
    words[_BORROW] = x < 0
    words[_PLACE] = (i + 1) & 31
    words[_SHIFTS] = _xorshift(j)
    bits = np.float64(words[1 + i] * 2.0**-53).view(np.int64)
    return np.int64(bits ^ (((words[_SHIFTS] & 0xFFFFF) << 32) + j)).view(np.float64)


@helper
def _signed_word(words: Ints) -> int:
    words[1], words[2] = (69069 * words[1] + 1234567) & _MASK, _xorshift(words[2])
    return ((words[1] + words[2] + 2**31) & _MASK) - 2**31


@helper
def _word_uniform(words: Ints) -> float:
    return 0.5 + _signed_word(words) * 2.0**-32


@helper
def legacy_normal(words: Ints) -> float:
    """Draw by the polar method ('seed'), or from the ziggurat ('state')."""
    while words[0] == 1:
        a = 2 * legacy_uniform(words) - 1
        b = 2 * legacy_uniform(words) - 1
        square = a * a + b * b
        if square <= 1:
            return a * math.sqrt(-2 * math.log(square) / square)
    word = _signed_word(words)
    inner = _EDGES[word & 63]
    outer = _EDGES[(word & 63) + 1]
    r = outer * word * 2.0**-31
    if abs(r) <= inner:
        return r
    x = (abs(r) - inner) / (outer - inner)
    y = _word_uniform(words)
    cap = math.copysign(0.4878992 * (1 - x), r)
    if x + y <= 0.9689279:
        return r
    if x + y > 1.301198 or y > 12.67706 - 12.37586 * math.exp(-0.5 * cap * cap):
        return cap
    if math.exp(-0.5 * outer * outer) + 0.01958303 * y / outer <= math.exp(-0.5 * r * r):
        return r
    while True:
        t = math.log(_word_uniform(words)) / _TAIL_START
        if -2 * math.log(_word_uniform(words)) > t * t:
            return math.copysign(_TAIL_START - t, r)


@kernel
def fill_legacy(words: OutIntVector, is_normal: bool, out: OutVector) -> None:
    """Fill `out` with the next normals or uniforms."""
    for i in range(len(out)):
        out[i] = legacy_normal(words) if is_normal else legacy_uniform(words)
