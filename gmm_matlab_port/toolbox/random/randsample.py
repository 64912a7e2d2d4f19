"""`randsample`: samples with or without replacement."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...arguments.arrays import flat, vector_from
from ...arguments.memory import require_memory
from ...arguments.options import flag, is_default, whole
from ...core.starts.seeding import weighted_draw
from ...errors import GMMError
from . import permutations
from .randperm import require_enough
from .rng import split_stream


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
    population = np.asarray(list(source) if is_text else source)
    # One number means 1..n as in MATLAB, but a Python list of one item is a population.
    n = len(flat(population, "The population")) if population.ndim else whole("n", source)
    k = whole("k", k, least=0)
    replacement = not is_default(replacement) and flag("replacement", replacement)
    require_memory(2 * k, f"A sample of {k:,} items")
    require_enough(n, min(k, 1) if replacement else k)
    if w is not None and not is_default(w):
        weights = vector_from(w, "w", n)
        if not replacement or weights.min() < 0 or not weights.any():
            raise GMMError("Weights need replacement=True, and must be non-negative, not all 0.")
        places = weighted_draw(weights, stream.uniforms(k))
    elif replacement:
        places = permutations.integers_below(stream, n, k)
    else:
        places = permutations.distinct_sample(stream, n, k)
    sample = population.reshape(-1)[places] if population.ndim else places + 1
    return "".join(sample) if is_text else sample
