"""`random`: rows drawn from a mixture."""

from typing import Any

from ...arguments.options import accepts_pairs
from ..gmdistribution import gmdistribution, model_from


@accepts_pairs(first=model_from)
def random(
    gm: gmdistribution, n: int = 1, *pairs: Any, Seed: int | None = None, nargout: int = 1
) -> Any:
    """Draw rows from the mixture.

    Parameters
    ----------
    gm : gmdistribution
    n : int, default 1
    *pairs
        The option below, as 'Name', value.
    Seed : int, optional
        Draw as after ``rng(Seed)``, but leave the global stream alone.
    nargout : int, default 1

    Returns
    -------
    Y : (n, d) ndarray
    compIdx : (n,) ndarray of int
        The component of each row, from 1.

    See Also
    --------
    mvnrnd, validate

    Examples
    --------
    >>> _ = rng(0)
    >>> random(gmdistribution([[1, 2], [-3, -5]], [1, 1])).round(4)
    array([[-1.1661, -7.2588]])
    """
    return model_from(gm).random(n, Seed=Seed, nargout=nargout)
