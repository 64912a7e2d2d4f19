"""The Mersenne Twister MT19937, and MATLAB's uniforms from it.

A state is 624 words and the place of the next one. Loops keep that place in a variable, and write
it back at their end.
"""

from typing import Annotated

from numba import types

from .jit import helper, inlined, kernel
from .records import OutVector, Words

State = Annotated[Words, 1, "written"]
WORDS = 624
_LAG = 397


@kernel
def seed_state(seed: int, state: State) -> None:
    """Fill the state by the seeding of 2002."""
    for place in range(WORDS):
        state[place] = seed
        seed = (1812433253 * (seed ^ (seed >> 30)) + place + 1) & 0xFFFFFFFF
    state[WORDS] = WORDS


@inlined
def _twisted(word: int, following: int, lagged: int) -> int:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return lagged ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)


@helper
def _twist(state: State) -> None:
    # Three ranges in place of an index that wraps, so that the loops run on vectors.
    for i in range(WORDS - _LAG):
        state[i] = _twisted(state[i], state[i + 1], state[i + _LAG])
    for i in range(WORDS - _LAG, WORDS - 1):
        state[i] = _twisted(state[i], state[i + 1], state[i + _LAG - WORDS])
    state[WORDS - 1] = _twisted(state[WORDS - 1], state[0], state[_LAG - 1])


@inlined
def next_word(state: State, place: int) -> tuple[int, int]:
    """Return the next 32 bits, and the place after them."""
    if place >= WORDS:
        _twist(state)
        place = 0
    word = types.int64(state[types.uint64(place)])
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18), place + 1


@inlined
def next_uniform(state: State, place: int) -> tuple[float, int]:
    """Return 53 bits of two words as a number in (0, 1), and the place after them."""
    bits = 0
    while bits == 0:
        high, place = next_word(state, place)
        low, place = next_word(state, place)
        bits = ((high >> 5) << 26) + (low >> 6)
    return bits * 2.0**-53, place


@kernel
def fill_uniforms(state: State, out: OutVector) -> None:
    """Fill `out` with the next uniforms."""
    place = types.int64(state[WORDS])
    for i in range(len(out)):
        out[i], place = next_uniform(state, place)
    state[WORDS] = place
