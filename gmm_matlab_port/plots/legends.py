"""A legend that covers no data."""

from collections.abc import Sequence
from typing import Any

from .canvas import Axes

# The axes keep at least this part of their width.
_LEAST_WIDTH = 0.4
_COMPACT: dict[str, Any] = {
    "fontsize": "small",
    "title_fontsize": "small",
    "frameon": False,
    "alignment": "left",
    "borderpad": 0.1,
    "borderaxespad": 0.5,
    "handlelength": 1.6,
    "handletextpad": 0.4,
    "labelspacing": 0.35,
}


def legend_beside(ax: "Axes", handles: Sequence[Any], title: str | None = None) -> None:
    """Put a legend to the right of the axes, which give up the room for it, as for a colour bar."""
    had_legend = ax.get_legend() is not None
    figure = ax.figure
    legend = ax.legend(
        handles=handles, title=title, loc="upper left", bbox_to_anchor=(1, 1), **_COMPACT
    )
    if had_legend or figure.figure.get_layout_engine() is not None:
        return  # The room has been made, or will be.
    box = ax.get_position(original=True)
    reach = legend.get_window_extent().transformed(figure.transSubfigure.inverted()).x1
    excess = reach - (0.99 if len(figure.axes) == 1 else box.x1)
    if excess > 0:
        ax.set_position(
            (box.x0, box.y0, max(box.width - excess, _LEAST_WIDTH * box.width), box.height)
        )
        ax.set_in_layout(True)  # So that a later tight_layout still moves it.
