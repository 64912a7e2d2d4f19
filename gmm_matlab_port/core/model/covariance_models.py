"""The table of covariance models. To add one, write its row here and its projection's kernel.

Celeux and Govaert (1995) write a covariance as a volume times a shape, turned to an orientation.
A model's code has one letter for each of the three: E if it is equal in all components, V if it
varies, and I if it is the identity.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import numpy as np

from ...errors import counted
from ..arrays import Floats

Form = Literal["full", "diagonal", "spherical"]
FORMS: tuple[Form, ...] = ("full", "diagonal", "spherical")
FACTORS = "factors"


@dataclass(frozen=True, eq=False)
class CovarianceModel:
    """How the covariances of a mixture are constrained.

    Attributes
    ----------
    code : str
    projection : str
        The name of its function in `kernels/projections.py` or `kernels/rotations.py`.
    least_rows : callable
        The rows that each component needs in d dimensions.
    factors : int or None
    """

    code: str
    projection: str = field(repr=False)
    least_rows: Callable[[int], int] = field(repr=False)
    factors: int | None = None

    @property
    def family(self) -> "CovarianceModel":
        """The simplest of the models that differ from this one only in their number of factors."""
        return self

    def relatives(self, d: int) -> list["CovarianceModel"]:
        """Return the models with one factor fewer or more."""
        return []

    @property
    def equal_volumes(self) -> bool:
        """Whether all covariances have the same determinant."""
        return self.code[0] == "E"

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
        return d if self.form == "full" else 1

    def parameter_count(self, k: int, d: int) -> int:
        """Return the free parameters of a whole mixture."""
        copies = {"I": 0, "E": 1, "V": k}
        sizes = (1, d - 1, d * (d - 1) // 2)
        of_covariances = sum(copies[x] * size for x, size in zip(self.code, sizes, strict=True))
        return of_covariances + k * d + k - 1

    def own_parameters(self, d: int) -> int:
        """Return the covariance parameters that each component has for itself."""
        return self.parameter_count(2, d) - self.parameter_count(1, d) - d - 1

    def least_total(self, k: int, d: int) -> int:
        """Return the rows that k components need together. Each mean uses up one."""
        return max(k * self.least_rows(d), k + self.depth(d))

    def pooled(self, counts: Floats) -> Floats:
        """Return the rows that each covariance is estimated from, given those of each component."""
        return np.full_like(counts, counts.sum()) if self.shared else counts

    def gamma_shapes(self, freedom: Floats, d: int) -> Floats:
        """Return the shapes of the Gamma variables that make up each conjugate precision."""
        if self.form == "spherical":
            return freedom[:, None] * d / 2
        return (freedom[:, None] - np.arange(d) * (self.form == "full")) / 2

    def __str__(self) -> str:
        if self is model_named(self.form, self.shared):
            return f"{self.form}, shared" if self.shared else self.form
        parts = zip(self.code, ("volume", "shape", "orientation"), strict=True)
        return f"{self.code}, equal {' and '.join(part for x, part in parts if x == 'E')}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _with_code, (self.code,)


@dataclass(frozen=True, eq=False)
class _FactorModel(CovarianceModel):
    """L L' + diag(psi), with few columns in L (Ghahramani and Hinton, 1996)."""

    factors: int = 1
    is_shared: bool = False

    @property
    def family(self) -> CovarianceModel:
        return factor_model(1, self.is_shared)

    def relatives(self, d: int) -> list[CovarianceModel]:
        counts = (self.factors - 1, self.factors + 1)
        return [factor_model(q, self.is_shared) for q in counts if 1 <= q <= most_factors(d)]

    @property
    def form(self) -> Form:
        return "full"

    @property
    def shared(self) -> bool:
        return self.is_shared

    @property
    def equal_volumes(self) -> bool:
        return self.is_shared

    def parameter_count(self, k: int, d: int) -> int:
        q = min(self.factors, d)  # A rotation of the factors changes nothing.
        each = min(d * q - q * (q - 1) // 2 + d, d * (d + 1) // 2)
        return each * (1 if self.is_shared else k) + k * d + k - 1

    def least_total(self, k: int, d: int) -> int:
        return max(k * self.least_rows(d), k + 2 * self.factors + 1)

    def __str__(self) -> str:
        return counted(self.factors, "factor") + ", shared" * self.is_shared

    def __reduce__(self) -> tuple[Any, ...]:
        return factor_model, (self.factors, self.is_shared)


@cache
def factor_model(count: int, shared: bool, /) -> CovarianceModel:
    """Return the row for so many factors. There is one for each count, so they are made on use."""
    # With fewer rows, a few of many columns are all but dependent by chance.
    least_rows = 1 if shared else 2 * count + 2
    return _FactorModel(FACTORS, "few_factors", lambda d: least_rows, count, shared)


def most_factors(d: int) -> int:
    """Return the most factors that have fewer parameters than a full covariance (Ledermann)."""
    return sum((d - q) ** 2 > d + q for q in range(1, d))


MODELS = {
    model.code: model
    for model in (
        CovarianceModel("VVV", "free_shapes", lambda d: d + 1),
        CovarianceModel("EEE", "equal_shapes", lambda d: 1),
        CovarianceModel("VVI", "free_shapes", lambda d: 2),
        CovarianceModel("EEI", "equal_shapes", lambda d: 1),
        CovarianceModel("VII", "spheres", lambda d: 2),
        CovarianceModel("EII", "spheres", lambda d: 1),
        CovarianceModel("VEI", "equal_shapes", lambda d: 2),
        CovarianceModel("EVI", "free_shapes", lambda d: 2),
        CovarianceModel("VEE", "equal_shapes", lambda d: 2),
        CovarianceModel("EVE", "common_axes", lambda d: d + 1),
        CovarianceModel("VVE", "common_axes", lambda d: d + 1),
        CovarianceModel("EEV", "own_axes", lambda d: d + 1),
        CovarianceModel("VEV", "own_axes", lambda d: d + 1),
        CovarianceModel("EVV", "free_shapes", lambda d: d + 1),
    )
}
FULL = MODELS["VVV"]
DIAGONAL = MODELS["VVI"]


def _with_code(code: str) -> CovarianceModel:
    return MODELS[code]


def model_named(form: Form, shared: bool) -> CovarianceModel:
    """Return the model that MATLAB's two options describe."""
    return MODELS[(("E" if shared else "V") * (3 - FORMS.index(form))).ljust(3, "I")]


def default_models(d: int) -> list[CovarianceModel]:
    """Return the models that compete if none is named.

    On fewer columns factors save too few parameters, and on more each fit takes minutes.
    """
    sharing = (False, True) if 5 <= d <= 100 else ()
    return [*MODELS.values(), *(factor_model(1, shared) for shared in sharing)]
