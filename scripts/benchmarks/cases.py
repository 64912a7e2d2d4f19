"""One row of the table of calls."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Case(NamedTuple):
    """One of our calls beside its peer, on one input.

    Attributes
    ----------
    call : str
        Such as ``pca``. Each call has a small and a large case.
    size : str
        Such as ``1e5 by 50``.
    peer : str
        The best peer, or a stated baseline.
    ours, theirs : callable
        They take no arguments, and may be called many times.
    required : float or None
        The least ratio, the peer's time over ours. None where the peer is only a baseline.
    tolerance : float, optional
        If given, the two results must agree within it.
    tenth : callable, optional
        For a large case: our call on a tenth of the rows, which shows how the time grows.
    """

    call: str
    size: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    required: float | None = 1.0
    tolerance: float | None = None
    tenth: Callable[[], Any] | None = None
