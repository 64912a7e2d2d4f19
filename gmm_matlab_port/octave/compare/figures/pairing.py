"""Which axes of two scripts belong together, and whether they show the same data."""

from collections.abc import Iterator

import numpy as np

from ..differences import Comparer, Difference, Finding, Gap
from .grids import grid_difference
from .marks import Grid, Plot
from .shapes import shape_difference


def paired_findings(
    theirs: list[Plot], ours: list[Plot], comparer: Comparer
) -> Iterator[Finding | None]:
    """Yield what is wrong with each of the reference's axes, if anything, pairing them in order."""
    if len(theirs) == len(ours):
        yield from (plot_finding(*pair, comparer) for pair in zip(theirs, ours, strict=True))
        return
    why = f"Python has no axes with these data. It draws {len(ours)}, and not {len(theirs)}."
    for plot in theirs:
        equal = (n for n, other in enumerate(ours, 1) if not plot_finding(plot, other, comparer))
        used = next(equal, 0)
        ours = ours[used:]
        yield None if used else Gap(plot.place, why)


def plot_finding(theirs: Plot, ours: Plot, comparer: Comparer) -> Finding | None:
    """Return how two pairs of axes differ, or why that is not known."""
    if unread := theirs.all_of(str) + ours.all_of(str):
        return Gap(theirs.place, f"the data of {unread[0]} cannot be read.")
    their_grids = theirs.all_of(Grid)
    our_grids = ours.all_of(Grid)
    if bool(their_grids) != bool(our_grids):
        return Gap(theirs.place, "only one side draws an image, contours or a surface.")
    # Each grid needs an equal one on the other side. Filled contours may be drawn twice.
    table = [[grid_difference(a, b, comparer) for b in our_grids] for a in their_grids]
    for differences in (*table, *zip(*table, strict=True)):
        if all(differences):
            return Difference(theirs.place, differences[0])
    with np.errstate(all="ignore"):
        what = shape_difference(theirs, ours, comparer.tolerance.absolute)
    return Difference(theirs.place, what) if what else None
