"""Axes as the first argument, as MATLAB's plots take them."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

_R = TypeVar("_R")


def accepts_leading_axes(plot: Callable[..., _R]) -> Callable[..., _R]:
    """Let the keyword `ax` of a plot also come before its other arguments."""

    @functools.wraps(plot)
    def call(*args: Any, **kwargs: Any) -> _R:
        from matplotlib.axes import Axes

        if args and isinstance(args[0], Axes):
            return plot(*args[1:], **kwargs, ax=args[0])
        return plot(*args, **kwargs)

    return call
