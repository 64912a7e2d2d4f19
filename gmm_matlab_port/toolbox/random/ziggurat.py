"""MATLAB's `randn`: a 256-layer ziggurat on pairs of 32-bit words."""

import decimal
import math
from collections.abc import Callable
from functools import cache

import numpy as np

from ...core.arrays import Floats

_LAYERS = 256
_TAIL_START = 3.6541528853610088
_TAIL_SCALE = 0.273661237329758
_LAYER_AREA = 0.004928673233974658
# These edges lie within 3 ulp above a rounding tie, and MATLAB has the lower neighbour.
_ROUNDED_DOWN = frozenset({55, 140, 147, 150, 168, 171, 181, 223})
_BLOCK = 1 << 15


@cache
def _tables() -> tuple[Floats, list[float]]:
    """Return the layers' edges and the heights there, rounded to 15 digits as MATLAB's are."""
    exact = decimal.Context(prec=40)  # Keeps the platform's libm out of the tables.

    def height_at(x: float) -> float:
        return float(exact.exp(decimal.Decimal(-0.5 * x * x)))

    edges, heights = [0.0] * (_LAYERS + 1), [1.0] * (_LAYERS + 1)
    edges[-2], heights[-2] = _TAIL_START, height_at(_TAIL_START)
    edges[-1] = _LAYER_AREA / heights[-2]
    heights[-1] = height_at(edges[-1])
    for i in range(_LAYERS - 2, 0, -1):
        heights[i] = heights[i + 1] + _LAYER_AREA / edges[i + 1]
        edges[i] = math.sqrt(-2 * float(exact.ln(decimal.Decimal(heights[i]))))

    nearest = decimal.Context(prec=15, rounding=decimal.ROUND_HALF_EVEN).create_decimal_from_float
    down = decimal.Context(prec=15, rounding=decimal.ROUND_DOWN).create_decimal_from_float
    edges = [float((down if i in _ROUNDED_DOWN else nearest)(x)) for i, x in enumerate(edges)]
    return np.array(edges), [float(nearest(height)) for height in heights]


def normals(words: np.random.BitGenerator, count: int) -> Floats:
    """Return standard normals, leaving `words` exactly where one draw after another would."""
    out, done = np.empty(count), 0
    while done < count:
        # Never more pairs than outputs are missing, so that nothing has to be put back.
        block = _from_pairs(words, min(count - done, _BLOCK))
        out[done : done + len(block)] = block
        done += len(block)
    return out


def _from_pairs(words: np.random.BitGenerator, size: int) -> Floats:
    edges, heights = _tables()
    a, b = np.asarray(words.random_raw((size, 2))).view(np.int64).T
    layers = (b >> 24) + 1
    z = ((((a >> 3) << 24) + (b & 0xFFFFFF)) * 2.0**-52 - 1.0) * edges[layers]
    accepted = np.abs(z) <= edges[layers - 1]
    unused = 0

    def uniform() -> float:
        """Spend the next pair, of the block or beyond it, on a uniform."""
        nonlocal unused
        if unused < size:
            high, low = int(a[unused]), int(b[unused])
            accepted[unused] = False
            unused += 1
        else:
            high, low = map(int, words.random_raw(2))
        return (((high >> 5) << 26) + (low >> 6)) * 2.0**-53 or uniform()

    for place in np.flatnonzero(~accepted).tolist():
        if place < unused:
            continue
        unused = place + 1
        layer, candidate = int(layers[place]), float(z[place])
        if layer < _LAYERS:
            height = heights[layer] + uniform() * (heights[layer - 1] - heights[layer])
            accepted[place] = height < math.exp((-0.5 * candidate) * candidate)
        else:
            z[place] = math.copysign(edges[_LAYERS - 1] + _tail_excess(uniform), candidate)
            accepted[place] = True
    return z[accepted]


def _tail_excess(uniform: Callable[[], float]) -> float:
    while True:
        t = math.log(uniform()) * _TAIL_SCALE
        if -2 * math.log(uniform()) > t * t:
            return -t
