"""Arrays of independent draws. They fill column by column, as in MATLAB."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arguments.options import choice, real, whole
from ...core import kernels
from ...errors import GMMError
from .randperm import integers_below
from .rng import LEGACY_SHAPE, RandStream, global_stream, split_stream
from .sizes import filled, parameters_and_shape, shape_from


def rand(*sizes: Any) -> Any:
    """Draw uniform numbers on (0, 1).

    Parameters
    ----------
    *sizes : int or sequence of int
        None for one number, n for n-by-n, or each dimension. A tuple is a NumPy shape, so
        ``rand((n,))`` is 1-D. A `RandStream` may come first. In place of sizes, ``'seed', s`` or
        ``'state', s`` starts one of MATLAB's legacy generators, and draws nothing.

    Returns
    -------
    float or ndarray

    See Also
    --------
    randn, randi, rng

    Examples
    --------
    >>> _ = rng("default")
    >>> rand(2).round(4)
    array([[0.8147, 0.127 ],
           [0.9058, 0.9134]])
    """
    return _draw_or_seed("rand", sizes)


def randn(*sizes: Any) -> Any:
    """Draw standard normal numbers. The arguments and shapes are as for `rand`.

    See Also
    --------
    rand, normrnd, rng

    References
    ----------
    Marsaglia and Tsang (2000). The ziggurat method for generating random variables. Journal of
    Statistical Software 5.

    Examples
    --------
    >>> _ = rng(0)
    >>> randn(1, 3).round(4)
    array([[ 0.5377,  1.8339, -2.2588]])
    """
    return _draw_or_seed("randn", sizes)


def _draw_or_seed(function: str, args: tuple[Any, ...]) -> Any:
    if args and isinstance(args[0], str) and args[0] != "double":
        return _seed_legacy(function, *args)
    stream, sizes = split_stream(args)
    return filled(stream.uniforms if function == "rand" else stream.normals, shape_from(sizes))


def _seed_legacy(function: str, name: str, *seeds: Any) -> None:
    """Give `function`, which is 'rand' or 'randn', a generator of its own in the global stream."""
    names = ("seed", "state", "twister") if function == "rand" else ("seed", "state")
    name = choice(f"The generator of {function}", name, names)
    if len(seeds) != 1 or np.size(seeds[0]) != 1:
        raise GMMError(
            f"{function}({name!r}, s) takes one number. To save and restore the generators, use "
            "s = rng() and rng(s)."
        )
    # Scripts also seed with sum(100 * clock), which has a fraction.
    seed = int(real("The seed", seeds[0], 0, 2**31 - 2 if name == "seed" else 2**32 - 1))
    stream = global_stream()
    if (legacy := stream.legacy) is None:  # A new stream, because the user may hold the old one.
        stream = RandStream()
        legacy = np.full(LEGACY_SHAPE, -1, np.int64)
        RandStream.setGlobalStream(stream)
    with stream.lock:
        words = np.zeros(0, np.int64)
        if name == "twister":
            stream.reset(seed)
        elif name == "seed":  # The seed's upper and lower 15 bits change places.
            words = np.array([(seed & 0x7FFF) << 16 | seed & 0x8000 | seed >> 16 or 1144108930])
        elif function == "randn":
            words = np.array([362436069, seed or 521288629])
        else:
            kernels.seed_lagged(seed or 2**31, words := np.zeros(35, np.int64))
        legacy[int(function == "randn"), : len(words) + 1] = len(words), *words
        stream.legacy = legacy


def randi(*args: Any) -> Any:
    """Draw uniform whole numbers: ``randi(high, *sizes)`` or ``randi([low, high], *sizes)``.

    Parameters
    ----------
    *args
        The range, with both ends included and `low` 1 by default, then sizes as for `rand`.

    Returns
    -------
    int or ndarray of int

    See Also
    --------
    rand, randperm

    Examples
    --------
    >>> _ = rng(0)
    >>> randi([-10, 10], 1, 5)
    array([[ 7,  9, -8,  9,  3]])
    """
    stream, args = split_stream(args)
    ends = [whole("The range", end, least=-math.inf) for end in np.ravel(args[0] if args else [])]
    if len(ends) == 1:
        ends.insert(0, 1)
    if len(ends) != 2 or not 0 <= ends[1] - ends[0] < 2**53:
        raise GMMError(
            "randi needs a range: high >= 1, or [low, high] with 0 <= high - low < 2^53."
        )
    low, high = ends
    span = high - low + 1
    return filled(lambda n: low + integers_below(stream, span, n), shape_from(args[1:]))


def normrnd(mu: ArrayLike, sigma: ArrayLike, *sizes: Any) -> Any:
    """Draw normal numbers.

    Parameters
    ----------
    mu, sigma : float or array_like
        Means and standard deviations.
    *sizes : int or sequence of int
        As for `rand`. By default, the shape of the parameters.

    Returns
    -------
    float or ndarray

    See Also
    --------
    randn, mvnrnd

    Examples
    --------
    >>> _ = rng(0)
    >>> normrnd(10, 2, 1, 2).round(4)
    array([[11.0753, 13.6678]])
    """
    (means, deviations), shape = parameters_and_shape(sizes, mu=mu, sigma=sigma)
    if np.count_nonzero(deviations < 0):
        raise GMMError("sigma is a standard deviation and cannot be negative.")
    return filled(global_stream().normals, shape) * deviations + means


def unifrnd(a: ArrayLike, b: ArrayLike, *sizes: Any) -> Any:
    """Draw uniform numbers between a and b. Shapes are as for `normrnd`.

    See Also
    --------
    rand, normrnd

    Examples
    --------
    >>> _ = rng(0)
    >>> unifrnd(0, [1, 2, 3]).round(4)
    array([0.8147, 1.8116, 0.381 ])
    """
    (low, high), shape = parameters_and_shape(sizes, a=a, b=b)
    if np.count_nonzero(low > high):
        raise GMMError("The lower end a is above the upper end b. Swap them.")
    values = filled(global_stream().uniforms, shape)
    values *= high - low  # In place, because fresh memory costs as much as the draws.
    values += low
    return values


def exprnd(mu: ArrayLike, *sizes: Any) -> Any:
    """Draw exponential numbers with mean `mu`, or rate 1 / mu. Shapes are as for `normrnd`.

    See Also
    --------
    rand, normrnd

    Examples
    --------
    >>> _ = rng(0)
    >>> exprnd(1, 1, 3).round(4)
    array([[0.2049, 0.0989, 2.0637]])
    """
    (means,), shape = parameters_and_shape(sizes, mu=mu)
    if np.count_nonzero(means < 0):
        raise GMMError("mu is the mean of positive numbers and cannot be negative.")
    values = filled(lambda count: np.log(u := global_stream().uniforms(count), out=u), shape)
    values *= -means
    return values


def lognrnd(mu: ArrayLike, sigma: ArrayLike, *sizes: Any) -> Any:
    """Draw numbers whose logarithm is ``normrnd(mu, sigma)``. Shapes are as for `normrnd`.

    See Also
    --------
    normrnd

    Examples
    --------
    >>> _ = rng(0)
    >>> lognrnd(0, 1, 1, 2).round(4)
    array([[1.712 , 6.2582]])
    """
    normals = normrnd(mu, sigma, *sizes)
    return np.exp(normals, out=normals) if np.ndim(normals) else float(np.exp(normals))
