"""MATLAB's basic random functions. Arrays fill column by column, as they do there."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Ints, Numbers
from ..core.errors import GMMError
from ..core.seeding import weighted_draw
from . import permutations
from .inputs import doubles_from, flat, require_memory, shape_text, vector_from
from .options import flag, whole
from .stream import RandStream


def _split_stream(args: tuple[Any, ...]) -> tuple[RandStream, tuple[Any, ...]]:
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

    Examples
    --------
    >>> _ = rng("default")
    >>> rand(2).round(4)
    array([[0.8147, 0.127 ],
           [0.9058, 0.9134]])
    """
    stream, sizes = _split_stream(sizes)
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

    Examples
    --------
    >>> _ = rng(0)
    >>> randn(1, 3).round(4)
    array([[ 0.5377,  1.8339, -2.2588]])
    """
    stream, sizes = _split_stream(sizes)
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

    Examples
    --------
    >>> _ = rng(0)
    >>> randi([-10, 10], 1, 5)
    array([[ 7,  9, -8,  9,  3]])
    """
    stream, args = _split_stream(args)
    ends = [whole("The range", end, least=-math.inf) for end in np.ravel(args[0] if args else [])]
    if len(ends) == 1:
        ends.insert(0, 1)
    if len(ends) != 2 or not 0 <= ends[1] - ends[0] < 2**53:
        raise GMMError(
            "randi needs a range: high >= 1, or [low, high] with 0 <= high - low < 2^53."
        )
    low, span = ends[0], ends[1] - ends[0] + 1
    return _filled(lambda n: low + permutations.integers_below(stream, span, n), _shape(args[1:]))


def randperm(*args: Any) -> Ints:
    """Draw a permutation of 1..n, ``randperm(n)``, or k distinct items, ``randperm(n, k)``.

    Parameters
    ----------
    *args
        n, and optionally k. A `RandStream` may come first.

    Returns
    -------
    (n,) or (k,) ndarray of int
        Counting from 1: subtract 1 to index a NumPy array.

    Examples
    --------
    >>> _ = rng(0)
    >>> randperm(8)
    array([6, 3, 7, 8, 5, 1, 2, 4])
    """
    stream, args = _split_stream(args)
    if len(args) not in (1, 2):
        raise GMMError("Call randperm(n) or randperm(n, k).")
    n, k = whole("n", args[0], least=0), whole("k", args[-1], least=0)
    _require_enough(n, k)
    require_memory(2 * k, f"A permutation of {k:,} items")
    if len(args) == 1:
        return permutations.permutation(stream, n) + 1
    return permutations.partial_permutation(stream, n, k) + 1


def _require_enough(n: int, k: int) -> None:
    if k > n:
        raise GMMError(f"{k} distinct items cannot be drawn from {n}. Ask for at most {n}.")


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


def randsample(*args: Any, replacement: bool = False, w: ArrayLike | None = None) -> Numbers:
    """Draw a sample: ``randsample(n or population, k, replacement, w)``.

    Parameters
    ----------
    *args
        n, for the numbers 1..n, or a vector; then k. A `RandStream` may come first.
    replacement : bool, default False
        May also be the third argument.
    w : (n,) array_like, optional
        Weights, which need replacement. May also be the fourth argument.

    Returns
    -------
    (k,) ndarray

    Examples
    --------
    >>> _ = rng(0)
    >>> randsample(10, 1)
    array([9])
    """
    stream, args = _split_stream(args)
    if not 2 <= len(args) <= 4:
        raise GMMError("Call randsample(n or population, k), then optionally replacement and w.")
    source, k, replacement, w = args + (replacement, w)[len(args) - 2 :]
    population = flat(np.asarray(source), "The population")
    # One number means 1..n as in MATLAB, but a Python list of one item is a population.
    n = whole("n", source) if np.ndim(source) == 0 else len(population)
    k, replacement = whole("k", k, least=0), flag("replacement", replacement)
    require_memory(2 * k, f"A sample of {k:,} items")
    _require_enough(n, min(k, 1) if replacement else k)
    if w is not None:
        weights = vector_from(w, "w", n)
        if not replacement or weights.min() < 0 or not weights.any():
            raise GMMError("Weights need replacement=True, and must be non-negative, not all 0.")
        places = weighted_draw(weights, stream.uniforms(k))
    elif replacement:
        places = permutations.integers_below(stream, n, k)
    else:
        places = permutations.distinct_sample(stream, n, k)
    return places + 1 if np.ndim(source) == 0 else population[places]
