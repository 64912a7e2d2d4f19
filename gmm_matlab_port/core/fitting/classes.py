"""Rows of known classes, each of which has components of its own."""

import numpy as np

from ..arrays import Floats, Ints
from ..data.rows import Data, Rows, as_rows
from ..data.sums import Sums
from ..model.mixture import Mixture, in_form


class ClassRows(Rows):
    """Rows that are shared out among the components of their own class only.

    `owners` gives each component's class, ascending. Each component also gets one imagined row
    with the (d, d) covariance `prior`, so that a class needs no spread of its own in every column.
    """

    def __init__(self, values: Floats, classes: Ints, owners: Ints, prior: Floats) -> None:
        super().__init__(values)
        self._prior = prior[None]
        self._parts = [(as_rows(values[classes == c]), owners == c) for c in np.unique(owners)]

    as_one_piece = Data.as_one_piece

    def sweep(self, mixture: Mixture, centres: Floats | None = None, cutoff: float = 0.0) -> Sums:
        """Return the sums about `centres`, or the means. Posteriors below `cutoff` count as 0."""
        about = mixture.means if centres is None else centres
        sums = [rows.sweep(mixture.terms(own), about[own], cutoff) for rows, own in self._parts]
        return Sums.side_by_side(sums).with_imagined_rows(1.0, in_form(self._prior, mixture.model))
