"""`rand`, `randn`, `randi` and `normrnd`. Arrays fill column by column, as in MATLAB."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arguments.arrays import doubles_from, shape_text
from ...arguments.memory import require_memory
from ...arguments.options import whole
from ...core.arrays import Numbers
from ...errors import GMMError
from . import permutations
from .rng import RandStream


def split_stream(args: tuple[Any, ...]) -> tuple[RandStream, tuple[Any, ...]]:
    """Return the stream that comes first, or else the global one, and the other arguments."""
    if args and isinstance(args[0], RandStream):
        return args[0], args[1:]
    return RandStream.getGlobalStream(), args


def _shape(sizes: tuple[Any, ...]) -> tuple[int, ...]:
    for word in sizes:
        if isinstance(word, str) and word != "double":
            raise GMMError(
                f"{word!r} is not supported: there is double precision only, and no legacy "
                "generator. Seed with rng(seed)."
            )
    numbers = [size for item in sizes if not isinstance(item, str) for size in np.ravel(item)]
    shape = tuple(max(0, whole("A size", size, least=-math.inf)) for size in numbers)
    return shape * 2 if len(shape) == 1 else shape


def _filled(draw: Callable[[int], Numbers], shape: tuple[int, ...]) -> Any:
    require_memory(math.prod(shape), f"A random array {shape_text(shape)}" if shape else "")
    values = draw(math.prod(shape))
    return values.reshape(shape, order="F") if shape else values.item()


def rand(*sizes: Any) -> Any:
    """Draw uniform numbers on (0, 1).

    Parameters
    ----------
    *sizes : int or sequence of int
        None for one number, n for n-by-n, or each dimension. A `RandStream` may come first.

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
    stream, sizes = split_stream(sizes)
    return _filled(stream.uniforms, _shape(sizes))


def randn(*sizes: Any) -> Any:
    """Draw standard normal numbers.

    Parameters
    ----------
    *sizes : int or sequence of int
        As for `rand`.

    Returns
    -------
    float or ndarray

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
    stream, sizes = split_stream(sizes)
    return _filled(stream.normals, _shape(sizes))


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
    low, span = ends[0], ends[1] - ends[0] + 1
    return _filled(lambda n: low + permutations.integers_below(stream, span, n), _shape(args[1:]))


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
    means, deviations = doubles_from(mu, "mu"), doubles_from(sigma, "sigma")
    if (deviations < 0).any():
        raise GMMError("sigma is a standard deviation and cannot be negative.")
    arrays = [array for array in (means, deviations) if array.size != 1]
    shape = _shape(sizes) if sizes else (arrays or [means])[0].shape
    # A 1-D parameter fits a row or a column; anything else must have the very shape.
    if any(array.shape not in (shape, tuple(n for n in shape if n != 1)) for array in arrays):
        raise GMMError("mu, sigma and the sizes must agree. Give scalars, or arrays of one shape.")
    means, deviations = (a.reshape(shape if a.size != 1 else ()) for a in (means, deviations))
    values = _filled(RandStream.getGlobalStream().normals, shape) * deviations + means
    return values if shape else float(values)
