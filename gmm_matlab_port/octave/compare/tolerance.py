"""When two arrays count as the same."""

from typing import Any, NamedTuple

import numpy as np

_NARROW = 1e-3
_NOISE = 1e-12
_LEAST_SHARE = 1e-5
"""Below this share of the default tolerance, sums differ by their order alone."""


def _share_that_varies(reference: Any) -> Any:
    """Return each column's spread over its size if that is small, as for time stamps, or 1."""
    with np.errstate(all="ignore"):
        highest = np.fmax.reduce(reference.real, initial=-np.inf)
        lowest = np.fmin.reduce(reference.real, initial=np.inf)
        share = (highest - lowest) / np.abs(highest)
    is_narrow = (share > _NOISE) & (share < _NARROW)
    return np.where(is_narrow, np.maximum(share, _LEAST_SHARE), 1)


class Tolerance(NamedTuple):
    """How far a number may be from the reference's."""

    relative: float
    absolute: float = 0.0
    scale: float = 0.0
    """The size of the numbers that the entries were computed from, where that is known."""
    rounding: float = 2e-15
    """The share of the largest entry that rounding may add to any other."""
    largest_whole: float = 2.0**53
    """Beyond this, every number is whole, and so a whole number need not be exact."""

    def matches(self, reference: Any, python: Any) -> Any:
        """Return where the entries agree. NaN agrees with NaN."""
        # An entry that cancels to nearly zero keeps the rounding error of its larger neighbours.
        largest = np.abs(reference[np.isfinite(reference)]).max(initial=self.scale)
        floor = self.absolute + self.rounding * largest
        relative = self.relative * _share_that_varies(reference)
        is_near = np.isclose(python, reference, relative, floor, equal_nan=True)
        are_whole = (reference == np.round(reference)) & (python == np.round(python))
        is_exact = are_whole & (np.abs(reference) < self.largest_whole)
        return np.where(is_exact, np.isclose(python, reference, 0, self.absolute), is_near)

    def same(self, reference: Any, python: Any) -> bool:
        """Return whether two arrays agree in shape and in every entry."""
        return reference.shape == python.shape and bool(self.matches(reference, python).all())


DOUBLE = Tolerance(1e-8)
SINGLE = Tolerance(1e-4, rounding=1.2e-7, largest_whole=2.0**24)
