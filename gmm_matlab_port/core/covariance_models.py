"""The table of covariance models. To add one, write its row here and its projection's kernel.

Celeux and Govaert (1995) write a covariance as a volume times a shape, turned to an orientation.
A model's code has one letter for each of the three: E if it is equal in all components, V if it
varies, and I if it is the identity.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from . import kernels
from .arrays import Floats

Form = Literal["full", "diagonal", "spherical"]
FORMS: tuple[Form, ...] = ("full", "diagonal", "spherical")


@dataclass(frozen=True, eq=False)
class CovarianceModel:
    """How the covariances of a mixture are constrained.

    Attributes
    ----------
    code : str
    projection : str
        The name of its function in `kernels/projections.py`.
    least_rows : callable
        The rows that each component needs in d dimensions.
    """

    code: str
    projection: str = field(repr=False)
    least_rows: Callable[[int], int] = field(repr=False)

    @property
    def form(self) -> Form:
        """The kind of matrix, which decides how it is stored."""
        return FORMS[self.code.count("I")]

    @property
    def shared(self) -> bool:
        """Whether all components have the same matrix."""
        return "V" not in self.code

    def depth(self, d: int) -> int:
        """Return the rows of a stored covariance: d, or 1 for a diagonal."""
        return 1 if self.code[2] == "I" else d

    def parameter_count(self, k: int, d: int) -> int:
        """Return the free parameters of a whole mixture."""
        copies, sizes = {"I": 0, "E": 1, "V": k}, (1, d - 1, d * (d - 1) // 2)
        of_covariances = sum(copies[x] * size for x, size in zip(self.code, sizes, strict=True))
        return of_covariances + k * d + k - 1

    def own_parameters(self, d: int) -> int:
        """Return the covariance parameters that each component has for itself."""
        return self.parameter_count(2, d) - self.parameter_count(1, d) - d - 1

    def project(self, weights: Floats, covariances: Floats, previous: Floats) -> None:
        """Overwrite the components' sample covariances with this model's most likely ones.

        An iterative model starts from the `previous` estimate, which may be empty.
        """
        getattr(kernels, self.projection)(weights, covariances, previous)

    def least_variances(self, floor: Floats) -> Floats:
        """Return the least variances, (d,), that this model can have above a floor."""
        return np.full_like(floor, floor.max()) if self.form == "spherical" else floor

    def pooled(self, counts: Floats) -> Floats:
        """Return the rows that each covariance is estimated from, given those of each component."""
        return np.full_like(counts, counts.sum()) if self.shared else counts

    def gamma_shapes(self, freedom: Floats, d: int) -> Floats:
        """Return the shapes of the Gamma variables that make up each conjugate precision."""
        if self.form == "spherical":
            return freedom[:, None] * d / 2
        return (freedom[:, None] - np.arange(d) * (self.form == "full")) / 2

    def __str__(self) -> str:
        return f"{self.form}, shared" if self.shared else self.form

    def __reduce__(self) -> tuple[Any, ...]:
        return _with_code, (self.code,)


MODELS = {
    model.code: model
    for model in (
        CovarianceModel("VVV", "keep", lambda d: d + 1),
        CovarianceModel("EEE", "pool", lambda d: 1),
        CovarianceModel("VVI", "keep", lambda d: 2),
        CovarianceModel("EEI", "pool", lambda d: 1),
        CovarianceModel("VII", "make_spherical", lambda d: 2),
        CovarianceModel("EII", "pool_spherical", lambda d: 1),
    )
}
FULL, DIAGONAL = MODELS["VVV"], MODELS["VVI"]


def _with_code(code: str) -> CovarianceModel:
    return MODELS[code]


def model_named(form: Form, shared: bool) -> CovarianceModel:
    """Return the model that MATLAB's two options describe."""
    return MODELS[(("E" if shared else "V") * (3 - FORMS.index(form))).ljust(3, "I")]
