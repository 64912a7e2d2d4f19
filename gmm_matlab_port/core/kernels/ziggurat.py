"""MATLAB's `randn`: a 256-layer ziggurat on pairs of 32-bit words."""

import decimal
import math

import numpy as np
from numba import types

from ..arrays import Floats
from .jit import helper, inlined, kernel
from .records import OutVector
from .twister import WORDS, State, next_uniform, next_word

_LAYERS = 256
_TAIL_START = 3.6541528853610088
_TAIL_SCALE = 0.273661237329758
_LAYER_AREA = 0.004928673233974658
# These edges lie within 3 ulp above a rounding tie, and MATLAB has the lower neighbour.
_ROUNDED_DOWN = frozenset({55, 140, 147, 150, 168, 171, 181, 223})


def _tables() -> tuple[Floats, Floats]:
    """Return the layers' edges and the heights there, rounded to 15 digits as MATLAB's are."""
    exact = decimal.Context(prec=40)  # Keeps the platform's libm out of the tables.

    def height_at(x: float) -> float:
        return float(exact.exp(decimal.Decimal(-0.5 * x * x)))

    edges = [0.0] * (_LAYERS + 1)
    heights = [1.0] * (_LAYERS + 1)
    edges[-2] = _TAIL_START
    heights[-2] = height_at(_TAIL_START)
    edges[-1] = _LAYER_AREA / heights[-2]
    heights[-1] = height_at(edges[-1])
    for i in range(_LAYERS - 2, 0, -1):
        heights[i] = heights[i + 1] + _LAYER_AREA / edges[i + 1]
        edges[i] = math.sqrt(-2 * float(exact.ln(decimal.Decimal(heights[i]))))

    nearest = decimal.Context(prec=15, rounding=decimal.ROUND_HALF_EVEN).create_decimal_from_float
    down = decimal.Context(prec=15, rounding=decimal.ROUND_DOWN).create_decimal_from_float
    edges = [float((down if i in _ROUNDED_DOWN else nearest)(x)) for i, x in enumerate(edges)]
    return np.array(edges), np.array([float(nearest(height)) for height in heights])


_EDGES, _HEIGHTS = _tables()


@helper
def _settle(state: State, place: int, layer: int, z: float) -> tuple[float, int]:
    """Decide on a candidate outside its layer's rectangle. NaN means that it is rejected."""
    uniform, place = next_uniform(state, place)
    if layer < _LAYERS:
        height = _HEIGHTS[layer] + uniform * (_HEIGHTS[layer - 1] - _HEIGHTS[layer])
        return (z if height < math.exp((-0.5 * z) * z) else math.nan), place
    while True:
        t = math.log(uniform) * _TAIL_SCALE
        uniform, place = next_uniform(state, place)
        if -2 * math.log(uniform) > t * t:
            return math.copysign(_EDGES[_LAYERS - 1] - t, z), place
        uniform, place = next_uniform(state, place)


@inlined
def next_normal(state: State, place: int) -> tuple[float, int]:
    """Return a standard normal, and the place after its words."""
    while True:
        high, place = next_word(state, place)
        low, place = next_word(state, place)
        layer = (low >> 24) + 1
        z = ((((high >> 3) << 24) + (low & 0xFFFFFF)) * 2.0**-52 - 1.0) * _EDGES[layer]
        if abs(z) <= _EDGES[layer - 1]:
            return z, place
        z, place = _settle(state, place, layer, z)
        if not math.isnan(z):
            return z, place


@kernel
def fill_normals(state: State, out: OutVector) -> None:
    """Fill `out` with the next standard normals."""
    place = types.int64(state[WORDS])
    for i in range(len(out)):
        out[i], place = next_normal(state, place)
    state[WORDS] = place
