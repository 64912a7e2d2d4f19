"""`ezcontour`: the older form of `fcontour`."""

from typing import TYPE_CHECKING, Any

from .fcontour import fcontour
from .leading_axes import accepts_leading_axes
from .surfaces import Surface, easy_arguments

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@accepts_leading_axes
def ezcontour(f: Surface, *domain: Any, ax: "Axes | None" = None) -> "Axes":
    """Draw the contours of a function or a density, as older scripts do.

    Parameters
    ----------
    f : gmdistribution with d = 2, or a function of (x, y)
    *domain
        [min, max], [xmin, xmax, ymin, ymax], or [xmin, xmax] and [ymin, ymax]; then the number
        of points along each axis. By default -2 pi to 2 pi, and 60.
    ax : Axes, optional
        May also be the first argument.

    Returns
    -------
    Axes

    See Also
    --------
    fcontour

    Examples
    --------
    >>> gm = gmdistribution([[1, 2], [-3, -5]], [1, 1])
    >>> ax = ezcontour(lambda x, y: pdf(gm, [x, y]), [-8, 6], [-8, 6])
    """
    interval, density = easy_arguments(domain)
    return fcontour(f, interval, MeshDensity=density, ax=ax)
