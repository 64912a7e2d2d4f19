"""What `gmstats` returns. It lives here so that `load` can restore it."""

from dataclasses import dataclass

import numpy as np

from ..core.data.sums import Sums
from ..errors import GMMError
from .gmdistribution import gmdistribution

# Saving and loading may change a parameter's last bit.
_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False, repr=False)
class ComponentSums:
    """All that one step of EM from `Model` needs to know of some rows. They add with ``+``."""

    Model: gmdistribution
    sums: Sums

    @property
    def NumObservations(self) -> float:
        """The number of rows, or their total weight."""
        return float(self.sums.counts.sum())

    @property
    def NegativeLogLikelihood(self) -> float:
        """That of the rows under `Model`."""
        return -self.sums.log_likelihood

    def under(self, gm: gmdistribution) -> Sums:
        """Return the sums, if they were taken under this model."""
        if self.Model.VariableNames != gm.VariableNames or not all(
            own.shape == other.shape and np.allclose(own, other, _ROUNDING, 0)
            for own, other in zip(self.Model.mixture[:3], gm.mixture[:3], strict=True)
        ):
            raise GMMError(
                "These sums were taken under another model. After each gmupdate, call gmstats "
                "again on every part of the rows, with the new model."
            )
        return self.sums

    def __add__(self, other: object) -> "ComponentSums":
        if isinstance(other, ComponentSums):
            return ComponentSums(self.Model, self.sums + other.under(self.Model))
        return self if isinstance(other, int) and other == 0 else NotImplemented

    __radd__ = __add__

    def __repr__(self) -> str:
        return f"Sums of {self.NumObservations:,.10g} rows in {self.Model.NumComponents} components"
