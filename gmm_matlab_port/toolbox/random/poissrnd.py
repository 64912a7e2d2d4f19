"""Draws of whole numbers: `poissrnd`, `binornd` and `unidrnd`."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats, Ints
from ...errors import GMMError
from .rng import RandStream, global_stream
from .sizes import drawn, filled, parameters_and_shape, trial_uniforms

_LARGE_MEAN = 15


def poissrnd(lam: ArrayLike, *sizes: Any) -> Any:
    """Draw Poisson counts with mean `lam`. Shapes are as for `normrnd`.

    See Also
    --------
    binornd, exprnd

    Examples
    --------
    >>> _ = rng(0)
    >>> poissrnd([10, 12, 14, 16, 18, 20])
    array([14, 13, 14,  9, 14, 31])
    """
    return drawn(_poissons, sizes, lam=lam)


def _poissons(stream: RandStream, means: Floats) -> Ints:
    """Count the arrivals of a Poisson process up to each mean, by Ahrens and Dieter's method."""
    counts = np.zeros(len(means), np.int64)
    is_large = means >= _LARGE_MEAN
    if len(large := np.flatnonzero(is_large)):  # One gamma is the time of many arrivals.
        ends = means[large]
        arrivals = np.floor(7 * ends / 8)
        counts[large] = _wholes(arrivals, "7/8 of lam")
        times = stream.gammas(arrivals)
        early = np.flatnonzero(times <= ends)
        late = np.flatnonzero(times > ends)
        counts[large[early]] += _poissons(stream, (ends - times)[early])
        counts[large[late]] = _binomials(stream, arrivals[late] - 1, ends[late] / times[late])
    active = np.flatnonzero(~is_large)
    count = 0
    left = means[active]
    while len(active):
        counts[active] = count
        count += 1
        waits = stream.uniforms(len(active))
        left += np.log(waits, out=waits)
        early = np.flatnonzero(left > 0)
        active = active[early]
        left = left[early]
    return counts


def binornd(n: ArrayLike, p: ArrayLike, *sizes: Any) -> Any:
    """Draw the successes in `n` trials of probability `p`. Shapes are as for `normrnd`.

    See Also
    --------
    mnrnd, poissrnd

    Examples
    --------
    >>> _ = rng(0)
    >>> binornd(1, 0.5, 1, 4)
    array([[0, 0, 1, 0]])
    """
    return drawn(_binomials, sizes, n=n, p=p)


def _binomials(stream: RandStream, n: Floats, p: Floats) -> Ints:
    """Draw in rounds, in each of which every element with a trial left takes one uniform."""
    if p.max(initial=0) > 1:
        raise GMMError(f"p is a probability, at most 1, but has the value {p.max():g}.")
    left = _wholes(n, "n")
    counts = np.zeros(len(n), np.int64)
    active = np.arange(len(n))
    while len(left):
        rounds = int(left.min())
        hits = np.zeros(len(left), np.int64)
        for part, uniforms in trial_uniforms(stream, rounds, len(left)):
            hits[part] += (uniforms < p[part]).sum(axis=0, dtype=np.uint16)
        counts[active] += hits
        kept = np.flatnonzero(left > rounds)
        active = active[kept]
        left = left[kept] - rounds
        p = p[kept]
    return counts


def unidrnd(n: ArrayLike, *sizes: Any) -> Any:
    """Draw whole numbers from 1 to `n`, all equally likely. Shapes are as for `normrnd`.

    See Also
    --------
    randi

    Examples
    --------
    >>> _ = rng(0)
    >>> unidrnd([1, 11, 21, 31])
    array([ 1, 10,  3, 29])
    """
    (limits,), shape = parameters_and_shape(sizes, n=n)
    _wholes(np.asarray(limits), "n", least=1)
    values = filled(global_stream().uniforms, shape)
    values *= limits
    return np.ceil(values, out=values).astype(np.int64) if shape else math.ceil(values)


def _wholes(values: Floats, name: str, least: int = 0) -> Ints:
    is_in_range = least <= values.min(initial=least) and values.max(initial=0) <= 2**53
    if not is_in_range or ((wholes := values.astype(np.int64)) != values).any():
        raise GMMError(f"{name} must be a whole number from {least} to 2**53.")
    return wholes
