"""Covariance structures: a form, and whether the components share one matrix."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Form = Literal["full", "diagonal", "spherical"]


class _Traits(NamedTuple):
    parameters: Callable[[int], int]
    """Free parameters of one d-by-d covariance."""
    least_rows: Callable[[int], int]
    """Rows without which one covariance is singular."""


_FORMS: dict[Form, _Traits] = {
    "full": _Traits(lambda d: d * (d + 1) // 2, lambda d: d + 1),
    "diagonal": _Traits(lambda d: d, lambda d: 2),
    "spherical": _Traits(lambda d: 1, lambda d: 2),
}
FORMS = tuple(_FORMS)


class Structure(NamedTuple):
    """How the covariances of a mixture are constrained."""

    form: Form = "full"
    shared: bool = False

    def depth(self, d: int) -> int:
        """Return the rows of a stored covariance: d, or 1 for a diagonal."""
        return d if self.form == "full" else 1

    def parameter_count(self, k: int, d: int) -> int:
        """Return the free parameters of a whole mixture."""
        return (1 if self.shared else k) * _FORMS[self.form].parameters(d) + k * d + k - 1

    def least_rows(self, d: int) -> int:
        """Return the rows that each component needs."""
        return 1 if self.shared else _FORMS[self.form].least_rows(d)

    def __str__(self) -> str:
        return f"{self.form}, shared" if self.shared else self.form


FULL = Structure("full")
DIAGONAL = Structure("diagonal")
