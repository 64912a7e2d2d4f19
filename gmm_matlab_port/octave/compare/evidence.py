"""When two arrays count as the same, and what is known of two that do not."""

from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats


class Tolerance(NamedTuple):
    """How far a number may be from the reference's."""

    relative: float
    absolute: float = 0.0
    scale: float = 0.0
    """The size of the numbers that the entries were computed from, where that is known."""

    def matches(self, reference: Any, python: Any) -> Any:
        """Return where the entries agree. NaN agrees with NaN."""
        # An entry that cancels to nearly zero keeps the rounding error of its larger neighbours.
        largest = np.abs(reference[np.isfinite(reference)]).max(initial=self.scale)
        floor = self.absolute + 1e-4 * self.relative * largest
        return np.isclose(python, reference, self.relative, floor, equal_nan=True)

    def same(self, reference: Any, python: Any) -> bool:
        """Return whether two arrays agree in shape and in every entry."""
        reference, python = np.asarray(reference), np.asarray(python)
        return reference.shape == python.shape and bool(self.matches(reference, python).all())


class Evidence(NamedTuple):
    """Two arrays that differ, without axes of length 1, and the scripts' arrays that agree."""

    reference: Floats
    python: Floats
    tolerance: Tolerance
    agreeing: dict[str, Floats]


class Cause(NamedTuple):
    """A slip: its short name, and what to do about it."""

    name: str
    advice: str
