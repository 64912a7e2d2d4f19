"""The variance floor: a lower bound that keeps a component from shrinking onto equal values."""

from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..model.mixture import Mixture
from .collapse import first_below

# The part of the floor that is left to a variance which has a maximum without it.
_LOWERED = 1e-6
# A variance within this share of the floor is at it.
_SLACK = 0.01


class Floor(NamedTuple):
    """Sigma - diag(variances) is kept positive semi-definite.

    Unlike a ridge, this leaves a covariance that already obeys it untouched.

    Attributes
    ----------
    variances : (d,), or (k, d) with a row for each component
    """

    variances: Floats

    @classmethod
    def of_rounding(cls, steps: Floats) -> "Floor":
        """Return the variances of rounding to these (d,) steps."""
        return cls(steps**2 / 12)

    def raised_to(self, variances: Floats) -> "Floor":
        """Return the floor that is at least these variances too."""
        return Floor(np.maximum(self.variances, variances))

    def lowered(self, where: Flags) -> "Floor":
        """Return the floor that is all but gone for these (k, d) variances."""
        return Floor(self.variances * np.where(where, _LOWERED, 1))

    def lowered_for(self, mixture: Mixture) -> "Floor":
        """Return the floor that is lowered wherever this fit lies below it."""
        is_below = mixture.residual_variances <= (1 - _SLACK) * self.variances
        return self.lowered(is_below) if is_below.any() else self

    def select(self, components: Ints) -> "Floor":
        """Return the floor of these components."""
        return Floor(self.variances[components]) if self.variances.ndim > 1 else self

    def is_active(self, mixture: Mixture) -> bool:
        """Return whether some covariance is at the floor in some direction."""
        near = (1 + _SLACK) * self.variances.ravel()
        return first_below(mixture.means, mixture.covariances, 0.0, 0.0, near) >= 0

    def active_variances(self, mixture: Mixture) -> Flags:
        """Return which of the (k, d) variances are at the floor."""
        return mixture.variances < (1 + _SLACK) * self.variances
