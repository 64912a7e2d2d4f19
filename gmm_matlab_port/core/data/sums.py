"""What a sweep returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..model.mixture import Mixture, outer_squares


@dataclass(slots=True)
class Sums:
    """The sufficient statistics: all that the M step needs to know of some rows.

    Moments are taken about `centres`, normally the current means, because raw moments lose every
    digit on data with a large offset. Sums about the same centres add.

    Attributes
    ----------
    log_likelihood : float
    counts : (k,)
        Sums of r, a row's weight times its posterior.
    first : (k, d)
        Sums of r (x - centre).
    second : (k, d, d), or (k, 1, d) for diagonals
        Sums of r (x - centre) (x - centre)'.
    centres : (k, d)
    """

    log_likelihood: float
    counts: Floats
    first: Floats
    second: Floats
    centres: Floats

    def __add__(self, other: Self) -> "Sums":
        return Sums(
            self.log_likelihood + other.log_likelihood,
            self.counts + other.counts,
            self.first + other.first,
            self.second + other.second,
            self.centres,
        )

    @property
    def arrays(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The counts, the moments and the centres, in the order in which kernels take them."""
        return self.counts, self.first, self.second, self.centres

    @property
    def means(self) -> Floats:
        """Each component's mean, or its centre if it is empty."""
        return self.centres + self.first / np.where(self.counts > 0, self.counts, 1.0)[:, None]

    @classmethod
    def zero(cls, centres: Floats, mixture: Mixture) -> Self:
        """Return the sums of no rows."""
        second = np.zeros(mixture.covariances.shape)
        return cls(0.0, np.zeros(len(centres)), np.zeros(centres.shape), second, centres)

    @classmethod
    def side_by_side(cls, parts: Sequence[Self]) -> Self:
        """Return the sums of separate components as one."""
        arrays = zip(*(part.arrays for part in parts), strict=True)
        return cls(sum(part.log_likelihood for part in parts), *map(np.concatenate, arrays))

    def select(self, components: Ints | Flags) -> "Sums":
        """Return the sums of these components."""
        return Sums(self.log_likelihood, *(part[components] for part in self.arrays))

    def with_pseudo_observations(
        self, counts: Floats | float, covariances: Floats, means: Floats | None = None
    ) -> "Sums":
        """Return these sums and those of more rows in each component. That is what a prior is.

        The rows have these covariances about these means, by default about the centres.
        """
        counts = np.broadcast_to(counts, self.counts.shape)
        first = self.first
        if means is not None:
            offsets = (means - self.centres)[:, None]
            first = first + counts[:, None] * offsets[:, 0]
            covariances = covariances + outer_squares(offsets, self.second.shape[1])
        second = self.second + counts[:, None, None] * covariances
        return Sums(self.log_likelihood, self.counts + counts, first, second, self.centres)
