"""exp and log on lanes, to a few units in the last place. libm's calls do not vectorise."""

import math

from .jit import inlined
from .simd import Lanes, exponent_field, if_less, low_bits_to_exponent, polynomial

_BIAS = 1023.0
# Adding this rounds to a whole number and leaves that number, biased, in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + _BIAS
# ln 2 in two parts. The first has trailing zero bits, so its multiples are exact.
_LN2_HIGH = 0.6931471803691238
_LN2_LOW = 1.9082149292705877e-10
_LOG2_E = 1 / math.log(2)
_SQRT2 = math.sqrt(2)
_UNDERFLOW = -708.0
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(13))
_ATANH_SERIES = tuple(2 / (2 * power + 1) for power in range(10))


@inlined
def exp(x: Lanes) -> Lanes:
    """Return e**x for x <= 0, as 2**n e**r with |r| <= ln(2) / 2."""
    rounded = x * _LOG2_E + _ROUNDER
    n = rounded - _ROUNDER
    r = (x - n * _LN2_HIGH) - n * _LN2_LOW
    return if_less(x, _UNDERFLOW, 0.0, polynomial(r, _EXP_SERIES) * low_bits_to_exponent(rounded))


@inlined
def log(x: Lanes) -> Lanes:
    """Return ln x for x >= 1, as n ln 2 + 2 atanh((m - 1) / (m + 1)) with x = 2**n m."""
    n = exponent_field(x * _SQRT2) - _BIAS
    m = x * low_bits_to_exponent(_ROUNDER - n)
    s = (m - 1.0) / (m + 1.0)
    return n * _LN2_HIGH + (s * polynomial(s * s, _ATANH_SERIES) + n * _LN2_LOW)
