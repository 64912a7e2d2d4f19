"""`randperm`: random permutations."""

from typing import Any

from ...arguments.memory import require_memory
from ...arguments.options import whole
from ...core.arrays import Ints
from ...errors import GMMError
from . import permutations
from .rng import split_stream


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

    See Also
    --------
    randsample, randi

    Examples
    --------
    >>> _ = rng(0)
    >>> randperm(8)
    array([6, 3, 7, 8, 5, 1, 2, 4])
    """
    stream, args = split_stream(args)
    if len(args) not in (1, 2):
        raise GMMError("Call randperm(n) or randperm(n, k).")
    n, k = whole("n", args[0], least=0), whole("k", args[-1], least=0)
    require_enough(n, k)
    require_memory(3 * k if 4 * k >= n else 10 * k, f"A permutation of {k:,} items")
    if len(args) == 1:
        return permutations.permutation(stream, n) + 1
    return permutations.partial_permutation(stream, n, k) + 1


def require_enough(n: int, k: int) -> None:
    """Refuse to draw more distinct items than there are, or from more than a uniform can reach."""
    if n > 2**53:
        raise GMMError(f"n is {n}, but can be at most 2**53, as in MATLAB.")
    if k > n:
        raise GMMError(f"{k} distinct items cannot be drawn from {n}. Ask for at most {n}.")
