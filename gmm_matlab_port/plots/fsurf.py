"""`fsurf`: a density as a surface."""

from typing import TYPE_CHECKING, Any

from ..arguments.options import accepts_pairs
from ..errors import GMMError
from .leading_axes import accepts_leading_axes
from .surfaces import Surface, height_grid, name_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _current_3d_axes() -> "Axes":
    import matplotlib.pyplot as plt

    ax = plt.gca()
    if ax.name == "3d":
        return ax
    if ax.has_data() or (place := ax.get_subplotspec()) is None:
        return plt.figure().add_subplot(projection="3d")
    ax.remove()
    return plt.gcf().add_subplot(place, projection="3d")


@accepts_leading_axes
@accepts_pairs()
def fsurf(
    f: Surface, interval: Any = None, *pairs: Any, MeshDensity: int = 81, ax: Any = None
) -> "Axes":
    """Draw a density as a surface.

    Parameters
    ----------
    f, interval, *pairs, MeshDensity
        As for `fcontour`.
    ax : Axes3D, optional
        By default the current ones. If those are flat, 3-D ones take their place where they are
        empty, and a new figure opens where they are not. May also be the first argument.

    Returns
    -------
    Axes3D

    See Also
    --------
    fcontour

    Examples
    --------
    >>> ax = fsurf(gmdistribution([[1, 2], [-3, -5]], [1, 1]))
    """
    grid = height_grid(f, interval, MeshDensity)
    ax = _current_3d_axes() if ax is None else ax
    if ax.name != "3d":
        raise GMMError("fsurf needs 3-D axes: figure.add_subplot(projection='3d').")
    ax.plot_surface(*grid, cmap="viridis", rstride=1, cstride=1, antialiased=False)
    name_axes(ax, f)
    return ax
