"""The mixture itself: an immutable value, complete from birth."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ...errors import CollapseError
from .. import kernels
from ..arrays import NOTHING, Flags, Floats, Ints, frozen_copy
from .covariance_models import FULL, CovarianceModel


class Mixture(NamedTuple):
    """k Gaussians in d dimensions. Build one with `Mixture.of`.

    Attributes
    ----------
    weights : (k,)
    means : (k, d)
    covariances : (k, d, d), or (k, 1, d) for diagonals
        A shared covariance is repeated, so that arithmetic need not know of sharing.
    model : CovarianceModel
    whiteners : shaped like `covariances`
        Inverse lower Cholesky factors.
    log_peaks : (k,)
        Log of each component's weight times its density at its own mean.
    axes : shaped like `covariances`, or empty
        What the model's projection remembers, so that EM can go on where it ended.
    """

    weights: Floats
    means: Floats
    covariances: Floats
    model: CovarianceModel
    whiteners: Floats
    log_peaks: Floats
    axes: Floats = NOTHING

    @classmethod
    def of(
        cls,
        weights: ArrayLike,
        means: ArrayLike,
        covariances: ArrayLike,
        model: CovarianceModel = FULL,
    ) -> Self:
        """Copy parameters into a mixture. One covariance may stand for all."""
        weights = frozen_copy(weights)
        means = frozen_copy(means)
        k, d = means.shape
        covariances = np.full((k, model.depth(d), d), covariances, np.float64)
        whiteners = np.empty(covariances.shape)
        log_peaks = np.empty(len(weights))
        failed = kernels.factorize(
            0.0, 0.0, NOTHING, weights, means, covariances, whiteners, log_peaks
        )
        if failed >= 0:
            raise CollapseError(
                f"The covariance of component {failed + 1} is not positive definite."
            )
        for array in (covariances, whiteners, log_peaks):
            array.setflags(write=False)
        return cls(weights, means, covariances, model, whiteners, log_peaks)

    @property
    def n_components(self) -> int:
        """The number of components, k."""
        return len(self.weights)

    @property
    def n_columns(self) -> int:
        """The number of dimensions, d."""
        return self.means.shape[1]

    @property
    def parameter_count(self) -> int:
        """The number of free parameters."""
        return self.model.parameter_count(*self.means.shape)

    @property
    def density(self) -> tuple[Floats, Floats, Floats]:
        """The means, whiteners and log peaks: all that a kernel needs to evaluate the mixture."""
        return self.means, self.whiteners, self.log_peaks

    @property
    def matrices(self) -> Floats:
        """The covariances as (k, d, d), whatever their form."""
        return as_matrices(self.covariances)

    @property
    def variances(self) -> Floats:
        """The covariances' diagonals, (k, d)."""
        return diagonals(self.covariances)

    @property
    def residual_variances(self) -> Floats:
        """Each column's variance given the other columns, (k, d)."""
        return 1 / (self.whiteners**2).sum(axis=1)

    def moments(self) -> tuple[Floats, Floats]:
        """Return the mean (d,) and the covariance (d, d) of the whole mixture."""
        mean = self.weights @ self.means
        offsets = self.means - mean
        within = np.tensordot(self.weights, self.matrices, 1)
        return mean, within + (offsets.T * self.weights) @ offsets

    def select(self, components: Ints) -> Self:
        """Return the mixture of these components, in this order."""
        weights = self.weights[components]
        means = self.means[components]
        covariances = self.covariances[components]
        return self.of(weights / weights.sum(), means, covariances, self.model)

    def terms(self, components: slice | Flags) -> "Mixture":
        """Return some components at their present weights, which do not sum to 1."""
        weights, means, covariances, *derived = (a[components] for a in (*self[:3], *self[4:6]))
        return Mixture(weights, means, covariances, self.model, *derived)

    def marginal(self, columns: Ints) -> Self:
        """Return the mixture over these columns, in this order."""
        covariances = self.covariances[:, :, columns]
        if self.covariances.shape[1] > 1:
            covariances = covariances[:, columns]
        return self.of(self.weights, self.means[:, columns], covariances, self.model)

    def sample(
        self, n: int, generator: np.random.Generator, *, stratified: bool = False
    ) -> tuple[Floats, Ints]:
        """Return (n, d) draws and their components. If `stratified`, each has its exact share."""
        if stratified:
            ends = np.minimum(n * self.weights.cumsum() + generator.random(), n).astype(np.int64)
            labels = np.repeat(np.arange(len(ends)), np.diff(ends[:-1], prepend=0, append=n))
        else:
            labels = generator.choice(self.n_components, n, p=self.weights)
        rows = generator.standard_normal((n, self.n_columns))
        if self.covariances.shape[1] == 1:
            return rows * np.sqrt(self.variances)[labels] + self.means[labels], labels
        for c, factor in enumerate(np.linalg.cholesky(self.covariances)):
            members = labels == c
            rows[members] = rows[members] @ factor.T + self.means[c]
        return rows, labels


def as_matrices(stack: Floats) -> Floats:
    """Expand a stack of (1, d) diagonals to (d, d) matrices. Matrices pass through."""
    d = stack.shape[-1]
    return stack if stack.shape[-2] == d else stack * np.eye(d)


def diagonals(stack: Floats) -> Floats:
    """Return the (k, d) diagonals of a stack of matrices or of diagonals."""
    return stack[:, 0] if stack.shape[1] == 1 else np.diagonal(stack, axis1=1, axis2=2)


def correlation_form(matrix: Floats) -> tuple[Floats, Floats]:
    """Return a (d, d) covariance's standard deviations and correlations. A zero is not scaled."""
    deviations = np.sqrt(np.abs(matrix.diagonal()))
    units = np.where(deviations > 0, deviations, 1.0)
    return deviations, matrix / units / units[:, None]


def in_form(matrices: Floats, model: CovarianceModel) -> Floats:
    """Reduce (k, d, d) matrices to what the model stores: themselves, or their diagonals."""
    return matrices if model.depth(matrices.shape[2]) > 1 else diagonals(matrices)[:, None].copy()


def uncorrelated(variances: Floats, model: CovarianceModel) -> Floats:
    """Return the covariance that has only these (d,) variances: (1, d, d), or (1, 1, d)."""
    return np.diag(variances)[None] if model.depth(len(variances)) > 1 else variances[None, None]


def outer_squares(rows: Floats, depth: int) -> Floats:
    """Return x'x for each of (k, 1, d) rows: as a matrix, or as a diagonal if `depth` is 1."""
    return rows * rows if depth == 1 else rows.mT * rows
