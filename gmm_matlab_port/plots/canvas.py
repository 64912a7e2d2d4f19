"""What all figures share: axes, colours, labels and ellipses."""

from collections.abc import Callable
from functools import cache, wraps
from itertools import cycle
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..arguments.columns import Names
from ..core.arrays import Floats
from ..core.model.mixture import Mixture

if TYPE_CHECKING:
    import matplotlib.axes

Axes: TypeAlias = "matplotlib.axes.Axes"
"""For annotations, which must not load Matplotlib."""

_MOST_POINTS = 20_000
# The palette of Okabe and Ito, without its faint yellow. Dark and light colours take turns.
_OKABE_ITO = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#000000", "#56B4E9", "#D55E00"]
_MARKERS = "o^sXvDP*<>"
_CHINESE_FONTS = ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei")


def current_axes(ax: "Axes | None") -> "Axes":
    """Return `ax`, or else the current axes, as MATLAB does under ``hold on``.

    A flat plot does not belong in 3-D axes, so after a surface it gets a new figure.
    """
    import matplotlib.pyplot as plt

    if ax is not None:
        return ax
    return plt.figure().add_subplot() if plt.gca().name == "3d" else plt.gca()


def accepts_leading_axes(plot: Callable[..., "Axes"]) -> Callable[..., "Axes"]:
    """Let the keyword `ax` of a plot also come before its other arguments."""

    @wraps(plot)
    def call(*args: Any, **kwargs: Any) -> "Axes":
        import matplotlib.axes

        if args and isinstance(args[0], matplotlib.axes.Axes):
            return plot(*args[1:], **kwargs, ax=args[0])
        return plot(*args, **kwargs)

    return call


def has_screen() -> bool:
    """Return whether figures open in windows."""
    import matplotlib.pyplot as plt
    from matplotlib.backends.registry import backend_registry

    return backend_registry.resolve_backend(plt.get_backend())[1] not in (None, "headless")


def colours(k: int) -> Floats:
    """Return k colours, (k, 4), that colour-blind readers can tell apart."""
    from matplotlib import colormaps, colors

    if k <= len(_OKABE_ITO):
        return colors.to_rgba_array(_OKABE_ITO[:k])
    # Steps of the golden ratio keep neighbours apart. The lightest end is too faint on white.
    return colormaps["viridis"](0.92 * (np.arange(k) * 0.618034 % 1))


def styles(k: int) -> list[dict[str, Any]]:
    """Return a colour and a marker for each of k groups, so that they also differ in grey."""
    return [{"color": c, "marker": m} for c, m in zip(colours(k), cycle(_MARKERS))]


@cache
def literal_text() -> dict[str, Any]:
    """Return the text properties under which a user's words appear as they were written."""
    from matplotlib import font_manager

    installed = set(font_manager.get_font_names())
    fallbacks = [font for font in _CHINESE_FONTS if font in installed]
    return {"parse_math": False, "fontfamily": ["sans-serif", *fallbacks]}


def column_name(names: Names, column: int) -> str:
    """Return a column's name, or x1, x2 and so on."""
    return names[column] if names else f"x{column + 1}"


def label_axes(ax: "Axes", x: str, y: str) -> None:
    """Name both axes."""
    ax.set_xlabel(x, **literal_text())
    ax.set_ylabel(y, **literal_text())


def thinned(n: int) -> Any:
    """Return an index of at most as many rows as a scatter plot can show. It always repeats."""
    if n <= _MOST_POINTS:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(n, _MOST_POINTS, replace=False))


def ellipses(mixture: Mixture) -> Floats:
    """Return (k, 2, m): outlines that hold 95% of each component, in the first two columns."""
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.sqrt(-2 * np.log(0.05)) * np.array([np.cos(angles), np.sin(angles)])
    return mixture.means[:, :2, None] + np.linalg.cholesky(mixture.matrices[:, :2, :2]) @ circle


def extent(mixture: Mixture) -> Floats:
    """Return (d, 2): for each column, an interval that holds every component."""
    reach = 3.5 * np.sqrt(mixture.variances)
    return np.column_stack(((mixture.means - reach).min(0), (mixture.means + reach).max(0)))


def whole_ticks(ax: "Axes") -> None:
    """Put the ticks of the x axis at whole numbers, and write those of the y axis in full."""
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    ax.ticklabel_format(axis="y", useOffset=False)
