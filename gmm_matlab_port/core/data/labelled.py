"""Rows of which the component, or the class, is known."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..arrays import Floats, Ints, Numbers
from ..model.mixture import Mixture, in_form
from .rows import Data, Rows, as_rows
from .sums import Sums

_Result = TypeVar("_Result")


class LabelledRows(Data):
    """A labelled row belongs wholly to its component, and has that component's term as its density.

    Labels count from 0, and -1 is none. A mixture too small for some label ignores that one.
    """

    def __init__(self, values: Numbers, weights: Floats | None, labels: Ints) -> None:
        weights = np.ones(len(values)) if weights is None else weights
        self._all = as_rows(values, weights)
        self.n_rows, self.n_columns = self._all.values.shape
        self.total_weight = self._all.total_weight
        self.epsilon = self._all.epsilon
        members = (labels == c for c in range(-1, labels.max() + 1))
        self._unlabelled, *self.classes = (as_rows(values[m], weights[m]) for m in members)

    def sweep(self, mixture: Mixture, centres: Floats | None = None, cutoff: float = 0.0) -> Sums:
        """Return the sums about `centres`, or the means. Posteriors below `cutoff` count as 0."""
        centres = mixture.means if centres is None else centres
        k = mixture.n_components
        sums = Sums.zero(centres, mixture)
        for rows in (self._unlabelled, *self.classes[k:]):
            if rows.n_rows:
                sums += rows.sweep(mixture, centres, cutoff)
        for c, rows in enumerate(self.classes[:k]):
            if rows.n_rows:
                own = rows.sweep(mixture.terms(slice(c, c + 1)), centres[c : c + 1])
                sums.log_likelihood += own.log_likelihood
                sums.counts[c] += own.counts[0]
                sums.first[c] += own.first[0]
                sums.second[c] += own.second[0]
        return sums

    def take(self, indices: Ints) -> tuple[Floats, Floats]:
        """Return these rows and their weights."""
        return self._all.take(indices)

    def map(self, function: Callable[..., _Result], *args: Any) -> list[_Result]:
        """Return the function of all the rows, without their labels."""
        return self._all.map(function, *args)


class ClassRows(Rows):
    """Rows that are shared out among the components of their own class only.

    `owners` gives each component's class, ascending. Each component gets a pseudo-observation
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
        return Sums.side_by_side(sums).with_pseudo_observations(
            1.0, in_form(self._prior, mixture.model)
        )
