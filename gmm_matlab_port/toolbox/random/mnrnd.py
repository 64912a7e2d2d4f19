"""`mnrnd`: multinomial counts."""

from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from ...arguments.arrays import doubles_from, shape_text, vector_from
from ...arguments.options import is_omitted, whole
from ...core.arrays import Ints
from ...core.data.memory import require_memory
from ...core.starts.seeding import weighted_draw
from ...errors import GMMError
from .rng import global_stream
from .sizes import draw_count, trial_uniforms

# Probabilities in single precision sum to 1 within this.
_SUM_TOLERANCE = 1e-6


def mnrnd(n: ArrayLike, p: ArrayLike, m: int | None = None) -> Ints:
    """Draw the counts of k outcomes in n trials.

    Parameters
    ----------
    n : int or (m,) array_like
        The number of trials: one for all draws, or one for each.
    p : (k,) or (m, k) array_like
        The probabilities of the outcomes, which sum to 1: one row for all draws, or one for each.
    m : int, optional
        The number of draws: by default as many as `n` or `p` has rows.

    Returns
    -------
    (m, k) ndarray of int

    See Also
    --------
    randsample

    Examples
    --------
    >>> _ = rng(0)
    >>> mnrnd(1000, [0.2, 0.3, 0.5], 2)
    array([[215, 282, 503],
           [194, 303, 503]])
    """
    trials = [whole("n", value, least=0) for value in vector_from(n, "n").tolist()]
    chances = np.atleast_2d(doubles_from(p, "p"))
    if chances.ndim > 2 or chances.size == 0:
        raise GMMError(f"p is {shape_text(chances.shape)}, but must be rows of probabilities.")
    if chances.shape[1] == 1 and (chances != 1).any():
        chances = chances.T
    if chances.min() < 0 or np.abs(chances.sum(axis=1) - 1).max() > _SUM_TOLERANCE:
        raise GMMError("Each row of p must be non-negative and sum to 1. Divide it by its sum.")
    rows, k = chances.shape
    asked = None if is_omitted(m) else whole("m", m, least=0)
    draws = draw_count(asked, {"value(s) of n": len(trials), "row(s) of p": rows})
    require_memory(draws * k + 3 * max(trials), "These trials")
    counts = np.zeros((draws, k), np.int64)
    stream = global_stream()
    with stream.lock:
        if len(trials) == rows == 1:  # The uniforms fill an m-by-n matrix by columns.
            for part, uniforms in trial_uniforms(stream, trials[0], draws):
                outcomes = weighted_draw(chances[0], uniforms.ravel()).reshape(uniforms.shape)
                outcomes += np.arange(part.start * k, part.stop * k, k)
                np.add.at(counts.ravel(), outcomes.ravel(), 1)
        else:
            for row, size, shares in zip(counts, cycle(trials), cycle(chances)):
                row[:] = np.bincount(weighted_draw(shares, stream.uniforms(size)), minlength=k)
    return counts
