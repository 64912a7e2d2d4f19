"""Turning a mixture's draws into rows that the columns can hold."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.data.columns import ColumnRanges
from ..core.model.mixture import Mixture

# In steps: a bound this near to a point of the grid is that point.
_ON_GRID = 1e-6
# Rounding to so many digits turns 0.1 + 0.2 into 0.3.
_DIGITS = 14


class Domain:
    """The values that one column can hold.

    Attributes
    ----------
    least, most : float
        The ends of the data.
    limits : (float, float)
        The least and the greatest value that the column can hold.
    bounds : (float, float)
        The interval of draws that stand for such a value.
    """

    def __init__(self, least: float, most: float, kind: str, step: float) -> None:
        if kind == "binary":
            step = most - least
        elif kind == "whole":
            step = max(np.rint(step), 1.0)
        self.least = least
        self.most = most
        self.kind = kind
        self.step = step
        if kind != "real":
            self.limits = least, most
            self.bounds = least - step / 2, most + step / 2
        elif least >= 0:
            self.limits = self.bounds = 0.0, 1.0 if most <= 1 else np.inf
        else:
            self.limits = self.bounds = -np.inf, 0.0 if most <= 0 else np.inf

    def possible(self, values: Floats) -> Floats:
        """Return the values within the limits, and on the grid."""
        least = self.least
        most = self.most
        if self.kind == "binary":
            return np.where(values > (least + most) / 2, most, least)
        low, high = self.bounds
        # Clipping would pile the draws up at a bound, so they are mirrored unless the data has it.
        values = np.maximum(values, low if least == low else 2 * low - values)
        values = np.minimum(values, high if most == high else 2 * high - values)
        if step := self.step:
            first = (low + _ON_GRID * step - least) / step
            last = (high - _ON_GRID * step - least) / step
            ends = min(np.ceil(first), 0), max(np.floor(last), np.rint((most - least) / step))
            values = least + step * np.rint((values - least) / step).clip(*ends)
            if self.kind == "real":
                values = values.round(_DIGITS - int(np.ceil(np.log10(max(-least, most)))))
        return values.clip(*self.limits) + 0.0  # Not -0.


def domains_of(ranges: ColumnRanges | None) -> list[Domain]:
    """Return each column's domain. Without ranges there are none, and so draws stay raw."""
    return list(map(Domain, *ranges)) if ranges else []


def make_possible(
    rows: Floats, components: Ints, mixture: Mixture, domains: Sequence[Domain]
) -> None:
    """Change (n, d) draws from these components into possible rows, in place."""
    columns = zip(domains, rows.T, mixture.means.T, mixture.variances.T, strict=False)
    for domain, values, means, variances in columns:
        if domain.kind == "binary":
            from scipy.special import ndtri

            # Each component is cut where its mean is kept. A cut in the middle loses a rare value.
            shares = ((means - domain.least) / domain.step).clip(0, 1)
            cuts = means - np.sqrt(variances) * ndtri(shares)
            values[:] = np.where(values > cuts[components], domain.most, domain.least)
        elif domain.step or np.isfinite(domain.limits).any():
            values[:] = domain.possible(values)
