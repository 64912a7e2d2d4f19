"""What a sweep returns, and the definition of a sweep."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..model.mixture import Mixture, in_form, outer_squares


@dataclass(slots=True)
class Sums:
    """All that the M step needs to know of some rows.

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
    def means(self) -> Floats:
        """Each component's mean, or its centre if it is empty."""
        return self.centres + self.first / np.where(self.counts > 0, self.counts, 1.0)[:, None]

    @classmethod
    def zero(cls, centres: Floats, mixture: Mixture) -> Self:
        """Return the sums of no rows."""
        second = np.zeros(mixture.covariances.shape)
        return cls(0.0, np.zeros(len(centres)), np.zeros(centres.shape), second, centres)

    def select(self, components: Ints | Flags) -> "Sums":
        """Return the sums of these components."""
        parts = self.counts, self.first, self.second, self.centres
        return Sums(self.log_likelihood, *(part[components] for part in parts))

    def with_imagined_rows(
        self, counts: Floats | float, covariances: Floats, means: Floats | None = None
    ) -> "Sums":
        """Return these sums and those of more rows in each component. That is what a prior is.

        The rows have these covariances about these means, by default about the centres.
        """
        counts, first = np.broadcast_to(counts, self.counts.shape), self.first
        if means is not None:
            offsets = (means - self.centres)[:, None]
            first = first + counts[:, None] * offsets[:, 0]
            covariances = covariances + outer_squares(offsets, self.second.shape[1])
        second = self.second + counts[:, None, None] * covariances
        return Sums(self.log_likelihood, self.counts + counts, first, second, self.centres)


def sweep_by_definition(
    mixture: Mixture, rows: Floats, weights: Floats, cutoff: float = 0.0
) -> Sums:
    """Sweep in plain NumPy. The compiled kernel is tested against this."""
    offsets = rows[:, None, :] - mixture.means
    distances = np.einsum("nki,kij,nkj->nk", offsets, np.linalg.inv(mixture.matrices), offsets)
    log_determinants = np.linalg.slogdet(2 * np.pi * mixture.matrices)[1]
    log_joint = np.log(mixture.weights) - (distances + log_determinants) / 2
    log_densities = np.logaddexp.reduce(log_joint, axis=1)

    posteriors = np.exp(log_joint - log_densities[:, None])
    posteriors[posteriors < cutoff] = 0.0
    shares = weights[:, None] * posteriors / posteriors.sum(axis=1, keepdims=True)
    return Sums(
        log_likelihood=float(weights @ log_densities),
        counts=shares.sum(axis=0),
        first=np.einsum("nk,nki->ki", shares, offsets),
        second=in_form(np.einsum("nk,nki,nkj->kij", shares, offsets, offsets), mixture.model),
        centres=mixture.means,
    )
