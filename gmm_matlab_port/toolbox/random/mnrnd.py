"""`mnrnd`: multinomial counts."""

import numpy as np
from numpy.typing import ArrayLike

from ...arguments.arrays import doubles_from, shape_text, vector_from
from ...arguments.memory import require_memory
from ...arguments.options import is_default, whole
from ...core.arrays import Ints
from ...core.starts.seeding import weighted_draw
from ...errors import GMMError
from .rng import global_stream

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
    given, k = {len(trials), len(chances)}, chances.shape[1]
    draws = max(given) if m is None or is_default(m) else whole("m", m, least=0)
    if given - {1, draws}:
        raise GMMError(
            f"n has {len(trials)} value(s) and p has {len(chances)} row(s) for {draws} draw(s). "
            "Give one of each, or one for each draw."
        )
    is_one_block, stream = given == {1}, global_stream()
    require_memory(3 * max(trials) * (draws if is_one_block else 1) + draws * k, "These trials")
    if is_one_block:  # The uniforms fill an m-by-n matrix by columns.
        outcomes = weighted_draw(chances[0], stream.uniforms(draws * trials[0]))
        cells = outcomes.reshape(trials[0], draws) + k * np.arange(draws)
        return np.bincount(cells.ravel(), minlength=draws * k).reshape(draws, k)
    rows = zip(np.broadcast_to(trials, draws), np.broadcast_to(chances, (draws, k)), strict=True)
    counts = np.empty((draws, k), np.int64)
    with stream.lock:
        for row, (size, shares) in enumerate(rows):
            counts[row] = np.bincount(weighted_draw(shares, stream.uniforms(size)), minlength=k)
    return counts
