"""`randsample` and `datasample`: samples with or without replacement."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arguments.arrays import array_from, as_pandas, flat, require_same_row_order, weights_from
from ...arguments.options import accepts_pairs, flag, is_default, whole
from ...arguments.outputs import outputs
from ...core.data.memory import require_memory
from ...core.starts.seeding import weighted_draw
from ...errors import GMMError
from .randperm import distinct_sample, integers_below, partial_permutation, require_enough
from .rng import RandStream, global_stream, split_stream


def randsample(*args: Any, replacement: bool = False, w: ArrayLike | None = None) -> Any:
    """Draw a sample: ``randsample(n or population, k, replacement, w)``.

    Parameters
    ----------
    *args
        n, for the numbers 1..n, or a vector or a string; then k. A `RandStream` may come first.
    replacement : bool, default False
        May also be the third argument.
    w : (n,) array_like, optional
        Weights, which need replacement. May also be the fourth argument.

    Returns
    -------
    (k,) ndarray, or str for a string

    See Also
    --------
    randperm, randi

    Examples
    --------
    >>> _ = rng(0)
    >>> randsample(10, 1)
    array([9])
    """
    stream, args = split_stream(args)
    if not 2 <= len(args) <= 4:
        raise GMMError("Call randsample(n or population, k), then optionally replacement and w.")
    source, k, replacement, w = args + (replacement, w)[len(args) - 2 :]
    is_text = isinstance(source, str)
    population = array_from(list(source) if is_text else source, "the population")
    # One number means 1..n as in MATLAB, but a Python list of one item is a population.
    n = len(flat(population, "The population")) if population.ndim else whole("n", source)
    k = whole("k", k, least=0)
    replacement = not is_default(replacement) and flag("replacement", replacement)
    require_memory(2 * k, f"A sample of {k:,} items")
    require_enough(n, min(k, 1) if replacement else k)
    if (weights := weights_from(None if is_default(w) else w, n, "w")) is not None:
        if not replacement:
            raise GMMError("Weights need replacement=True. Without it, use datasample.")
        places = weighted_draw(weights, stream.uniforms(k))
    elif replacement:
        places = integers_below(stream, n, k)
    else:
        places = distinct_sample(stream, n, k)
    sample = population.reshape(-1)[places] if population.ndim else places + 1
    return "".join(sample) if is_text else sample


@accepts_pairs(optional_first=("Stream", RandStream))
def datasample(
    data: Any,
    k: int,
    dim: int | None = None,
    *pairs: Any,
    Replace: bool = True,
    Weights: ArrayLike | None = None,
    Stream: RandStream | None = None,
    nargout: int = 1,
) -> Any:
    """Draw k rows of a matrix or a table, or k entries of a vector.

    Parameters
    ----------
    data : array_like, str or DataFrame
    k : int
    dim : int, optional
        The axis to draw along, from 1. By default, the first whose length is not 1.
    *pairs : 'Name', value, ...
    Replace : bool, default True
    Weights : (n,) array_like, optional
    Stream : RandStream, optional
        May also come before `data`.
    nargout : int, default 1

    Returns
    -------
    y : ndarray, str or DataFrame
    idx : (k,) ndarray of int
        The places of `y` in `data`, from 1.

    See Also
    --------
    randsample, cvpartition

    Examples
    --------
    >>> _ = rng(0)
    >>> datasample([10, 20, 30, 40], 3, nargout=2)
    (array([40, 40, 10]), array([4, 4, 1]))
    """
    items: Any = list(data) if isinstance(data, str) else as_pandas(data)
    items = array_from(items, "data") if isinstance(items, list | tuple) else items
    items = items if (is_table := hasattr(items, "iloc")) else np.atleast_1d(items)
    axis = 0 if is_table else int(np.argmax(np.not_equal(items.shape, 1)))
    if dim is not None and (axis := whole("dim", dim) - 1) >= items.ndim:
        raise GMMError(f"dim is {dim}, but data has only {items.ndim} dimension(s).")
    n = items.shape[axis]
    k = whole("k", k, least=0)
    replace = flag("Replace", Replace)
    require_enough(n, min(k, 1) if replace else k)
    require_memory(k * (2 + items.size // max(n, 1)), f"A sample of {k:,} items")
    if not isinstance(Stream, RandStream | None):
        raise GMMError(f"Stream must be a RandStream, not {Stream!r}.")
    require_same_row_order(data, Weights, "data and Weights")
    stream = Stream or global_stream()
    weights = weights_from(Weights, n, "Weights")
    if weights is None:
        draw = integers_below if replace else partial_permutation
        places = draw(stream, n, k)
    elif replace:
        places = weighted_draw(weights, stream.uniforms(k))
    else:  # The order of arrival in an exponential race is that of one weighted draw after another.
        require_enough(len(racing := np.flatnonzero(weights)), k)
        times = np.log(-np.log(stream.uniforms(len(racing)))) - np.log(weights[racing])
        first = np.argpartition(times, k - 1)[:k]
        places = racing[first[times[first].argsort()]]
    sample = items.take(places, axis=axis)
    return outputs(nargout, "".join(sample) if isinstance(data, str) else sample, places + 1)
