"""MATLAB's `randg`: Marsaglia and Tsang's method (2000), with the uniform before the normal."""

import math

from numba import types

from ..arrays import Ints
from .jit import inlined, kernel
from .legacy import legacy_normal, legacy_uniform
from .records import OutIntMatrix, OutVector
from .twister import WORDS, State, next_uniform
from .ziggurat import next_normal


@inlined
def _uniform(state: State, place: int, words: Ints) -> tuple[float, int]:
    return (legacy_uniform(words), place) if words[0] else next_uniform(state, place)


@kernel
def fill_gammas(state: State, legacy: OutIntMatrix, out: OutVector) -> None:
    """Replace each shape in `out` by a draw. A row of zeros in `legacy` means the twister."""
    place = types.int64(state[WORDS])
    uniform = legacy[0]
    normal = legacy[1]
    for i in range(len(out)):
        if out[i] == 0:
            continue
        u, place = _uniform(state, place, uniform)
        boost = 1.0
        shape = out[i]
        if shape < 1:
            boost, place = _uniform(state, place, uniform)
            boost = boost ** (1 / shape)
            shape = shape + 1
        d = shape - 1 / 3
        c = 1 / math.sqrt(9 * d)
        while True:
            z, place = (legacy_normal(normal), place) if normal[0] else next_normal(state, place)
            w = 1 + c * z
            s = z * z
            if w <= 0:
                continue
            v = w * (w * w)
            if u < 1 - 0.0331 * s * s or math.log(u) < 0.5 * s + d * ((1 - v) + math.log(v)):
                break
            u, place = _uniform(state, place, uniform)
        out[i] = (d * v) * boost
    state[WORDS] = place
