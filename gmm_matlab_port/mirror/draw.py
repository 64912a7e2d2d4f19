"""The twin of draw.m."""

from numpy.typing import ArrayLike

from ..arguments.arrays import vector_from
from ..arguments.options import whole
from ..errors import GMMError
from ..plots import reference as figures
from ..plots.canvas import Axes


def draw(
    L1: ArrayLike,
    L2: ArrayLike,
    L3: ArrayLike,
    count1: int,
    count2: int,
    count3: int,
    *,
    plot: bool = True,
) -> "Axes | None":
    """Compare the convergence of three runs, each over the steps 1..count-1.

    Parameters
    ----------
    L1, L2, L3 : (count - 1,) array_like
        The log-likelihoods from `Init_Kmeans`, `Init_Random` and `Init_Random2`.
    count1, count2, count3 : int
    plot : bool, default True

    Returns
    -------
    Axes or None

    See Also
    --------
    demo

    Examples
    --------
    >>> ax = draw([-9, -7], [-9, -8, -7], [-8, -7], 3, 4, 3)
    >>> [line.get_label() for line in ax.lines]
    ['kmeans', 'random1', 'random2']
    """
    curves = []
    for i, (L, count) in enumerate([(L1, count1), (L2, count2), (L3, count3)], 1):
        values = vector_from(L, f"L{i}")
        steps = whole(f"count{i}", count) - 1
        if len(values) < steps:
            raise GMMError(f"count{i} calls for {steps} values, but L{i} has {len(values)}.")
        curves.append(values[:steps])
    return figures.show_three_starts(*curves) if plot else None
